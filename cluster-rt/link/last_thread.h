/* After pthread_exit in main, a process ends with its last thread. The runtime's, the driver's and
 * MPI's never end, so they must not count. Private to link/. */
#ifndef ACCCLUSTER_LINK_LAST_THREAD_H
#define ACCCLUSTER_LINK_LAST_THREAD_H

/* Call these once, before and after the link starts. MPI's threads take names of their own, so they
 * are known by having begun in between. */
void last_thread_watch(void);
void last_thread_adopt(void);

#endif
