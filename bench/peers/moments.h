/* The sum of a matrix's elements and the sum of their squares, over all ranks. */
#ifndef PEERS_MOMENTS_H
#define PEERS_MOMENTS_H

#include "kernel.h"

struct sums {
  double values, squares;
};

struct moments {
  struct kernel kernel;
  size_t group_count, group_size;
  cl_mem partials; /* sums for each group */
  struct sums *staging;
};

/* For matrices that hold the rows `held`. It lasts as long as the process. */
struct moments moments_new(const struct job *job, struct rows held);

/* Every rank calls it. It blocks. */
struct sums moments_of(const struct job *job, const struct moments *moments, struct matrix matrix);

#endif
