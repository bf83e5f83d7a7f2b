// Each misuse ends the job with one message.
// RUN: acc-cc -O2 %s -o %t
// DEFINE: %{check} = FileCheck --implicit-check-not=survived %s --check-prefix
// RUN: %exits error %t step | %{check}=STEP
// RUN: %exits error %t guarded | %{check}=GUARDED
// RUN: %exits error %t member | %{check}=MEMBER
// RUN: %exits error %t rows | %{check}=ROWS
// RUN: %exits error %t scratch | %{check}=SCRATCH
// RUN: %exits error %t assert | %{check}=ASSERT
// RUN: %exits error env ACCCLUSTER_SPLIT=always %mpiexec -n 3 %t assert | %{check}=ASSERT
// RUN: %exits error env ACCCLUSTER_PRINT_BUFFER=1K %t print | %{check}=PRINT
// RUN: %exits error %t use | %{check}=USE
// RUN: %exits error %t queue | %{check}=QUEUE
// RUN: %exits error %t number | %{check}=NUMBER
// RUN: %exits error %t free | %{check}=FREE
// RUN: %exits error %t copy | %{check}=COPY
#include <assert.h>
#include <openacc.h>
#include <stdio.h>
#include <string.h>

enum { N = 100 };
static int storage[N], flags[N];
static const char *wanted;

static int is(const char *name) { return strcmp(wanted, name) == 0; }

static void misuse_kernels(int *values, int step) {
  struct {
    int *values;
  } holder = {values};
  int *rows[2] = {values, values + 1};
  if (is("step")) {
    // STEP: errors.c:[[@LINE+1]]: error: the loop over 'i' never reaches its bound
#pragma acc parallel loop
    for (int i = 0; i < N; i += step)
      storage[i] = 0;
  } else if (is("guarded")) {
    // GUARDED: errors.c:[[@LINE+1]]: error: 'values' is not on the device; name it in a data
#pragma acc parallel loop
    for (int i = 0; i < 9 * N; i++)
      if (flags[i % N])
        values[i] = 0;
  } else if (is("member")) {
    // MEMBER: errors.c:[[@LINE+1]]: error: {{.*}}holder{{.*}} leads to nothing on the device
#pragma acc parallel loop copyin(holder)
    for (int i = 0; i < N; i++)
      holder.values[i * i % N] = 0;
  } else if (is("rows")) {
    // ROWS: errors.c:[[@LINE+1]]: error: what the pointers in 'rows' lead to is not on the device
#pragma acc parallel loop copyin(rows)
    for (int i = 0; i < 2; i++)
      rows[i][0] = 0;
  } else if (is("scratch")) {
    // SCRATCH: errors.c:[[@LINE+1]]: error: the size of the private array 'own' has no bound
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
      int own[((long)i << 40) + N];
      for (int j = 0; j <= flags[i]; j++)
        own[j] = j;
      storage[i] = own[storage[i]];
    }
  }
}

static void fail_in_kernels(void) {
  // The first launch would wait for its build, and so report at once.
  for (int limit = N; is("assert") && limit >= N - 1; limit--) {
#pragma acc parallel loop async(1)
    for (int i = 0; i < N; i++)
      // ASSERT: errors.c:[[@LINE+1]]: error: {{.*}}i < limit
      assert(i < limit);
  }
#pragma acc wait(1)
  if (is("print")) {
    // PRINT: errors.c:[[@LINE+1]]: error: {{.*}}set ACCCLUSTER_PRINT_BUFFER to 3K or more
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      printf("%d\n", i);
  }
}

static void misuse_routines(int *values) {
  if (is("use")) {
    // USE: errors.c:[[@LINE+1]]: error: 'values' is not on the device
#pragma acc host_data use_device(values)
    printf("%p\n", (void *)values);
  }
  // QUEUE: acc_wait: error: -7 is not a queue
  if (is("queue"))
    acc_wait(-7);
  // NUMBER: acc_set_device_num: error: there is no device 1
  if (is("number"))
    acc_set_device_num(1, acc_device_default);
  // FREE: acc_free: error: {{.*}} is not from acc_malloc
  if (is("free"))
    acc_free(acc_create(values, 4));
  // COPY: acc_memcpy_to_device: error: the 12 bytes at {{.*}} go 4 past the end
  if (is("copy"))
    acc_memcpy_to_device(acc_malloc(8), values, 12);
}

int main(int argc, char **argv) {
  wanted = argv[1];
  misuse_kernels(storage, argc - 2);
  fail_in_kernels();
  misuse_routines(storage);
  puts("survived");
}
