// An element that a loop accumulates into stays in a register, and is stored once after the loop.
// RUN: %stage schedule %s -S | FileCheck %s
// CHECK-LABEL: define void @product.kernel
// CHECK: phi double
// CHECK-NOT: store
// CHECK: br i1
// CHECK: store double
void product(int n, double *c, const double *a, const double *b) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

// Arrays that one access may go through are not promised to be apart, since a driver gets that wrong.
// CHECK-LABEL: define void @either.kernel{{.*}}ptr %first, ptr %second, ptr %out
void either(int n, int *first, int *second, int *out) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    first[i] = i;
    const int *chosen = i % 3 ? second : first;
    out[i] = chosen[i];
  }
}

// CHECK-LABEL: define void @merged.kernel{{.*}}ptr %first, ptr %second, ptr %out
void merged(int n, int *first, int *second, int *out) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    first[2 * i] = i;
    out[i] = i % 3 ? second[i] : first[2 * i + i % 2];
  }
}

// CHECK-LABEL: define void @stencil.kernel{{.*}}ptr noalias %in, ptr noalias %out
void stencil(int n, const int *in, int *out) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    out[i] = i > 0 ? in[i - 1] : 0;
}
