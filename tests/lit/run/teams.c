// Inner loops that a team shares out, or that a group stages, give the serial result.
// RUN: env ACCCLUSTER_SPECIALISE=always %same %s %t --ranks 1
// RUN: acc-cc -O2 -fplugin-arg-acccluster-dump-opencl -c %s -o %t.o 2>&1 | FileCheck %s
#include <math.h>
#include <stdio.h>

enum { N = 9, M = 135, DEPTH = 35 };
static double a[M][M], b[M][M], c[M][M], y[M];
static int lengths[N];

// Rows of any length, with several operators, a loop that stores, and stores between the loops.
static double normalise(void) {
  double total = 0;
  // CHECK: OpenCL C for {{.*}}:[[# @LINE + 2]]
  // CHECK: size_t item = get_local_id(0);
#pragma acc parallel loop reduction(+:total)
  for (int i = 0; i < N; i++) {
    double sum = y[i], most = -1;
    int odd = 3;
#pragma acc loop reduction(+:sum, odd) reduction(max:most)
    for (int j = lengths[i] - 1; j >= 0; j--) {
      sum -= a[i][j] * b[0][j];
      most = fmax(most, a[i][j]);
      if (j % 2)
        odd++;
    }
    y[i] += sum + odd;
#pragma acc loop reduction(+:total)
    for (int j = 0; j < lengths[i]; j += 2) {
      a[i][j] = a[i][j] / (most + 1) + y[i];
      total += a[i][j];
    }
    total += a[i][2];
  }
  return total;
}

// With no directive, the sum keeps its order.
static void add_in_order(int n) {
  // CHECK: OpenCL C for {{.*}}:[[# @LINE + 3]]
  // CHECK-NOT: ACC_LOOSELY
  // CHECK-NOT: barrier
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    double sum = 1e16;
    for (int j = 0; j < n; j++)
      sum += b[i][j] / 32;
    y[i] += sum - 1e16;
  }
}

// One group is whole, the others stick out, and the last strip is short.
static void product(int n, int depth) {
  // CHECK: OpenCL C for {{.*}}:[[# @LINE + 2]]
  // CHECK: left >= ACC_STRIP
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n / 2; j++)
      for (int k = depth; k > 0; k--)
        c[i][j] += a[i][2 * k] * b[j][k];
}

int main(void) {
  for (int i = 0; i < M; i++)
    for (int j = 0; j < M; j++)
      a[i][j] = b[j][i] = (i * 31 + j * j) % 17;
  for (int i = 0; i < N; i++)
    lengths[i] = 2 * i * i;
  printf("%.10e\n", normalise());
  add_in_order(M);
  product(M, DEPTH);
  for (int i = 0; i < M; i++) {
    for (int j = 0; j < M; j++)
      y[i] += c[i][j] * (j + 1);
    printf("%.10e\n", y[i]);
  }
}
