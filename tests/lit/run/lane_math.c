// Each function of libm gives in lanes what it gives alone, whatever the other lanes hold.
// RUN: env ACCCLUSTER_SPECIALISE=always ACCCLUSTER_TILE=8x1 %same %s %t --ranks 1 --no-oclgrind \
// RUN:   | FileCheck %s
// RUN: env ACCCLUSTER_SPECIALISE=always ACCCLUSTER_TILE=16x1 %same %s %t --ranks 1 --no-oclgrind \
// RUN:   -- -DFLOATS | FileCheck %s
// CHECK: {{^}}0 wrong
#include <stdio.h>
#include <tgmath.h>

#ifdef FLOATS
#define REAL float
#define TOLERANCE 1e-5
#define TINY 1e-37F
#define UNDER_HALF 0x1.fffffep-2F
#else
#define REAL double
#define TOLERANCE 1e-12
#define TINY 1e-310
#define UNDER_HALF 0x1.fffffffffffffp-2
#endif

// clang-format off
#define FUNCTIONS(ONE, TWO) \
  ONE(acos) ONE(acosh) ONE(asin) ONE(asinh) ONE(atan) ONE(atanh) ONE(cbrt) ONE(ceil) ONE(cos) \
  ONE(cosh) ONE(erf) ONE(erfc) ONE(exp) ONE(exp2) ONE(expm1) ONE(fabs) ONE(floor) ONE(lgamma) \
  ONE(log) ONE(log10) ONE(log1p) ONE(log2) ONE(logb) ONE(rint) ONE(round) ONE(sin) ONE(sinh) \
  ONE(sqrt) ONE(tan) ONE(tanh) ONE(tgamma) ONE(trunc) TWO(atan2) TWO(copysign) TWO(fdim) \
  TWO(fmax) TWO(fmin) TWO(fmod) TWO(hypot) TWO(nextafter) TWO(pow) TWO(remainder)
// clang-format on
#define NAME(function) #function,
#define OF_ONE(function) out[n++][i] = function(x[i]);
#define OF_TWO(function) out[n++][i] = function(x[i], y[i]);

static const char *const names[] = {FUNCTIONS(NAME, NAME)};
static const REAL values[] = {0.3F,   -2.5F, 1e6F,      0,    7.75F,     INFINITY, -0.6F,
                              1e-9F,  2.5F,  NAN,       1,    -1e3F,     3.5F,     0.5F,
                              41.25F, 1e20F, -INFINITY, TINY, UNDER_HALF};
enum { KINDS = sizeof values / sizeof *values, N = KINDS * KINDS };
enum { COUNT = sizeof names / sizeof *names };
static REAL x[N], y[N], got[COUNT][N], wanted[COUNT][N];

static void apply(REAL (*out)[N]) {
#pragma acc parallel loop copyout(out[0:COUNT])
  for (int i = 0; i < N; i++) {
    int n = 0;
    FUNCTIONS(OF_ONE, OF_TWO)
  }
}

static int agree(REAL a, REAL b) {
  return a == b || (isnan(a) && isnan(b)) || fabs(a - b) <= TOLERANCE * fmin(fabs(a), fabs(b));
}

int main(void) {
  for (int i = 0; i < N; i++) {
    x[i] = values[i % KINDS];
    y[i] = values[(i + i / KINDS) % KINDS];
  }
  apply(got);
  for (int i = 0; i < N; i++) {
    REAL(*out)[N] = wanted;
    int n = 0;
    FUNCTIONS(OF_ONE, OF_TWO)
  }
  int wrong = 0;
  for (int n = 0; n < COUNT; n++)
    for (int i = 0; i < N; i++)
      if (!agree(got[n][i], wanted[n][i])) {
        printf("%s(%g, %g) is %.9g, not %.9g\n", names[n], x[i], y[i], got[n][i], wanted[n][i]);
        wrong++;
      }
  printf("%d wrong\n", wrong);
}
