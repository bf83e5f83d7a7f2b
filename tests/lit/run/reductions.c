// Every operator. A variable's value before the loop counts once, not once a rank.
// RUN: %same %s %t
// STATS: bytes.from_device == 0
// STATS-3: kernels[0].split_launches == 1
#include <stdio.h>

enum { N = 5003 };

int main(void) {
  int values[N];
  for (int i = 0; i < N; i++)
    values[i] = i * 37 % 1009 + 3;

  double sum = 0.5;
  long product = 3;
  // No element is as near to 0 as these results, so a wrong identity would show.
  float largest = -1e9f;
  int smallest = 1000000, all = 1, any = 0;
  unsigned common = ~1u, seen = 1u << 30, parity = 5;
#pragma acc parallel loop copyin(values[0:N]) reduction(+:sum) reduction(*:product) reduction(max:largest) reduction(min:smallest) reduction(&&:all) reduction(||:any) reduction(&:common) reduction(|:seen) reduction(^:parity)
  for (int i = 0; i < N; i++) {
    int value = values[i];
    sum += 1.0 / value;
    product *= i % 500 ? 1 : 2;
    largest = -value > largest ? -value : largest;
    smallest = value < smallest ? value : smallest;
    all = all && value > 0;
    any = any || i == N - 1;
    common &= value | 0xf001;
    seen |= value;
    parity ^= value;
  }
  printf("%.12f %ld %.1f %d %d %d %x %x %x\n", sum, product, largest, smallest, all, any, common,
         seen, parity);
}
