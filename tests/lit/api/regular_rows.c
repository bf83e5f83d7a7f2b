// Rows of one length split like a two-dimensional array, however they were allocated and entered.
// RUN: %same %s %t
// STATS-3: kernels[*].not_split_because == null
#include <stdio.h>
#include <stdlib.h>

enum { N = 30, M = 17, DEPTH = 5 };

static float **new_rows(int adjacent) {
  float **rows = malloc(N * sizeof *rows), *all = calloc(N * M, sizeof *all);
  for (int i = N - 1; i >= 0; i--) {
    rows[i] = adjacent ? all + i * M : calloc(M, sizeof **rows);
    for (int j = 0; j < M; j++)
      rows[i][j] = i * j % 7;
  }
  return rows;
}

static void add(float **to, float **from) {
#pragma acc parallel loop present(to[1:N - 2][1:M - 1], from[0:N][0:M])
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < M; j++)
      to[i][j] += from[i - 1][j] + from[i + 1][j - 1];
}

static void print(float **rows) {
  double sum = 0;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++)
      sum += rows[i][j] * (i + 2 * j + 1);
  printf("%.1f\n", sum);
}

static void three_levels(void) {
  float ***cube = malloc(DEPTH * sizeof *cube);
  for (int k = 0; k < DEPTH; k++)
    cube[k] = new_rows(k % 2);
#pragma acc parallel loop collapse(3) copy(cube[0:DEPTH][1:N - 1][0:M])
  for (int k = 0; k < DEPTH; k++)
    for (int i = 1; i < N; i++)
      for (int j = 0; j < M; j++)
        cube[k][i][j] += k + i - j;
  for (int k = 0; k < DEPTH; k++)
    print(cube[k]);
}

int main(void) {
  float **apart = new_rows(0), **adjacent = new_rows(1), **inner = new_rows(1);
#pragma acc enter data copyin(apart[0:N])
  for (int i = 0; i < N; i++) {
#pragma acc enter data copyin(apart[i][0:M])
  }
#pragma acc data copy(adjacent[0:N][0:M], inner[1:N - 2][1:M - 1])
  for (int step = 0; step < 3; step++) {
    add(apart, adjacent);
    add(adjacent, apart);
    add(inner, apart);
#pragma acc update self(apart[2:20][3:4])
    printf("%.1f %.1f\n", apart[2][3], apart[21][6]);
    apart[9][5] = step;
#pragma acc update device(apart[9:1][5:1])
  }
#pragma acc exit data copyout(apart[0:N][0:M])
  print(apart);
  print(adjacent);
  print(inner);
  three_levels();
}
