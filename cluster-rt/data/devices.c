#include "data/devices.h"

#include "data/mapping.h"
#include "data/queues.h"
#include "data/regions.h"

#include <inttypes.h>

static void describe(struct runtime *runtime, enum device_type type, struct device_report *report) {
  command_begin(&runtime->command, COMMAND_DESCRIBE, 0, sizeof *report);
  command_put(&runtime->command, type);
  command_put(&runtime->command, runtime->settings.device_number);
  command_put(&runtime->command, runtime->membership.turn);
  runtime_send(runtime, 0, NULL, report);
  runtime_settle(runtime);
  runtime->has_drivers = true;
}

const struct device_report *devices_describe(struct runtime *runtime) {
  if (!runtime->opened)
    describe(runtime, runtime->settings.device_type, &runtime->candidate);
  return runtime->opened ? &runtime->ranks[0].device : &runtime->candidate;
}

int64_t devices_bytes(struct runtime *runtime, const struct acc_site *site) {
  runtime_open(runtime, site);
  int64_t bytes = 0;
  for (int rank = 0; rank < runtime->planner.rank_count; rank++)
    bytes += runtime->ranks[rank].device.memory_bytes;
  return bytes;
}

int64_t devices_free_bytes(struct runtime *runtime, const struct acc_site *site) {
  int64_t bytes = devices_bytes(runtime, site) - runtime->blocks.bytes;
  return bytes > 0 ? bytes : 0;
}

/* A program names the kind of device that its author had. The user's ACC_DEVICE_TYPE outranks it.
 */
void devices_select(struct runtime *runtime, enum device_type type) {
  runtime->on_host = type == DEVICE_HOST || (type == DEVICE_DEFAULT && runtime->starts_on_host);
  if (runtime->on_host) {
    queues_wait(runtime, ACC_NO_QUEUE);
  } else if (!runtime->opened && type > DEVICE_NOT_HOST &&
             runtime->settings.device_type <= DEVICE_NOT_HOST) {
    describe(runtime, type, &runtime->candidate);
    if (*runtime->candidate.name)
      runtime->settings.device_type = type;
  }
}

void devices_check_number(struct runtime *runtime, const struct acc_site *site, int64_t number) {
  if (number <= 0 || runtime->membership.is_member)
    return;
  report_error(site,
               "there is no device %" PRId64 ": all ranks together are device 0; use that, and "
               "choose among a machine's devices with ACC_DEVICE_NUM",
               number);
  runtime_abort(runtime);
}

/* The devices stay open, with their kernels built, for a later use. */
static void shut_down(struct runtime *runtime) {
  queues_drain(runtime);
  struct table *table = &runtime->table;
  while (table->count) {
    struct mapping *mapping = table_at(table, table->count - 1);
    if (mapping->kind == MAPPING_HANDLE)
      mapping = table_find(table, bytes_at(mapping->twin, 1));
    mapping_destroy(runtime, mapping);
  }
  regions_reset(runtime);
}

void devices_control(struct runtime *runtime, const struct acc_site *site, enum acc_control control,
                     const enum device_type *type, int64_t number) {
  devices_check_number(runtime, site, number);
  if (control == ACC_SHUTDOWN) {
    if (type ? *type != DEVICE_HOST : !runtime->on_host)
      shut_down(runtime);
    return;
  }
  if (number >= 0 && runtime->membership.is_member && !(type && *type == DEVICE_HOST))
    runtime->membership.turn = number;
  if (type)
    devices_select(runtime, *type);
  if (control == ACC_INIT && !runtime->on_host) {
    runtime_open(runtime, site);
    regions_apply_declarations(runtime);
  }
}
