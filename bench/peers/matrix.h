/* Some rows of an n by n matrix of doubles, on a rank's device. */
#ifndef PEERS_MATRIX_H
#define PEERS_MATRIX_H

#include "job.h"

struct matrix {
  cl_mem buffer;
  struct rows held;
};

typedef void filler(int n, struct rows rows, double values[][n]);

/* The rank's block and `halo` more rows each way, as far as the matrix goes. */
struct rows rows_with_halo(const struct job *job, int halo);

/* All zero if `fill` is null. It lasts as long as the process. */
struct matrix matrix_new(const struct job *job, struct rows held, filler *fill);

/* Where a row starts in the buffer, in bytes. */
size_t matrix_offset(const struct job *job, struct matrix matrix, int row);

/* The rank's block, which the caller frees. It blocks. */
void *matrix_fetch(const struct job *job, struct matrix matrix);

static inline void matrix_swap(struct matrix *one, struct matrix *other) {
  struct matrix was = *one;
  *one = *other;
  *other = was;
}

#endif
