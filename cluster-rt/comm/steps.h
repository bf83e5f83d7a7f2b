/* A schedule: steps in which each rank sends at most one message, and receives at most one. */
#ifndef ACCCLUSTER_COMM_STEPS_H
#define ACCCLUSTER_COMM_STEPS_H

#include "comm/pattern.h"

enum { FROM_THE_SOURCE = -1 };

struct send {
  int step, message, from, to;
  int delivery; /* the one that this makes */
  int feeder;   /* the one that brought the message to `from`, or FROM_THE_SOURCE */
};

enum method { METHOD_TREES, METHOD_SHIFTS, METHOD_COLOURING, METHOD_MATCHING };

/* The caller frees `sends`. */
struct steps {
  struct send *sends; /* one a delivery, by step and then by sender */
  int send_count, count;
  enum method method;
};

/* The shortest schedule found, and of equals the one in shifts. It is the shortest there is if
 * every message has one receiver. The same pattern always gives the same schedule. */
struct steps steps_search(const struct pattern *pattern, int64_t effort);

/* Effort limits the search for better ranks to forward shared messages. A unit takes a few
 * nanoseconds, so this is about a second at most. */
enum { FULL_EFFORT = 1 << 26 };

static inline struct steps steps_schedule(const struct pattern *pattern) {
  return steps_search(pattern, FULL_EFFORT);
}

/* No schedule has fewer steps. */
int steps_lower_bound(const struct pattern *pattern);

/* Not a schedule, but the order in which to post everything at once. Each message goes down a
 * binomial tree, and a send's step is its round in that tree; a rank may have many in one round.
 * Those are in order of stride, so that ranks start on different receivers. */
struct steps steps_trees(const struct pattern *pattern);

/* Replays a schedule, trusting only each send's first four fields. Returns null if it is sound,
 * and otherwise its first fault in words, which the caller frees. */
char *steps_verify(const struct pattern *pattern, const struct steps *steps);

#endif
