/* It checks that it has the plugin, acccluster's header and not GCC's, and the runtime. */
#include <openacc.h>
#include <stdio.h>

#ifndef ACCCLUSTER_OPENACC_H
#error "this is another openacc.h"
#endif

enum { COUNT = 1000 };

int main(void) {
  static long squares[COUNT];
#pragma acc parallel loop copyout(squares)
  for (long i = 0; i < COUNT; i++)
    squares[i] = i * i + acc_on_device(acc_device_not_host);
  printf("last %ld\n", squares[COUNT - 1]);
  return acc_is_present(squares, sizeof squares);
}
