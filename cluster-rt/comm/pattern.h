/* Who sends what to whom. This folder turns that into steps, and holds no MPI or device call. */
#ifndef ACCCLUSTER_COMM_PATTERN_H
#define ACCCLUSTER_COMM_PATTERN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The same data for each of its receivers, which differ from each other and from `from`. A
 * delivery is one message and one receiver, and is known by its index in the pattern's list. */
struct message {
  int from;
  int first, count; /* its deliveries */
  int64_t bytes;
  bool is_addend; /* its one receiver adds it to a sum */
};

/* Set the first field and zero the rest. */
struct pattern {
  int rank_count;
  struct message *messages;
  int *receivers; /* one a delivery */
  int message_count, delivery_count;
  size_t message_capacity, delivery_capacity;
};

/* The result is valid until the next message is added. */
struct message *pattern_add_message(struct pattern *pattern, int from, int64_t bytes);
void pattern_add_receiver(struct pattern *pattern, int rank); /* of the last message */
void pattern_free(struct pattern *pattern);

/* How far `to` is after `from`, round the ring of ranks. */
static inline int stride_between(int from, int to, int rank_count) {
  return to >= from ? to - from : to - from + rank_count;
}

enum collective { COLLECTIVE_NONE, COLLECTIVE_BROADCAST, COLLECTIVE_ALL_TO_ALL, COLLECTIVE_SUM };

/* The collective that does all of the pattern, and in which every rank takes part. */
enum collective pattern_collective(const struct pattern *pattern);

#endif
