// Pointers into one array find their own clause's data, though no footprint shows the way to it.
// RUN: %same %s %t --ranks 1,2 --no-oclgrind
#include <stdio.h>

enum { N = 64 };
static int values[N];

// The compiler cannot work out these subscripts.
static void shuffle(int *to, const int *from, int first, int source) {
#pragma acc parallel loop copy(to[first:8]) copyin(from[source:8])
  for (int i = 0; i < 8; i++)
    to[(first + i) ^ 1] += from[(source + i) ^ 5];
  long sum = 0;
#pragma acc update self(values[32:24]) if_present
  for (int i = 0; i < N; i++)
    sum += (i + 1L) * values[i];
  printf("%ld\n", sum);
}

int main(void) {
  for (int i = 0; i < N; i++)
    values[i] = i * i;
  // Equal pointers and two mappings, in either order.
  shuffle(values, values, 8, 24);
  shuffle(values, values, 24, 8);
  // Two pointers that lie outside one mapping, which a third made.
#pragma acc data copy(values[32:24])
  shuffle(values + 8, values + 16, 24, 32);
}
