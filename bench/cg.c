/* Conjugate gradients on a sparse matrix in compressed rows: the 27-point operator on a cube. */
#include "bench.h"

enum { WARM_UP_STEPS = 2, NEIGHBOURS = 27 };

struct matrix {
  int rows, *starts, *columns;
  double *values;
};

static struct matrix make_matrix(int n) {
  size_t rows = (size_t)n * n * n;
  struct matrix a = {(int)rows, allocate(1, rows), allocate(rows, NEIGHBOURS / 2 + 1),
                     allocate(rows, NEIGHBOURS)};
  for (int row = 0, count = 0; row < a.rows; a.starts[++row] = count)
    for (int side = 0; side < NEIGHBOURS; side++) {
      int i = row / n / n + side / 9 - 1, j = row / n % n + side / 3 % 3 - 1,
          k = row % n + side % 3 - 1;
      if (i < 0 || i >= n || j < 0 || j >= n || k < 0 || k >= n)
        continue;
      a.columns[count] = (i * n + j) * n + k;
      a.values[count++] = side == NEIGHBOURS / 2 ? NEIGHBOURS - 1 : -1;
    }
  return a;
}

static void multiply(int rows, const int *starts, const int *columns, const double *values,
                     const double *in, double *out) {
#pragma acc parallel loop present(starts[0:1], columns[0:1], values[0:1], in[0:rows], out[0:rows])
  for (int row = 0; row < rows; row++) {
    double sum = 0;
#pragma acc loop reduction(+:sum)
    for (int k = starts[row]; k < starts[row + 1]; k++)
      sum += values[k] * in[columns[k]];
    out[row] = sum;
  }
}

static double dot(int rows, const double *a, const double *b) {
  double sum = 0;
#pragma acc parallel loop present(a[0:rows], b[0:rows]) reduction(+:sum)
  for (int i = 0; i < rows; i++)
    sum += a[i] * b[i];
  return sum;
}

/* y = a x + b y */
static void combine(int rows, double a, const double *x, double b, double *y) {
#pragma acc parallel loop present(x[0:rows], y[0:rows])
  for (int i = 0; i < rows; i++)
    y[i] = a * x[i] + b * y[i];
}

static double right_side(int row) { return 1 + row % 7 / 7.0; }

/* The residual that the steps carried along must be the true one, and orthogonal to the solution,
 * as only conjugate gradients leave it. */
static long count_wrong(struct matrix a, const double *x, const double *residual) {
  long wrong = 0;
  double product = 0, scale = 0;
  for (int row = 0; row < a.rows; row++) {
    double rest = right_side(row);
    for (int k = a.starts[row]; k < a.starts[row + 1]; k++)
      rest -= a.values[k] * x[a.columns[k]];
    wrong += is_wrong(residual[row] / NEIGHBOURS, rest / NEIGHBOURS);
    product += x[row] * rest;
    scale += x[row] * right_side(row);
  }
  return wrong + is_wrong(product / scale / 1000, 0);
}

int main(int argc, char **argv) {
  struct problem problem = read_problem(argc, argv, (struct problem){"cg", 160, 50});
  struct matrix a = make_matrix(problem.size);
  int rows = a.rows, *starts = a.starts, *columns = a.columns, count = starts[rows];
  double *values = a.values, *x = allocate(1, rows), *r = allocate(1, rows);
  double *p = allocate(1, rows), *q = allocate(1, rows), start = 0, seconds;
  for (int row = 0; row < rows; row++)
    r[row] = p[row] = right_side(row);

#pragma acc data copyin(starts[0:rows + 1], columns[0:count], values[0:count], p[0:rows]) copy(x[0:rows], r[0:rows]) create(q[0:rows])
  {
    double square = dot(rows, r, r);
    for (int step = 0; step < WARM_UP_STEPS + problem.steps; step++) {
      if (step == WARM_UP_STEPS) {
        wait_for_devices();
        start = now();
      }
      multiply(rows, starts, columns, values, p, q);
      double length = square / dot(rows, p, q), before = square;
      combine(rows, length, p, 1, x);
      combine(rows, -length, q, 1, r);
      square = dot(rows, r, r);
      combine(rows, 1, r, square / before, p);
    }
    wait_for_devices();
    seconds = now() - start;
  }

  long wrong = count_wrong(a, x, r);
  void *arrays[] = {starts, columns, values, x, r, p, q};
  for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
    free(arrays[i]);
  return report(problem, wrong, seconds, 2e-9 * count + 1e-8 * rows, "GFLOP/s");
}
