// Points leave a function's meaning as it was, whatever its control flow and its variables are.
// RUN: clang-22 -std=gnu23 -w %s -o %t.serial && %t.serial > %t.expected
// RUN: acc-cc --instrument -std=gnu23 -Wall -Wextra -Werror %s -o %t
// RUN: env ACCCLUSTER_DB=%t.db %t | diff - %t.expected
// RUN: acc-cc --instrument -std=gnu23 -O2 -g -fexceptions %s -o %t
// RUN: env ACCCLUSTER_DB=%t.db %t | diff - %t.expected
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 6 };
struct opaque;
struct vector {
  int n;
  unsigned flag : 1;
  struct {
    int inner;
  };
  double *values;
  long tail[];
};

static jmp_buf escape;
static _Thread_local int calls;
extern double unsized[];
double unsized[COUNT];

static void scale(int n, double *values) {
  calls++;
#pragma acc parallel loop copy(values[0:n])
  for (int i = 0; i < n; i++)
    values[i] = 2 * values[i] + i;
}

static void jumps(int choice, struct opaque *, void (*call)(int, double *), register int n) {
  if (choice == 3)
    goto inside;
  switch (choice) {
  case 0:
    call(n, unsized);
    [[fallthrough]];
  case 1:
  case 2:
    int half = n / 2;
    do
      scale(half, unsized);
    while (half--);
    break;
  default:
#pragma unroll
    for (; n > 2; n--)
      if (n % 2)
      inside:
        scale(n, unsized);
      else if (n == 4)
        continue;
      else
        n -= ({
          scale(1, unsized);
          1;
        });
  }
}

static void sizes(int n) {
  int grown = n;
  double rows[grown++][n];
  typedef double row[grown++];
  row *wide = calloc(2, sizeof *wide);
  rows[0][0] = 1;
  scale(1, *rows);
  printf("%d %zu %g\n", grown, sizeof *wide, rows[0][0]);
  free(wide);
}

static void destroy(struct vector *vector) {
  free(vector->values);
  free(vector);
}

// The structure is large enough that freeing it unmaps it.
static void pointers(struct vector *absent) {
  struct vector *vector = calloc(1, 1 << 24);
  vector->values = calloc(vector->n = COUNT, sizeof(double));
#pragma acc enter data copyin(vector->values[0:vector->n])
#pragma acc update self(absent->values[0:absent->n]) if (absent)
  if (vector->n) {
#pragma acc exit data delete(vector->values[0:vector->n])
    destroy(vector);
  }
  longjmp(escape, 1);
}

int main(void) {
  for (int choice = 0; choice < 5; choice++)
    jumps(choice, NULL, scale, COUNT);
  sizes(3);
  if (!setjmp(escape))
    pointers(NULL);
  printf("%d %g %g\n", calls, unsized[1], unsized[4]);
}
