/* The phases of a program on a shared device, for bench/serve.
 *
 *   served MEGABYTES DEPTH ROUNDS [HOST_MICROSECONDS]
 *
 * A round is a kernel of DEPTH multiply-adds an element, which the host waits for, and then that
 * long on the host. After its untimed start it prints a line, and waits for one on standard input.
 */
#include "bench.h"

enum { POINTS = 1 << 18 };

static void iterate(double *x, int depth) {
#pragma acc parallel loop present(x[0 : POINTS])
  for (int i = 0; i < POINTS; i++) {
    double value = x[i];
    for (int k = 0; k < depth; k++)
      value = value * 1.0000001 + 1e-9;
    x[i] = value;
  }
  wait_for_devices();
}

static void add_one(double *a, long n) {
#pragma acc parallel loop present(a[0 : n])
  for (long i = 0; i < n; i++)
    a[i]++;
  wait_for_devices();
}

/* It sleeps, as the host's work takes none of the device's cores on a client's own machine. */
static double time_rounds(double *x, int depth, int rounds, int host_microseconds) {
  double start = now();
  for (int round = 0; round < rounds; round++) {
    iterate(x, depth);
    if (host_microseconds)
      nanosleep(
          &(struct timespec){host_microseconds / 1000000, host_microseconds % 1000000 * 1000L},
          NULL);
  }
  return now() - start;
}

static long count_wrong(const double *a, long n, const double *x, long iterations) {
  double expected = 0;
  for (long k = 0; k < iterations; k++)
    expected = expected * 1.0000001 + 1e-9;
  long wrong = 0;
  for (long i = 0; i < n; i++)
    wrong += a[i] != 3;
  for (int i = 0; i < POINTS; i++)
    wrong += is_wrong(x[i] / expected, 1);
  return wrong;
}

int main(int argc, char **argv) {
  enum { WARM_ROUNDS = 8 };
  if (argc < 4) {
    fputs("usage: served MEGABYTES DEPTH ROUNDS [HOST_MICROSECONDS]\n", stderr);
    return 2;
  }
  long n = whole_number(argv[1], 1) * 125000L;
  int depth = whole_number(argv[2], 1), rounds = whole_number(argv[3], 1);
  int host_microseconds = argc > 4 ? whole_number(argv[4], 0) : 0;
  double *a = allocate(n, 1), *x = allocate(POINTS, 1);
  fill(a, n, 2);
  double start = now();
#pragma acc enter data copyin(x[0 : POINTS]) create(a[0 : n])
  add_one(a, n);
  time_rounds(x, depth, WARM_ROUNDS, 0);
  printf("{\"start\": %.6f}\n", now() - start);
  fflush(stdout);
  getchar();

  double kernels = time_rounds(x, depth, rounds, host_microseconds), before_upload = now();
#pragma acc update device(a[0 : n])
  wait_for_devices();
  double upload = now() - before_upload;
  add_one(a, n);
  double before_download = now();
#pragma acc update self(a[0 : n])
  double download = now() - before_download;
#pragma acc exit data copyout(x[0 : POINTS]) delete (a[0 : n])

  long wrong = count_wrong(a, n, x, (long)depth * (WARM_ROUNDS + rounds));
  if (wrong)
    fprintf(stderr, "served: %ld values are wrong\n", wrong);
  else
    printf("{\"kernels\": %.6f, \"upload\": %.6f, \"download\": %.6f}\n", kernels, upload,
           download);
  free(a);
  free(x);
  return wrong != 0;
}
