// Every rank holds all of a broadcast array.
// RUN: %same %s %t
// STATS: ranks[*].peak_bytes >= 4000
// STATS-3: kernels[0].iterations == [20, 20, 20]
#include <stdio.h>

enum { N = 60, ENTRIES = 1000 };

int main(void) {
  int table[ENTRIES], keys[N], out[N];
  for (int i = 0; i < ENTRIES; i++)
    table[i] = i * i;
  for (int i = 0; i < N; i++)
    keys[i] = i * 617 % ENTRIES;

#pragma acc parallel loop copyin(table[0:ENTRIES{broadcast}], keys[0:N{partition}]) copyout(out[0:N{partition}])
  for (int i = 0; i < N; i++)
    out[i] = table[keys[i]];

  for (int i = 0; i < N; i++)
    printf("%d\n", out[i]);
}
