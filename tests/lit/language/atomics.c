// RUN: %same %s %t --ranks 1,3
// RUN: env ACCCLUSTER_SCHEDULE=gpu %same %s %t --ranks 1
#include <stdio.h>

enum { N = 3000 };
static int tickets[N];

int main(void) {
  unsigned char bytes[7] = {0};
  short shorts[3] = {0};
  long wide[2] = {0, -1};
  float half = 0;
  double scaled = 3, swapped = 1, seen[N];
  int next = 0, flag = 0, flipped = 5;
#pragma acc parallel loop copy(half, scaled, next, flag, flipped, swapped)
  for (int i = 0; i < N; i++) {
    int ticket;
#pragma acc atomic
    bytes[i % 7] += 3;
#pragma acc atomic update
    shorts[i % 3]--;
#pragma acc atomic
    wide[0] = ((long)i << 24) + wide[0];
#pragma acc atomic
    wide[1] &= ~(1L << i % 50);
#pragma acc atomic
    half += 0.5;
#pragma acc atomic
    scaled *= i % 100 ? 1.0 : 2.0;
#pragma acc atomic
    flipped = 7 - flipped;
#pragma acc atomic write
    flag = 4;
#pragma acc atomic capture
    ticket = next++;
    tickets[ticket] = 1;
#pragma acc atomic capture
    {
      seen[i] = swapped;
      swapped = i;
    }
  }
  int taken = 0;
  for (int i = 0; i < N; i++) {
    taken += tickets[i];
    swapped += seen[i];
  }
  printf("%d %d %ld %ld %f %f\n", bytes[6], shorts[2], wide[0], wide[1], half, scaled);
  printf("%d %d %d %d %f\n", next, flag, flipped, taken, swapped);
}
