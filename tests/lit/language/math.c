// RUN: %same %s %t --ranks 1
// RUN: %same %s %t --ranks 1 -- -fno-math-errno
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 9, RESULTS = 12 };

int main(void) {
  double real[N][RESULTS];
  double complex planar[N][4];
  float complex single[N];
#pragma acc parallel loop copyout(real, planar, single)
  for (int i = 0; i < N; i++) {
    double x = (i - 4) * 0.75, whole, *r = real[i];
    int exponent;
    r[0] = sin(x) + cos(x) * tan(x / 4) + atan2(x, 2) + asinh(x) + tanh(x);
    r[1] = exp(x) + log(4 + x) + log10(4 + x) + exp2(x) + expm1(x) + log1p(x * x);
    r[2] = pow(4 + x, 1.5) + pow(x, 2) + sqrt(4 + x) + cbrt(x) + hypot(x, 1);
    r[3] = floor(x) + 10 * ceil(x) + 100 * round(x) + 1000 * trunc(x) + nearbyint(x);
    r[4] = lround(x) + 10 * lrint(x) + abs(i - 5) + labs(i - 7L);
    r[5] = fmod(x, 0.5) + remainder(x, 2) + copysign(2, x) + fdim(x, 1) + fma(x, x, 1);
    r[6] = modf(x, &whole) + 10 * frexp(x, &exponent);
    r[7] = whole + 10 * exponent + ldexp(x, i);
    r[8] = erf(x) + erfc(x / 2) + tgamma(4 + x) + lgamma(4 + x);
    r[9] = sqrtf(i) + fabsf((float)x) + floorf((float)x) + fmaxf(i, 3);
    r[10] = !!isnan(sqrt(x)) + 2 * !!isinf(1 / x) + 4 * !!signbit(x) + 8 * !!isfinite(log(i));
    r[11] = (x != x) + 2 * !(sqrt(x) < 1) + 4 * islessgreater(sqrt(x), 0);

    double complex z = x + 0.5 * I, w = 2 - i * I;
    planar[i][0] = z * w + z / w + conj(z) * cabs(w) + carg(z);
    planar[i][1] = cexp(z) + clog(w) + csqrt(z);
    planar[i][2] = csin(z) + 2 * ccos(z) + 4 * ctan(z) + cpow(z, w);
    planar[i][3] = csinh(z) + 2 * ccosh(z) + 4 * ctanh(z);
    single[i] = (float complex)z * (float complex)w / 4;
  }
  for (int i = 0; i < N; i++) {
    for (int k = 0; k < RESULTS; k++)
      printf("%.9f ", real[i][k]);
    for (int k = 0; k < 4; k++)
      printf("%.9f %.9f ", creal(planar[i][k]), cimag(planar[i][k]));
    printf("%f %f\n", crealf(single[i]), cimagf(single[i]));
  }
}
