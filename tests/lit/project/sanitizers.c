// The runtime's read past an array is reported, and fails the test though every command succeeds.
// REQUIRES: sanitizers
// XFAIL: *
// RUN: acc-cc %s -o %t || true
// RUN: sh -c '"$0"; true' %t || true
#include <openacc.h>
#include <stdlib.h>

int main(void) {
  char *small = calloc(8, 1);
  acc_memcpy_to_device(acc_malloc(64), small, 64);
  free(small);
}
