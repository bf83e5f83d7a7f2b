/* Jacobi sweeps of a 19-point Poisson solver for pressure, in the manner of the Himeno benchmark.
 * Each MPI rank has a block of the grid with one ghost layer round it. The block is updated whole
 * on both sides of each halo exchange, which acc-advise --fix narrows to its faces.
 *
 * usage: mpiexec -n RANKS ./himeno [SIDE [SWEEPS]], where SIDE is that of one rank's block */
#include <limits.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_SIDE = 1024 };

static const float omega = 0.8F;

static MPI_Comm grid;
static int below[3], above[3]; /* the neighbours along each axis */
static MPI_Datatype j_face, k_face;

/* Returns how many blocks there are along the first axis, and sets this rank's place among them. */
static int join_grid(int *place) {
  int size, rank, blocks[3] = {0, 0, 0}, periodic[3] = {0, 0, 0}, places[3];
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Dims_create(size, 3, blocks);
  MPI_Cart_create(MPI_COMM_WORLD, 3, blocks, periodic, 0, &grid);
  MPI_Comm_rank(grid, &rank);
  MPI_Cart_coords(grid, rank, 3, places);
  for (int axis = 0; axis < 3; axis++)
    MPI_Cart_shift(grid, axis, 1, &below[axis], &above[axis]);
  *place = places[0];
  return blocks[0];
}

static void make_faces(int ni, int nj, int nk) {
  MPI_Type_vector(ni, nk, nj * nk, MPI_FLOAT, &j_face);
  MPI_Type_vector(ni * nj, 1, nk, MPI_FLOAT, &k_face);
  MPI_Type_commit(&j_face);
  MPI_Type_commit(&k_face);
}

/* One axis after another, so that the edges of the ghost layer arrive too. */
static void exchange(int ni, int nj, int nk, float p[ni][nj][nk]) {
  MPI_Request requests[4];
  MPI_Status statuses[4];
  MPI_Irecv(&p[0][0][0], 1, k_face, below[2], 0, grid, &requests[0]);
  MPI_Irecv(&p[0][0][nk - 1], 1, k_face, above[2], 1, grid, &requests[1]);
  MPI_Isend(&p[0][0][nk - 2], 1, k_face, above[2], 0, grid, &requests[2]);
  MPI_Isend(&p[0][0][1], 1, k_face, below[2], 1, grid, &requests[3]);
  MPI_Waitall(4, requests, statuses);

  MPI_Irecv(&p[0][0][0], 1, j_face, below[1], 0, grid, &requests[0]);
  MPI_Irecv(&p[0][nj - 1][0], 1, j_face, above[1], 1, grid, &requests[1]);
  MPI_Isend(&p[0][nj - 2][0], 1, j_face, above[1], 0, grid, &requests[2]);
  MPI_Isend(&p[0][1][0], 1, j_face, below[1], 1, grid, &requests[3]);
  MPI_Waitall(4, requests, statuses);

  MPI_Irecv(p[0], nj * nk, MPI_FLOAT, below[0], 0, grid, &requests[0]);
  MPI_Irecv(p[ni - 1], nj * nk, MPI_FLOAT, above[0], 1, grid, &requests[1]);
  MPI_Isend(p[ni - 2], nj * nk, MPI_FLOAT, above[0], 0, grid, &requests[2]);
  MPI_Isend(p[1], nj * nk, MPI_FLOAT, below[0], 1, grid, &requests[3]);
  MPI_Waitall(4, requests, statuses);
}

static double solve(int ni, int nj, int nk, float p[ni][nj][nk], int sweeps) {
  float (*next)[nj][nk] = calloc(ni, sizeof *next), (*skew)[nj][nk] = calloc(ni, sizeof *skew);
  double residual = 0;
#pragma acc data copyin(p[0:ni][0:nj][0:nk]) create(next[0:ni][0:nj][0:nk], skew[0:ni][0:nj][0:nk])
  {
#pragma acc parallel loop collapse(3)
    for (int i = 0; i < ni; i++)
      for (int j = 0; j < nj; j++)
        for (int k = 0; k < nk; k++)
          skew[i][j][k] = 0.01F * (float)((i + j + k) % 3);

    for (int sweep = 0; sweep < sweeps; sweep++) {
      double own = 0;
#pragma acc parallel loop collapse(3) reduction(+ : own)
      for (int i = 1; i < ni - 1; i++)
        for (int j = 1; j < nj - 1; j++)
          for (int k = 1; k < nk - 1; k++) {
            float faces = p[i + 1][j][k] + p[i - 1][j][k] + p[i][j + 1][k] + p[i][j - 1][k] +
                          p[i][j][k + 1] + p[i][j][k - 1];
            float edges = p[i + 1][j + 1][k] - p[i + 1][j - 1][k] - p[i - 1][j + 1][k] +
                          p[i - 1][j - 1][k] + p[i][j + 1][k + 1] - p[i][j - 1][k + 1] -
                          p[i][j + 1][k - 1] + p[i][j - 1][k - 1] + p[i + 1][j][k + 1] -
                          p[i - 1][j][k + 1] - p[i + 1][j][k - 1] + p[i - 1][j][k - 1];
            float change = (faces + skew[i][j][k] * edges) / 6 - p[i][j][k];
            own += (double)change * change;
            next[i][j][k] = p[i][j][k] + omega * change;
          }
#pragma acc parallel loop collapse(3)
      for (int i = 1; i < ni - 1; i++)
        for (int j = 1; j < nj - 1; j++)
          for (int k = 1; k < nk - 1; k++)
            p[i][j][k] = next[i][j][k];

#pragma acc update self(p[0:ni][0:nj][0:nk])
      exchange(ni, nj, nk, p);
#pragma acc update device(p[0:ni][0:nj][0:nk])
      MPI_Allreduce(&own, &residual, 1, MPI_DOUBLE, MPI_SUM, grid);
    }
  }
  free(next);
  free(skew);
  return residual;
}

/* Returns 0 unless the word is a number from 1 to `most`. */
static int number_in(const char *word, int most) {
  char *end;
  long number = strtol(word, &end, 10);
  return *end || number < 1 || number > most ? 0 : (int)number;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int side = argc > 1 ? number_in(argv[1], MOST_SIDE) : 128;
  int sweeps = argc > 2 ? number_in(argv[2], INT_MAX) : 200;
  if (side < 1 || sweeps < 1) {
    fprintf(stderr, "usage: himeno [SIDE [SWEEPS]], with a side of 1 to %d\n", MOST_SIDE);
    MPI_Finalize();
    return EXIT_FAILURE;
  }
  int ni = side + 2, nj = side + 2, nk = side + 2, place, rank;
  int blocks = join_grid(&place);
  make_faces(ni, nj, nk);

  float (*p)[nj][nk] = malloc(ni * sizeof *p);
  for (int i = 0; i < ni; i++) {
    float x = (float)(place * side + i) / (float)(blocks * side + 1);
    for (int j = 0; j < nj; j++)
      for (int k = 0; k < nk; k++)
        p[i][j][k] = x * x;
  }
  double residual = solve(ni, nj, nk, p, sweeps);

  MPI_Comm_rank(grid, &rank);
  if (rank == 0)
    printf("residual %.9e\n", residual);
  free(p);
  MPI_Type_free(&j_face);
  MPI_Type_free(&k_face);
  MPI_Finalize();
}
