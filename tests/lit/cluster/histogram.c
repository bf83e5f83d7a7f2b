// Ranks update copies of their own, which are combined with the bins' earlier values. Only those
// values move, once: two thirds of 1,200 bytes.
// RUN: %same %s %t --ranks 1,3,5
// STATS-3: kernels[0].iterations == [2000, 2000, 2000]
// STATS-3: bytes.between_ranks == 800
#include <stdio.h>

enum { N = 3000, BINS = 60 };

int main(void) {
  float samples[N]; // so that nothing bounds the subscripts
  int counts[BINS];
  double weights[BINS];
  unsigned long masks[BINS];
  for (int i = 0; i < N; i++)
    samples[i] = i * i % 53;
  for (int bin = 0; bin < BINS; bin++) {
    counts[bin] = bin;
    weights[bin] = 0.5 * bin;
    masks[bin] = ~0ul << bin % 5;
  }
#pragma acc data copyin(samples[0:N]) copy(counts[0:BINS], weights[0:BINS], masks[0:BINS])
  for (int batch = 0; batch < 2; batch++) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
      int bin = (int)samples[i] + batch;
#pragma acc atomic
      counts[bin]++;
#pragma acc atomic
      weights[bin] += 0.125 * (i % 9);
#pragma acc atomic
      masks[bin] &= ~(1ul << i / 100);
    }
  }
  for (int bin = 0; bin < BINS; bin++)
    printf("%d %.3f %lx\n", counts[bin], weights[bin], masks[bin]);
}
