/* It has no directive, so any compiler will do. GCC's header has another value for this type. */
#include <openacc.h>

int main(void) { return acc_get_num_devices(acc_device_not_host) < 1 || acc_device_not_host != 3; }
