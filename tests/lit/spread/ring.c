// A mask wraps an index round when the length is a power of two, and is still right when it is not.
// RUN: %same %s %t --ranks 4 --args 64
// RUN: %stats %t.4.json 'bytes.between_ranks == 64'
// RUN: %same %s %t --ranks 4 --args 48
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 8;
  long a[n], b[n];
  for (int i = 0; i < n; i++)
    a[i] = i * i;
#pragma acc data copyin(a) copyout(b)
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    b[i] = a[(i - 1) & (n - 1)] + 3 * a[(i + 1) & (n - 1)] + a[i];
  for (int i = 0; i < n; i++)
    printf("%ld\n", b[i]);
}
