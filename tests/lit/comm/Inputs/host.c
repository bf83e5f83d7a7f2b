/* For each NAME on its command line, calls the exchange in NAME.so on the buffers in the file
 * NAME.RANK, and writes them back. The file has SPACE bytes for each buffer. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { BUFFERS = 6, SPACE = 1 << 18 };

static void require(int condition, const char *path) {
  if (!condition) {
    fprintf(stderr, "cannot use %s\n", path);
    abort();
  }
}

static void run(const char *name, int rank) {
  static _Alignas(double) char memory[BUFFERS][SPACE];
  char path[100], *buffers[BUFFERS];
  for (int i = 0; i < BUFFERS; i++)
    buffers[i] = memory[i];
  snprintf(path, sizeof path, "./%s.so", name);
  void *library = dlopen(path, RTLD_NOW);
  require(library != NULL, path);
  void (*exchange)(MPI_Comm, char *const[]) = dlsym(library, "exchange");

  snprintf(path, sizeof path, "%s.%d", name, rank);
  FILE *file = fopen(path, "r+b");
  require(file && fread(memory, sizeof memory, 1, file) == 1, path);
  exchange(MPI_COMM_WORLD, buffers);
  require(fseek(file, 0, SEEK_SET) == 0 && fwrite(memory, sizeof memory, 1, file) == 1, path);
  fclose(file);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 1; i < argc; i++)
    run(argv[i], rank);
  MPI_Finalize();
}
