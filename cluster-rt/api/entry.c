/* The entry points of acccluster/abi.h. They only forward. */
#include "api/process.h"
#include "data/directives.h"
#include "data/launch.h"
#include "data/transfer.h"

void acccluster_v1_data_begin(const struct acc_directive *directive) {
  directive_enter(process_enter(&directive->site), directive, STRUCTURED);
  process_leave();
}

void acccluster_v1_data_end(const struct acc_directive *directive) {
  directive_exit(process_enter(&directive->site), directive, STRUCTURED);
  process_leave();
}

void acccluster_v1_enter_data(const struct acc_directive *directive) {
  directive_enter(process_enter(&directive->site), directive, DYNAMIC);
  process_leave();
}

void acccluster_v1_exit_data(const struct acc_directive *directive) {
  directive_exit(process_enter(&directive->site), directive, DYNAMIC);
  process_leave();
}

void acccluster_v1_update(const struct acc_directive *directive) {
  directive_update(process_enter(&directive->site), directive);
  process_leave();
}

uint64_t acccluster_v1_device_value(const struct acc_site *site, const void *host, int64_t bytes) {
  uint64_t value = scalar_load(process_enter(site), site, NULL, host, bytes);
  process_leave();
  return value;
}

void acccluster_v1_launch(const struct acc_kernel *kernel, const struct acc_bounds *bounds,
                          const struct acc_array_argument *arrays, const uint64_t *scalars,
                          void *const *results) {
  if (launch_kernel(process_enter(&kernel->site), kernel, bounds, arrays, scalars, results))
    process_note_build();
  process_leave();
}
