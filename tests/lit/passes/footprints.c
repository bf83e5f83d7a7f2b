// RUN: %stage footprints %s | FileCheck %s

// CHECK: kernel at line [[@LINE+4]]
// CHECK-NEXT: always reads 8 bytes of a at ((i + -1) * 8)
// CHECK-NEXT: always writes 8 bytes of b at (((i * n) + j) * 8)
void flat(long n, const double *a, double *b) {
#pragma acc parallel loop collapse(2)
  for (long i = 1; i < n; i++)
    for (long j = 0; j < n; j++)
      b[i * n + j] = a[i - 1];
}

// An int subscript may wrap, which only the launch's values can rule out.
// CHECK: kernel at line [[@LINE+3]]
// CHECK-NEXT: always writes 4 bytes of a at (signed32((2 * i)) * 4)
void narrow(int n, int *a) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[2 * i] = 0;
}

// The sum is written before it is read, so it needs nothing from before the launch.
// CHECK: kernel at line [[@LINE+5]]
// CHECK-NEXT: always writes 8 bytes of sum at (i * 8)
// CHECK-NEXT: always reads 8 bytes of a at (((i * n) + below({{.*}}n{{.*}})) * 8)
// CHECK-NOT: reads
void inner_loop(long n, const double *a, double *sum) {
#pragma acc parallel loop
  for (long i = 0; i < n; i++) {
    sum[i] = 0;
    for (long k = 0; k < n; k++)
      sum[i] += a[i * n + k];
  }
}

// CHECK: kernel at line [[@LINE+5]]
// CHECK-NEXT: always reads 8 bytes of index at (i * 8)
// CHECK-NEXT: maybe reads 8 bytes of a at (element(index, (i * 8)) * 8)
// CHECK-NEXT: maybe writes 8 bytes of b at (i * 8)
void conditional(long n, const double *a, double *b, const long *index) {
#pragma acc parallel loop
  for (long i = 0; i < n; i++)
    if (index[i] >= 0)
      b[i] = a[index[i]];
}

// CHECK: kernel at line [[@LINE+4]]
// CHECK: reads 8 bytes of a at ((i + between(-2, 3)) * 8)
// CHECK: maybe writes 8 bytes of b at ((i + between(0, 0)) * 8)
void hinted(long n, const double *a, double *b, const long *index) {
#pragma acc parallel loop copyout(b[0:n{partition}]) in_pattern(a[-2:3])
  for (long i = 0; i < n; i++)
    b[index[i]] = a[index[i]];
}

// CHECK: kernel at line [[@LINE+4]]
// CHECK-NEXT: always reads 8 bytes of a at (((i + 1) % n) * 8)
// CHECK-NEXT: always reads 8 bytes of a at (max({{.*}}) * 8)
void periodic_and_clamped(long n, const double *a, double *b) {
#pragma acc parallel loop
  for (long i = 0; i < n; i++)
    b[i] = a[(i + 1) % n] + a[i - 1 > 0 ? i - 1 : 0];
}

// A loop that may end early may not reach its last elements.
// CHECK: kernel at line [[@LINE+3]]
// CHECK-NEXT: maybe reads 8 bytes of a
void early_exit(long n, const double *a, long *first) {
#pragma acc parallel loop
  for (long i = 0; i < n; i++) {
    long k = 0;
    while (k < n && a[i * n + k] == 0)
      k++;
    first[i] = k;
  }
}

static const long steps[2][2] = {{-3, 0}, {5, 1}};

// Unrolling tells the table's entries apart. The other array was exact, and keeps its one access.
// CHECK: kernel at line [[@LINE+6]]
// CHECK-NEXT: always writes 8 bytes of b at {{.*}}below(2)
// CHECK-NEXT: always reads 8 bytes of a at ((i + -3) * 8)
// CHECK-NEXT: always reads 8 bytes of a at ((i + 5) * 8)
// CHECK-NOT: bytes
void table(long n, const double *a, double *b) {
#pragma acc parallel loop
  for (long i = 0; i < n; i++)
    for (long q = 0; q < 2; q++)
      b[i * 2 + q] = a[i + steps[q][0]];
}

// CHECK: kernel at line [[@LINE+4]]
// CHECK-NEXT: reads 8 bytes of a at {{.*}}between(-3, 5)
// CHECK-NEXT: writes
void too_long_to_unroll(long n, const double *a, double *b) {
#pragma acc parallel loop
  for (long i = 0; i < n; i++)
    for (long q = 0; q < 100; q++)
      if (a[i + steps[q % 2][0]] > 0)
        b[i] = 1;
}

double fmax(double, double), fmin(double, double), floor(double);
float fmaxf(float, float);

// A double holds any int, but a float may round one. A fraction is not followed.
// CHECK: kernel at line [[@LINE+6]]
// CHECK-NEXT: reads 8 bytes of a at (signed32(max(signed32((i + -1)), 0)) * 8)
// CHECK-NEXT: reads 8 bytes of a at (signed32(min(signed32((i + 1)), n)) * 8)
// CHECK-NEXT: reads 8 bytes of a at {{.*}}max({{.*}}between({{.*}} / 16777216
// CHECK-NEXT: reads 8 bytes of a at (signed32(unknown) * 8)
void through_floating_point(int n, const double *a, double *b) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    b[i] = a[(int)fmax(i - 1, 0)] + a[(int)floor(fmin(i + 1, n))] + a[(int)fmaxf(i - 1, 0)] +
           a[(int)fmax(i - 1, 0.5)];
}

// A written array bounds nothing, and nor does one that holds more than one type.
// CHECK: kernel at line [[@LINE+8]]
// CHECK: reads 8 bytes of a at (unknown * 8)
// CHECK: reads 8 bytes of a at (unknown * 8)
struct entry {
  long column;
  double value;
};
void not_index_arrays(long n, const double *a, long *next, const struct entry *entries) {
#pragma acc parallel loop
  for (long i = 0; i < n; i++)
    next[i] = a[next[i]] + entries[i].value * a[entries[i].column];
}

// CHECK: kernel at line [[@LINE+3]]
// CHECK-NEXT: always writes 8 bytes of flag at 0
void atomic_write(long n, long *flag) {
#pragma acc parallel loop
  for (long i = 0; i < n; i++) {
#pragma acc atomic write
    *flag = 1;
  }
}
