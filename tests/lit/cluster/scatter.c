// Ranks scatter into copies of their own, which are merged. Elements that nobody writes keep their
// values. A loop that also reads the array stays on one rank.
// RUN: %same %s %t --ranks 1,2,5
// STATS-5: kernels[0].iterations == [40, 40, 40, 40, 40]
// STATS-5: kernels[1].not_split_because == "the ranks' writes to 'b' may overlap"
// 5 ranks fetch 2,400 bytes of 'b', 4 return 3,000, and the second loop fetches 640 of 'places'.
// STATS-5: bytes.between_ranks == 24640
#include <stdio.h>

enum { N = 200, SIZE = 750 };

int main(void) {
  int b[SIZE];
  float places[N]; // so that nothing bounds the subscripts
  for (int i = 0; i < SIZE; i++)
    b[i] = -i;
  for (int i = 0; i < N; i++)
    places[i] = i * 367 % SIZE;
#pragma acc data copyin(places[0:N]) copy(b[0:SIZE])
  {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      b[(int)places[i]] = i * i;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      b[(int)places[i]] += 7;
  }
  for (int i = 0; i < SIZE; i++)
    printf("%d\n", b[i]);
}
