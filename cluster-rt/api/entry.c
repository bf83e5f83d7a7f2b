/* The entry points of acccluster/abi.h. They only forward. */
#include "api/process.h"
#include "data/devices.h"
#include "data/directives.h"
#include "data/handles.h"
#include "data/launch.h"
#include "data/observer.h"
#include "data/queues.h"
#include "data/regions.h"
#include "data/transfer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

int64_t acccluster_v1_offload(const struct acc_site *site, int64_t wanted) {
  struct runtime *runtime = process_enter(site);
  bool offloads = wanted && !runtime->on_host;
  /* The host runs the region at once, even if it is on a queue, so that queue must be empty. */
  if (!offloads)
    queues_wait(runtime, ACC_NO_QUEUE);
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

void acccluster_v1_wait(const struct acc_site *site, int64_t count, const int64_t *queues,
                        int64_t queue) {
  struct runtime *runtime = process_enter(site);
  process_charge(site);
  process_count_as(CALL_WAIT);
  queue = queue_resolve(runtime, site, queue);
  if (count < 0)
    queues_wait(runtime, queue);
  for (int64_t i = 0; i < count; i++)
    queue_wait(runtime, queue_resolve(runtime, site, queues[i]), queue);
  process_leave();
}

void acccluster_v1_set_default_queue(const struct acc_site *site, int64_t queue) {
  struct runtime *runtime = process_enter(site);
  runtime->queues.default_queue = queue_resolve(runtime, site, queue);
  process_leave();
}

static enum device_type type_named(struct runtime *runtime, const struct acc_site *site,
                                   const char *name) {
  int64_t type = settings_device_type(name);
  if (type < 0) {
    report_error(site,
                 "'%s' is not a device type; use default, host, not_host, gpu, nvidia, radeon, cpu "
                 "or multicore",
                 name);
    runtime_abort(runtime);
  }
  return type;
}

void acccluster_v1_control(const struct acc_site *site, int64_t control, const char *type,
                           const int64_t *number) {
  struct runtime *runtime = process_enter(site);
  bool is_named = type && strcmp(type, "*") != 0;
  enum device_type named = is_named ? type_named(runtime, site, type) : DEVICE_DEFAULT;
  devices_control(runtime, site, control, is_named ? &named : NULL, number ? *number : -1);
  process_leave();
}

static struct work begin(const struct acc_directive *directive) {
  return process_begin(&directive->site,
                       directive->flags & ACC_ASYNC ? directive->queue : ACC_NO_QUEUE);
}

static void run(const struct acc_directive *directive, enum deed deed,
                void (*action)(struct runtime *, const struct acc_directive *)) {
  if (directive->flags & ACC_SKIP)
    return;
  struct work work = begin(directive);
  if (action == region_end)
    process_count_as(CALL_ATTENDANT);
  observe_directive(directive, deed);
  /* A region that began on the devices ends there, whatever is current by then. */
  if (work.on_device || action == region_end)
    action(work.runtime, directive);
  process_end(work);
}

static void enter_data(struct runtime *runtime, const struct acc_directive *directive) {
  directive_enter(runtime, directive, DYNAMIC);
}

static void exit_data(struct runtime *runtime, const struct acc_directive *directive) {
  regions_hold_rows(runtime);
  directive_exit_data(runtime, directive);
}

void acccluster_v1_data_begin(const struct acc_directive *directive) {
  run(directive, DEED_BEGIN, region_begin);
}
void acccluster_v1_data_end(const struct acc_directive *directive) {
  run(directive, DEED_END, region_end);
}
void acccluster_v1_enter_data(const struct acc_directive *directive) {
  run(directive, DEED_ENTER, enter_data);
}
void acccluster_v1_exit_data(const struct acc_directive *directive) {
  run(directive, DEED_EXIT, exit_data);
}
void acccluster_v1_update(const struct acc_directive *directive) {
  run(directive, DEED_UPDATE, directive_update);
}

void acccluster_v1_declare(const struct acc_directive *directive) {
  regions_declare(process_enter(&directive->site), directive);
  process_leave();
}

void *acccluster_v1_use_device(const struct acc_site *site, const char *name, void *host,
                               int64_t flags) {
  if (!host || (flags & ACC_SKIP))
    return host;
  struct work work = process_begin(site, ACC_NO_QUEUE);
  const struct table *table = &work.runtime->table;
  int64_t device = work.on_device ? handle_for(work.runtime, site, address_of(host)) : 0;
  /* It may be a device pointer already, or that of a subarray with no length. */
  if (!device && work.on_device && !(flags & ACC_IF_PRESENT) &&
      !table_find(table, bytes_at(address_of(host), 1)) &&
      !table_find_vacancy(table, address_of(host))) {
    report_error(
        site, "'%s' is not on the device; put it in an enclosing data region, or add 'if_present'",
        name);
    runtime_abort(work.runtime);
  }
  process_end(work);
  return device ? pointer_to(device) : host;
}

void *acccluster_v1_temporary(const struct acc_site *site, int64_t bytes, const void *initial) {
  struct runtime *runtime = process_enter(site);
  void *memory = bytes < 0 ? NULL : malloc(bytes ? bytes : 1);
  if (!memory) {
    report_error(site, "a private array cannot have %" PRId64 " bytes; check its subarray's length",
                 bytes);
    runtime_abort(runtime);
  }
  if (initial && runtime_will_write(runtime, bytes_at(address_of(initial), bytes)))
    runtime_settle(runtime);
  if (initial)
    observe_copy(0, address_of(initial), bytes);
  process_leave();
  return initial ? memcpy(memory, initial, bytes) : memory;
}

/* Queued work may still use it. */
void acccluster_v1_free_temporary(void *const *temporary) {
  process_enter(&(struct acc_site){"acccluster", 0})->link.then(free, *temporary);
  process_leave();
}

uint64_t acccluster_v1_device_value(const struct acc_site *site, const void *host, int64_t bytes) {
  struct work work = process_begin(site, ACC_NO_QUEUE);
  process_count_as(CALL_ATTENDANT);
  uint64_t value = 0;
  if (work.on_device)
    value = transfer_value(work.runtime, site, address_of(host), bytes);
  else
    memcpy(&value, host, bytes);
  process_end(work);
  return value;
}

void acccluster_v1_launch_async(const struct acc_kernel *kernel, const struct acc_bounds *bounds,
                                const struct acc_array_argument *arrays, const uint64_t *scalars,
                                void *const *results, int64_t queue) {
  struct work work = process_begin(&kernel->site, queue);
  process_count_as(CALL_LAUNCH);
  struct arguments arguments = {arrays, scalars, results, NULL, NULL};
  observe_launch(kernel, &arguments);
  if (launch_kernel(work.runtime, kernel, bounds, &arguments))
    process_note_build();
  process_end(work);
}

void acccluster_v1_launch(const struct acc_kernel *kernel, const struct acc_bounds *bounds,
                          const struct acc_array_argument *arrays, const uint64_t *scalars,
                          void *const *results) {
  acccluster_v1_launch_async(kernel, bounds, arrays, scalars, results, ACC_NO_QUEUE);
}
