// Two files declare one variable, which is copied in once.
// RUN: %same %s %t -- %S/Inputs/declares_too.c
// STATS: bytes.to_device == 256
#include <stdio.h>

int table[64] = {1, 2, [63] = 3};
#pragma acc declare copyin(table)

int table_sum(void);

int main(void) {
#pragma acc parallel loop
  for (int i = 0; i < 64; i++)
    table[i] *= 2;
  printf("%d\n", table_sum());
}
