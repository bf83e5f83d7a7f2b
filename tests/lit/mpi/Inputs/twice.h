/* Runs each case on host arrays, and then on their device copies, and compares all of both. The
 * library itself is thus the reference, down to the bytes that a call must leave alone. */
#include <mpi.h>
#include <openacc.h>
#include <stdio.h>
#include <string.h>

enum { N = 96, MOST_RANKS = 4 };
#define WORLD MPI_COMM_WORLD

static int rank, size, next, previous, failures;
/* Every other int; and five ints out of order, with gaps. */
static MPI_Datatype strided, shuffled;

typedef void exercise(int *a, int *b);

static void fill(int *a, int *b) {
  for (int i = 0; i < N; i++) {
    a[i] = 1000 * rank + i;
    b[i] = -1000 * rank - i - 1;
  }
}

static void twice(const char *name, exercise *run) {
  int a[N], b[N], expected_a[N], expected_b[N];
  fill(expected_a, expected_b);
  run(expected_a, expected_b);
  fill(a, b);
#pragma acc data copy(a, b)
  {
    memset(a, 0, sizeof a);
    memset(b, 0, sizeof b);
#pragma acc host_data use_device(a, b)
    run(a, b);
  }
  if (memcmp(a, expected_a, sizeof a) || memcmp(b, expected_b, sizeof b)) {
    printf("%s differs on rank %d\n", name, rank);
    failures++;
  }
}
#define TWICE(run) twice(#run, run)

static void begin(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  next = (rank + 1) % size;
  previous = (rank + size - 1) % size;
  MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &strided);
  MPI_Type_indexed(3, (int[]){2, 1, 2}, (int[]){5, 0, 2}, MPI_INT, &shuffled);
  MPI_Type_commit(&strided);
  MPI_Type_commit(&shuffled);
}

static int end(void) {
  MPI_Type_free(&strided);
  MPI_Type_free(&shuffled);
  MPI_Finalize();
  return failures != 0;
}
