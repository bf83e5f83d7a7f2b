// RUN: %same %s %t --ranks 1,3
// RUN: env ACCCLUSTER_SCHEDULE=gpu %same %s %t --ranks 2
// STATS-3: kernels[0].split_launches == 1
#include <complex.h>
#include <stdio.h>

struct moments {
  double first, second;
};

int main(void) {
  int counts[6] = {1, 2, 3, 4, 5, 6}, grid[2][3] = {{0}};
  float storage[8] = {9, 9, 9, 9, 9, 9, 9, 9}, *least = storage;
  double complex sum = 1;
  float complex product = 1;
  struct moments moments = {0, 1};
#pragma acc parallel loop reduction(+:counts, moments) reduction(min:least[2:4]) reduction(|:grid) reduction(+:sum) reduction(*:product)
  for (int i = 0; i < 100; i++) {
    counts[i * i % 6]++;
    if (i % 17 < least[2 + i % 4])
      least[2 + i % 4] = i % 17;
    grid[i % 2][i % 3] |= 1 << i % 19;
    sum += i * I + 0.5;
    product *= i % 10 == 0 ? 1 + I : 1;
    moments.first += i;
    moments.second += i * i;
  }
  for (int k = 0; k < 8; k++)
    printf("%d %d %f\n", counts[k % 6], grid[k % 2][k % 3], storage[k]);
  printf("%f %f %f %f\n", creal(sum), cimag(sum), creal(product), cimag(product));
  printf("%f %f\n", moments.first, moments.second);
}
