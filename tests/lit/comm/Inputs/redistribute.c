// One kernel that needs, by its arguments, a halo, one row for all, a transpose, or rows from here
// and there that several ranks want. Another has copies to merge.
#include <stdio.h>

enum { N = 240, BINS = 8 };
static int a[N][N], b[N][N];

static void gather(int (*to)[N], int (*from)[N], int down, int across, int first, int third) {
#pragma acc parallel loop present(to[0:N][0:N], from[0:N][0:N])
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      to[i][j] = (from[(down * i + across * j + first) % N][across * i + (1 - across) * j] * 3 +
                  from[i * third / 3][j] + i) %
                 1009;
}

static void try(int down, int across, int first, int third) {
  gather(b, a, down, across, first, third);
  gather(a, b, 1, 0, 0, 3);
}

int main(void) {
  int bins[BINS] = {0};
  for (int i = 0; i < N * N; i++)
    a[i / N][i % N] = i % 997;
#pragma acc data copy(a[0:N{partition}][0:N]) create(b[0:N{partition}][0:N])
  {
    try(1, 0, 0, 3);
    for (int round = 0; round < 2; round++) {
      try(1, 0, 1, 3);
      try(0, 0, N / 2 + 1, 3);
      try(0, 1, 0, 3);
      try(0, 0, N - 1, 1);
    }
#pragma acc parallel loop copy(bins)
    for (int i = 0; i < N; i++) {
#pragma acc atomic
      bins[a[i][i] % BINS]++;
    }
  }
  for (int i = 0; i < N * N; i++)
    printf("%d %d\n", a[i / N][i % N], bins[i % BINS]);
}
