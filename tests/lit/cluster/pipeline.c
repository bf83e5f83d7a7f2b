// A region's own transfers in chunks give the serial result, and move only what the kernel touches.
// RUN: env ACCCLUSTER_PIPELINE=7 ACCCLUSTER_WEIGHTS=1,3,2 %same %s %t --ranks 3
// RUN: %t.serial > %t.expected
// RUN: env ACCCLUSTER_PIPELINE=1 ACCCLUSTER_STATS=%t.json %t | diff %t.expected -
// RUN: %stats %t.json 'kernels[0].chunk == 1' 'lines[0].bytes.to_device == 800' 'lines[0].bytes.from_device == 784'
//
// Without a pipeline, a region's own copy of an array that it only reads is still not copied back.
// RUN: env ACCCLUSTER_PIPELINE=off ACCCLUSTER_STATS=%t.json %t | diff %t.expected -
// RUN: %stats %t.json 'kernels[0].chunk == 0' 'lines[0].bytes.to_device == 2000' 'lines[0].bytes.from_device == 1000'
#include <stdio.h>

enum { N = 100 };
static double in[N + 25], out[N + 25], grid[N][N];
static int places[N];

static void show(const double *values, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++)
    sum += values[i] * (i % 13 + 1);
  printf("%.10e\n", sum);
}

int main(void) {
  for (int i = 0; i < N; i++) {
    in[i] = i * i % 19;
    places[i] = i * 37 % N;
  }
#pragma acc parallel loop copy(in, out)
  for (int i = 1; i < N - 1; i++)
    out[i] = in[i - 1] + in[i] + in[i + 1];
  show(out, N);

  // Backwards, in place, with a reduction and no clause, beside an array that is present.
  double sum = 0;
#pragma acc data copyin(in)
#pragma acc parallel loop reduction(+:sum)
  for (int i = N - 1; i > 0; i--)
    sum += out[i] += in[i - 1];
  show(&sum, 1);

  // Later chunks write between what earlier ones wrote, and only sometimes.
#pragma acc parallel loop collapse(2) copyin(out) copy(grid) async
  for (int j = 0; j < N; j++)
    for (int i = 0; i < N; i++)
      if ((i + j) % 3)
        grid[i][j] = out[j] + i;
#pragma acc wait
  show(*grid, N * N);

  // Any chunk may write any element.
#pragma acc parallel loop copyin(in, places) copy(out)
  for (int i = 0; i < N; i++)
    out[places[i]] = in[i];
  show(out, N);

  // The runtime reads a bound, a stride and a pointer from data that has not travelled yet.
  for (int round = 0; round < 20; round++) {
    struct {
      int count, stride;
      double *values;
    } shape = {N / 2 - round, 1 + round % 2, in + round}, *view = &shape;
#pragma acc parallel loop copyin(view[0:1], in) copy(out)
    for (int i = 0; i < view->count; i++)
      out[i * view->stride] += view->values[i];
    show(out, N);
  }
}
