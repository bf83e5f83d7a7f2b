/* Kernels over the points of a band of rows. A GPU gets a work-item for each point, in the fastest
 * of several group shapes. A CPU gets one for each row, whose loop its compiler can vectorise. */
#ifndef PEERS_KERNEL_H
#define PEERS_KERNEL_H

#include "matrix.h"

/* OpenCL C as a string. It may use:
 *   N                          the size, a constant
 *   GPU                        1 under a GPU's schedule, or else 0
 *   BAND                       the first two parameters, which kernel_run sets
 *   EACH_POINT(i, j, margin)   heads the statement for row i and column j, which skips `margin`
 *                              columns at each side
 *   AT(matrix, i, j)           an element of a matrix that holds the program's rows */
#define OPENCL(...) #__VA_ARGS__

enum { FIRST_ARGUMENT = 2 };

struct kernel {
  cl_kernel handle;
  size_t group[2];
};

/* `held` is the rows that AT reaches. Programs and kernels last as long as the process. */
cl_program program_build(const struct job *job, const char *source, struct rows held);
struct kernel kernel_new(cl_program program, const char *name);

/* Sets the arguments from FIRST_ARGUMENT on. */
void kernel_set_matrices(const struct kernel *kernel, int count, const struct matrix *matrices);

/* Every rank calls it. It runs the kernel, whose results must not depend on how often it runs. */
void kernel_tune(const struct job *job, struct kernel *kernel, struct rows band);

/* Queues the kernel, unless the band is empty. */
void kernel_run(const struct job *job, const struct kernel *kernel, struct rows band);

#endif
