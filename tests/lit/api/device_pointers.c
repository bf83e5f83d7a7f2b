// Device pointers take arithmetic, serve as kernel arguments, and can be stored on the device.
// RUN: acc-cc -O2 %s -o %t
// RUN: %t
// RUN: env ACCCLUSTER_SPLIT=always %mpiexec -n 3 %t
#include <assert.h>
#include <openacc.h>
#include <stdint.h>

enum { N = 1000, HALF = N / 2 * sizeof(long) };
static long host[N], lent[N / 2];

static void add(long *device, int count, long value) {
#pragma acc parallel loop deviceptr(device)
  for (int i = 0; i < count; i++)
    device[i] += value + i;
}

static void through_stored_pointers(long *first, long *second) {
  long *both[] = {first, second}, **stored = acc_malloc(sizeof both);
  acc_memcpy_to_device(stored, both, sizeof both);
#pragma acc parallel loop deviceptr(stored)
  for (int i = 0; i < 2; i++)
    stored[i][1] = -1 - i;
  acc_free(stored);
}

int main(void) {
  size_t before = acc_get_property(0, acc_device_default, acc_property_free_memory);
  long *block = acc_malloc(sizeof host), *twin = acc_copyin(host, sizeof host);
  assert(acc_get_property(0, acc_device_default, acc_property_free_memory) == before - 4 * HALF);
  assert(acc_deviceptr(host + 7) == twin + 7 && acc_hostptr(twin + 9) == host + 9);
  assert(!acc_deviceptr(lent) && !acc_hostptr(block) && !acc_malloc(SIZE_MAX / 4));

#pragma acc host_data use_device(host)
  add(host, N, 100);
  acc_memcpy_device(block, twin, sizeof host);
  acc_map_data(lent, block + N / 2, HALF);
  assert(acc_deviceptr(lent) == block + N / 2 && acc_hostptr(block + N - 1) == lent + N / 2 - 1);
  add(block + N / 2, N / 2, 1);
  through_stored_pointers(block + N / 2, twin);

  acc_update_self(lent, HALF);
  assert(lent[0] == 601 && lent[1] == -1 && lent[2] == 605);
  acc_unmap_data(lent);
  acc_memcpy_from_device(lent, block + 3, sizeof *lent);
  assert(lent[0] == 103 && !acc_is_present(lent, 1));
  acc_copyout(host, sizeof host);
  assert(host[1] == -2 && host[N - 1] == 100 + N - 1);
  acc_free(block);
  assert(acc_get_property(0, acc_device_default, acc_property_free_memory) == before);
}
