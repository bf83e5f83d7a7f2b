// More ranks than iterations. An empty loop leaves its array and its reduction as they were.
// RUN: %same %s %t --ranks 1,4
// STATS-1: kernels[0].iterations == [6]
#include <stdio.h>

static void add(int *values, int count) {
  int length = count > 0 ? count : 0, sum = 100;
#pragma acc parallel loop copy(values[0:length]) reduction(+:sum)
  for (int i = 0; i < count; i++) {
    values[i] += count;
    sum += values[i];
  }
  printf("%d of %d: %d %d %d\n", sum, length, values[0], values[1], values[2]);
}

int main(void) {
  int values[3] = {1, 2, 3};
  for (int count = -1; count <= 3; count++)
    add(values, count);
}
