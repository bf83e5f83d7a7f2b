/* The entry points of acccluster/abi.h. They only forward. */
#include "api/process.h"
#include "data/directives.h"
#include "data/launch.h"
#include "data/transfer.h"

int64_t acccluster_v1_offload(const struct acc_site *site, int64_t wanted) {
  bool offloads = !runtime_is_on_host(process_enter(site)) && wanted;
  process_leave();
  return offloads;
}

void acccluster_v1_runs_on_host(const struct acc_site *site, int64_t iterations) {
  struct runtime *runtime = process_enter(site);
  struct kernel_record *record =
      kernel_record_on_host(&runtime->kernels, site, runtime->link.rank_count);
  record->launches++;
  record->iterations[0] += iterations > 0 ? iterations : 0;
  process_leave();
}

static bool applies(const struct runtime *runtime, const struct acc_directive *directive) {
  return !(directive->flags & ACC_SKIP) && !runtime_is_on_host(runtime);
}

void acccluster_v1_data_begin(const struct acc_directive *directive) {
  struct runtime *runtime = process_enter(&directive->site);
  if (applies(runtime, directive))
    directive_enter(runtime, directive, STRUCTURED);
  process_leave();
}

void acccluster_v1_data_end(const struct acc_directive *directive) {
  struct runtime *runtime = process_enter(&directive->site);
  if (applies(runtime, directive))
    directive_exit(runtime, directive, STRUCTURED);
  process_leave();
}

void acccluster_v1_enter_data(const struct acc_directive *directive) {
  struct runtime *runtime = process_enter(&directive->site);
  if (applies(runtime, directive))
    directive_enter(runtime, directive, DYNAMIC);
  process_leave();
}

void acccluster_v1_exit_data(const struct acc_directive *directive) {
  struct runtime *runtime = process_enter(&directive->site);
  if (applies(runtime, directive))
    directive_exit(runtime, directive, DYNAMIC);
  process_leave();
}

void acccluster_v1_update(const struct acc_directive *directive) {
  struct runtime *runtime = process_enter(&directive->site);
  if (applies(runtime, directive))
    directive_update(runtime, directive);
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
