// A load that may be from either of two arrays sees what the iteration has just stored in one.
// RUN: %same %s %t --ranks 1,3
#include <stdio.h>

enum { N = 64 };

int main(void) {
  int out[N][4], input[N], work[2 * N];
  for (int i = 0; i < N; i++)
    input[i] = 2 * i + 1, work[2 * i] = work[2 * i + 1] = 77;

#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    work[2 * i] = i, work[2 * i + 1] = -i;
    const int *either = i % 3 ? &input[i] : &work[2 * i + i % 2];
    out[i][0] = *either;
  }
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    work[2 * i] = 2 * i, work[2 * i + 1] = -2 * i;
    out[i][1] = i % 3 ? input[i] : work[2 * i + i % 2];
  }
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    work[2 * i] = 3 * i, work[2 * i + 1] = -3 * i;
    if (i % 3 == 0)
      out[i][2] = work[2 * i + i % 2];
    else
      out[i][2] = input[i];
  }
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    int own[2] = {i, -i};
    const int *either = i % 3 ? &input[i] : &own[i % 2];
    out[i][3] = *either;
  }

  for (int i = 0; i < N; i++)
    printf("%d %d %d %d\n", out[i][0], out[i][1], out[i][2], out[i][3]);
}
