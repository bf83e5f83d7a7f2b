#include "matrix.h"

struct rows rows_with_halo(const struct job *job, int halo) {
  int first = job->rows.first - halo, end = job->rows.end + halo;
  return (struct rows){first > 0 ? first : 0, end < job->n ? end : job->n};
}

size_t matrix_offset(const struct job *job, struct matrix matrix, int row) {
  return sizeof(double) * job->n * (row - matrix.held.first);
}

struct matrix matrix_new(const struct job *job, struct rows held, filler *fill) {
  struct matrix matrix = {.held = held};
  size_t bytes = matrix_offset(job, matrix, held.end);
  cl_int status;
  matrix.buffer = clCreateBuffer(job->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
  check(status, "allocate a matrix");
  void *values = allocate(held.end - held.first, job->n);
  if (fill)
    fill(job->n, held, values);
  check(clEnqueueWriteBuffer(job->compute, matrix.buffer, CL_TRUE, 0, bytes, values, 0, NULL, NULL),
        "upload a matrix");
  free(values);
  return matrix;
}

void *matrix_fetch(const struct job *job, struct matrix matrix) {
  size_t from = matrix_offset(job, matrix, job->rows.first);
  size_t to = matrix_offset(job, matrix, job->rows.end);
  void *values = allocate(job->rows.end - job->rows.first, job->n);
  check(clEnqueueReadBuffer(job->compute, matrix.buffer, CL_TRUE, from, to - from, values, 0, NULL,
                            NULL),
        "download a matrix");
  return values;
}
