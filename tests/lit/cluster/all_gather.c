// Every rank reads all of an array. Ranks pass on what they were sent, and each gets each byte once
// for each change of it: 2 changes, 4 other ranks, 4,000 bytes.
// RUN: %same %s %t --ranks 1,5
// STATS-5: bytes.between_ranks == 32000
#include <stdio.h>

enum { N = 1000 };

int main(void) {
  int x[N];
  float picks[N]; // so that nothing bounds the subscripts
  for (int i = 0; i < N; i++)
    picks[i] = i * 367 % N;
#pragma acc data copyin(picks[0:N]) create(x[0:N])
  for (int change = 0; change < 2; change++) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      x[i] = i * i % 101 + change;
    for (int use = 1; use <= 3; use++) {
      long sum = 0;
#pragma acc parallel loop reduction(+ : sum)
      for (int i = 0; i < N; i++)
        sum += x[(int)picks[i]] * (i + use);
      printf("%ld\n", sum);
    }
  }
}
