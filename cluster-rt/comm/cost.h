/* A LogP-style model of the time that a pattern takes, with a term for long messages (LogGP). */
#ifndef ACCCLUSTER_COMM_COST_H
#define ACCCLUSTER_COMM_COST_H

#include "comm/network.h"
#include "comm/steps.h"

struct passage {
  double start, end;
};

/* Returns when the last byte arrives. Each rank makes its sends, and takes its receives, in the
 * order of the list, and waits for nothing but the data and a busy partner. In a schedule it also
 * waits for each to arrive before it starts the next; with steps_trees it does not. Unless it is
 * null, `passages` gets one for each send. */
double steps_time(const struct pattern *pattern, const struct steps *steps, struct network network,
                  struct passage *passages);

/* No schedule takes less time than this. */
double steps_least_time(const struct pattern *pattern, struct network network);

#endif
