/* The ways to find a schedule. Private to comm/. Each leaves its sends in any order and its count
 * of steps unset, and one that gives up returns {0}. */
#ifndef ACCCLUSTER_COMM_METHODS_H
#define ACCCLUSTER_COMM_METHODS_H

#include "comm/steps.h"

struct steps shifts_schedule(const struct pattern *pattern, const struct steps *trees);
struct steps colouring_schedule(const struct pattern *pattern, const struct steps *trees);

/* Tries count from 0. Each breaks ties in its own way, looks further than the last, and takes its
 * work out of `budget`. */
struct steps matching_schedule(const struct pattern *pattern, int attempt, int64_t *budget);

/* Sends with equal keys keep their order. */
enum sort_key { BY_STEP, BY_STRIDE, BY_SENDER };
void sends_sort(struct send *sends, int count, enum sort_key key, int rank_count);

#endif
