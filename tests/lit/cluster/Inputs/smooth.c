// Four steps of a stencil over two arrays of the argument's length, 4 bytes an element.
#include <stdio.h>
#include <stdlib.h>

static void step(const int *from, int *to, int n) {
#pragma acc parallel loop present(from[0:n], to[0:n])
  for (int i = 1; i < n - 1; i++)
    to[i] = (from[i - 1] + from[i] + 2 * from[i + 1]) % 101;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 402;
  int *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b);
  for (int i = 0; i < n; i++)
    a[i] = i % 17;
#pragma acc data copy(a[0:n]) copyin(b[0:n])
  for (int t = 0; t < 2; t++) {
    step(a, b, n);
    step(b, a, n);
  }
  long sum = 0;
  for (int i = 0; i < n; i++)
    sum += (long)a[i] * (i % 7);
  printf("sum %ld\n", sum);
  free(a);
  free(b);
}
