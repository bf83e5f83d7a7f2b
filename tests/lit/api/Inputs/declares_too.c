// Declares the variable of declare.c a second time.
extern int table[64];
#pragma acc declare copyin(table)

int table_sum(void);

int table_sum(void) {
  int sum = 0;
#pragma acc parallel loop reduction(+:sum)
  for (int i = 0; i < 64; i++)
    sum += table[i];
  return sum;
}
