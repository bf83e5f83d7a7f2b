// Private arrays at each level: on the stack, in scratch memory, and shared by a gang.
// RUN: %same %s %t --ranks 1,3 --args 7
// RUN: env ACCCLUSTER_SCHEDULE=gpu %same %s %t --ranks 2 --args 7
#include <stdio.h>
#include <stdlib.h>

enum { N = 20, LARGE = 3000 };

int main(int argc, char **argv) {
  int m = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 5, out[N], small[4], seed[3] = {3, 1, 4};
  int *work = calloc(m + 2, sizeof *work), *table = malloc(m * sizeof *table);
  for (int k = 0; k < m; k++)
    table[k] = k * k;

#pragma acc parallel loop private(small, work[2:m]) firstprivate(table[0:m]) copyout(out)
  for (int i = 0; i < N; i++) {
    int large[LARGE], triangle[i + 1];
    for (int k = 0; k < 4; k++)
      small[k] = i + k;
    for (int k = 0; k < m; k++)
      work[2 + k] = table[k] * i;
    for (int k = 0; k < LARGE; k++)
      large[k] = k ^ i;
    for (int k = 0; k <= i; k++)
      triangle[k] = k * 3;
    out[i] = small[i % 4] + work[2 + i % m] + large[i * 131] + triangle[i / 2];
  }

#pragma acc parallel firstprivate(seed) private(work[0:m]) copy(out)
  {
#pragma acc loop vector
    for (int k = 0; k < m; k++)
      work[k] = k + seed[k % 3];
#pragma acc loop gang
    for (int i = 0; i < N; i++) {
      seed[0] = i;
      out[i] += work[i % m] * seed[i % 3];
    }
  }

  for (int i = 0; i < N; i++)
    printf("%d\n", out[i]);
  free(work);
  free(table);
}
