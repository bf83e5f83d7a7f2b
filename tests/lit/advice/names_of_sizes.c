// A range is written in names that are in scope, and that still hold once the others are edited.
// RUN: %fixed %s %t | FileCheck %s
// record: 20
// verify: 5 | 33
#include <stdio.h>
#include <stdlib.h>

#define SIDE 20
#define NI (SIDE + 2)
#define NJ (SIDE + 2)
#define NK (SIDE + 2)

static double cube[NI][NJ][NK];
static int padded;

// CHECK-LABEL: static double equal_macros(
// CHECK: update self(cube[1:1][0:NJ][0:NK])
static double equal_macros(void) {
  double sum = 0;
#pragma acc data create(cube)
  {
#pragma acc parallel loop
    for (int i = 0; i < NI; i++)
      for (int j = 0; j < NJ; j++)
        for (int k = 0; k < NK; k++)
          cube[i][j][k] = i + j * k;
#pragma acc update self(cube)
    for (int j = 0; j < NJ; j++)
      for (int k = 0; k < NK; k++)
        sum += cube[1][j][k];
  }
  return sum;
}

// The size that `padded` came from is a variable of main's.
// CHECK-LABEL: static double size_out_of_scope(
// CHECK: update self(a[{{.*}}padded{{.*}}:padded])
static double size_out_of_scope(void) {
  double *a = malloc(sizeof *a * padded * padded), sum = 0;
#pragma acc data create(a[0 : padded * padded])
  {
#pragma acc parallel loop
    for (int i = 0; i < padded * padded; i++)
      a[i] = i;
#pragma acc update self(a[0 : padded * padded])
    for (int j = 0; j < padded; j++)
      sum += a[(padded - 1) * padded + j];
  }
  free(a);
  return sum;
}

int main(int argc, char **argv) {
  int side = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1;
  padded = side + 2;
  printf("%.0f\n", equal_macros());
  printf("%.0f\n", size_out_of_scope());
}
