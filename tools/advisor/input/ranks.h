/* A run of a program that starts MPI has a database for each rank: run.db, run.1.db and so on. */
#ifndef ACCCLUSTER_ADVISOR_RANKS_H
#define ACCCLUSTER_ADVISOR_RANKS_H

#include "input/recording.h"

/* Loads the other ranks of each run that is loaded, from beside it. */
void ranks_load_rest(struct program *program);

/* Says which rank of some run is not loaded, or returns null. */
const char *ranks_find_gap(const struct program *program);

int64_t ranks_count_runs(const struct program *program);

#endif
