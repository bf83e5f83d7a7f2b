/* The job's ranks on this machine. */
#ifndef ACCCLUSTER_LINK_NODE_H
#define ACCCLUSTER_LINK_NODE_H

/* Every rank calls it, once MPI has started. Suits the waits to the number of those ranks, and
 * returns this one's place among them. */
int node_join(void);

#endif
