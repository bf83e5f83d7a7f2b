/* What the benchmarks share: arguments, a clock, and the line that bench/run reads. Include it
 * first, because it asks for POSIX's declarations. */
#ifndef BENCH_H
#define BENCH_H

#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

struct problem {
  const char *name;
  int size, steps;
};

/* Part of a matrix, without `end`. An array that goes with it starts at row `first`. */
struct rows {
  int first, end;
};

enum { SMALLEST_SIZE = 8, LARGEST_ARGUMENT = 1 << 30 };

static inline int whole_number(const char *text, int least) {
  char *end;
  long value = strtol(text, &end, 10);
  if (*end || value < least || value > LARGEST_ARGUMENT) {
    fprintf(stderr, "'%s' is not a number from %d to %d; the arguments are [SIZE [STEPS]]\n", text,
            least, LARGEST_ARGUMENT);
    exit(2);
  }
  return (int)value;
}

static inline struct problem read_problem(int argc, char **argv, struct problem problem) {
  if (argc > 1)
    problem.size = whole_number(argv[1], SMALLEST_SIZE);
  if (argc > 2)
    problem.steps = whole_number(argv[2], 1);
  return problem;
}

/* The doubles are zero, and the caller frees them. */
static inline void *allocate(size_t rows, size_t columns) {
  void *memory = calloc(rows * columns, sizeof(double));
  if (!memory) {
    fprintf(stderr, "no memory for %zu by %zu doubles\n", rows, columns);
    exit(2);
  }
  return memory;
}

static inline void fill(double *values, size_t count, double value) {
  for (size_t i = 0; i < count; i++)
    values[i] = value;
}

/* Launches are asynchronous, so a timing must wait for them. */
static inline void wait_for_devices(void) {
#pragma acc wait
}

static inline double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

/* For values of about 1. A NaN is wrong. */
static inline int is_wrong(double value, double expected) {
  return !(fabs(value - expected) <= 1e-9);
}

/* `work` is what one step does, in the unit's numerator. Returns the exit status. */
static inline int report(struct problem problem, long wrong, double seconds, double work,
                         const char *unit) {
  if (wrong) {
    fprintf(stderr, "%s: %ld values are wrong\n", problem.name, wrong);
    return 1;
  }
  printf("{\"name\": \"%s\", \"size\": %d, \"steps\": %d, \"seconds\": %.9f, \"rate\": %.6g, "
         "\"unit\": \"%s\"}\n",
         problem.name, problem.size, problem.steps, seconds, work * problem.steps / seconds, unit);
  return 0;
}

#endif
