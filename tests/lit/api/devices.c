// All ranks are one device of any type but the host, which shares the program's memory.
// RUN: acc-cc -O2 %s -o %t
// RUN: env ACCCLUSTER_STATS=%t.json %t
// RUN: %stats %t.json 'kernels.length == 2' 'kernels[*].launches == 2'
// RUN: env ACCCLUSTER_SPLIT=always %mpiexec -n 3 %t
// RUN: env ACC_DEVICE_TYPE=host ACCCLUSTER_STATS=%t.json %t host
// RUN: %stats %t.json 'kernels[*].on == "host"' 'ranks[0].device == "none"'
// RUN: clang-22 -x c++ -fsyntax-only -Wall -Wextra -pedantic -Werror %build/include/openacc.h
// RUN: clang-22 -x c -std=c89 -fsyntax-only -Wall -pedantic -Werror %build/include/openacc.h
#include <assert.h>
#include <openacc.h>

static int declared = 3, data[8];
#pragma acc declare copyin(declared)

static int runs_on_device(void) {
  int answer = -1;
#pragma acc serial copyout(answer)
  answer = acc_on_device(acc_device_not_host) * declared;
  return answer;
}

int main(int argc, char **argv) {
  (void)argv;
  if (argc == 1)
    acc_set_device_type(acc_device_host);
  assert(acc_get_device_type() == acc_device_host && !runs_on_device());
  assert(acc_copyin(data, sizeof data) == data && acc_is_present(&argc, sizeof argc));
  if (argc > 1)
    return 0;

  assert(acc_get_num_devices(acc_device_nvidia) == 1 && !acc_get_num_devices(acc_device_none));
  acc_set_device_num(0, acc_device_nvidia);
  acc_device_t type = acc_get_device_type();
  assert(type != acc_device_host && type != acc_device_none && acc_get_device_num(type) == 0);
  assert(*acc_get_property_string(0, type, acc_property_name));
  assert(!acc_get_property_string(1, type, acc_property_name));
  assert(runs_on_device() == 3 && !acc_is_present(data, sizeof data));

#pragma acc data copy(data)
  {
    acc_deviceptr(data);
#pragma acc shutdown
    assert(!acc_is_present(data, sizeof data));
  }
  assert(runs_on_device() == 3);
#pragma acc set device_type(host)
  assert(!runs_on_device());
}
