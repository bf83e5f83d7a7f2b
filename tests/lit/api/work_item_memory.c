// Scratch, array reductions and printing, under both devices' schedules.
// RUN: %same %s %t --no-oclgrind
// RUN: env ACCCLUSTER_SCHEDULE=gpu %same %s %t --ranks 2 --no-oclgrind
// STATS-3: kernels[0].split_launches == 1
// STATS-3: kernels[1].split_launches == 1
// STATS-3: kernels[2].not_split_because == "it prints"
#include <complex.h>
#include <stdio.h>

enum { N = 500, LARGE = 100000 };

int main(void) {
  int firsts[N];
#pragma acc parallel loop copyout(firsts)
  for (int i = 0; i < N; i++) {
    int sieve[LARGE];
    for (int j = 0; j < LARGE; j += 97)
      sieve[j] = i + j;
    firsts[i] = sieve[i * 97];
  }

  signed char peaks[5] = {0, 0, 0, 0, 120};
  double complex turns[3] = {1, I, 0};
#pragma acc parallel loop copy(peaks) reduction(max:peaks) reduction(+:turns)
  for (int i = 0; i < N; i++) {
    peaks[i % 5] = peaks[i % 5] > firsts[i] % 101 ? peaks[i % 5] : firsts[i] % 101;
    turns[i % 3] += i + 2.0 * I;
  }
  for (int i = 0; i < 5; i++)
    printf("%d %.1f %.1f\n", peaks[i], creal(turns[i % 3]), cimag(turns[i % 3]));

#pragma acc parallel loop collapse(2)
  for (int i = 40; i > 0; i -= 3)
    for (int j = 0; j < 9; j++) {
      printf("%*d|%-6.*f|", j, firsts[i], j % 4, i / 8.0);
      printf("%s %llx %hhu%%\n", j % 2 ? "odd" : "even", -1LL * i, (unsigned char)-j);
    }
}
