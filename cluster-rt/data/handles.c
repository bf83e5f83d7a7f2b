#include "data/handles.h"

#include "data/devices.h"
#include "data/lookup.h"
#include "data/mapping.h"
#include "support/integers.h"
#include "support/reserved.h"

#include <inttypes.h>

static _Noreturn void fail(struct runtime *runtime, const struct acc_site *site, int64_t address,
                           const char *problem) {
  report_error(site, "%p %s", pointer_to(address), problem);
  runtime_abort(runtime);
}

/* Data may still be present at host addresses that the program has given back to the system. Such
 * addresses stay reserved, so that the next try gets others. */
static struct range free_addresses(struct runtime *runtime, const struct acc_site *site,
                                   int64_t misalignment, int64_t bytes) {
  for (;;) {
    struct range range = reserved_new(misalignment, bytes);
    if (range_is_empty(range)) {
      report_error(site,
                   "no host address space left for a device pointer to %" PRId64
                   " bytes; raise ulimit -v",
                   bytes);
      runtime_abort(runtime);
    }
    if (!table_find(&runtime->table, range))
      return range;
  }
}

static void make_twin(struct runtime *runtime, const struct acc_site *site,
                      struct mapping *mapping) {
  struct range range = free_addresses(runtime, site, modulo(mapping->host.start, WINDOW_ALIGNMENT),
                                      range_bytes(mapping->host));
  struct mapping *twin = mapping_create_in(runtime, &mapping->site, mapping->description, range,
                                           mapping->block, mapping->offset);
  twin->kind = MAPPING_HANDLE;
  twin->twin = mapping->host.start;
  twin->copied_in = mapping->copied_in;
  twin->base = range.start + (mapping->base - mapping->host.start);
  mapping->twin = range.start;
}

int64_t handle_for(struct runtime *runtime, const struct acc_site *site, int64_t host) {
  struct mapping *mapping = table_find(&runtime->table, bytes_at(host, 1));
  if (!mapping)
    mapping = lookup_mapping(&runtime->table, &(struct query){.pointer = host});
  if (!mapping || !mapping_is_on_host(mapping))
    return 0;
  if (!mapping->twin)
    make_twin(runtime, site, mapping);
  return mapping->twin + (host - mapping->host.start);
}

/* The host memory that acc_map_data has mapped to some of the addresses, or null. */
static const struct mapping *find_lent(const struct table *table, struct range device) {
  for (size_t i = 0; i < table->count; i++) {
    const struct mapping *mapping = table_at(table, i);
    if (mapping->kind == MAPPING_LENT &&
        range_overlaps(bytes_at(mapping->twin, range_bytes(mapping->host)), device))
      return mapping;
  }
  return NULL;
}

int64_t handle_host(const struct runtime *runtime, int64_t device) {
  const struct mapping *mapping = table_find(&runtime->table, bytes_at(device, 1));
  if (mapping && mapping->kind == MAPPING_HANDLE)
    return mapping->twin + (device - mapping->host.start);
  mapping = find_lent(&runtime->table, bytes_at(device, 1));
  return mapping ? mapping->host.start + (device - mapping->twin) : 0;
}

int64_t handle_allocate(struct runtime *runtime, const struct acc_site *site, int64_t bytes) {
  runtime_open(runtime, site);
  if (bytes <= 0 || bytes > devices_free_bytes(runtime, site) ||
      bytes / runtime->planner.rank_count > runtime->ranks[0].device.buffer_bytes)
    return 0;
  char description[64];
  snprintf(description, sizeof description, "a block of %" PRId64 " bytes", bytes);
  struct block *block = block_create(runtime, site, description,
                                     (struct deal){bytes, 0, ACC_NO_HINT, sizeof(int64_t), bytes});
  struct mapping *mapping = mapping_create_in(runtime, site, description,
                                              free_addresses(runtime, site, 0, bytes), block, 0);
  mapping->kind = MAPPING_ALLOCATED;
  block_release(runtime, block);
  return mapping->host.start;
}

void handle_free(struct runtime *runtime, const struct acc_site *site, int64_t device) {
  struct mapping *mapping = table_find(&runtime->table, bytes_at(device, 1));
  if (!mapping || mapping->kind != MAPPING_ALLOCATED || mapping->host.start != device)
    fail(runtime, site, device, "is not from acc_malloc, or has been freed already");
  if (mapping->block->references > 1 && find_lent(&runtime->table, mapping->host))
    fail(runtime, site, device, "is still mapped to host memory; call acc_unmap_data first");
  mapping_destroy(runtime, mapping);
}

const struct mapping *handle_require(struct runtime *runtime, const struct acc_site *site,
                                     struct range device) {
  const struct mapping *mapping = table_find(&runtime->table, bytes_at(device.start, 1));
  if (!mapping || mapping_is_on_host(mapping))
    fail(runtime, site, device.start,
         "is not a device pointer; get one from acc_malloc or acc_deviceptr");
  if (!range_covers(mapping->host, device)) {
    report_error(site, "the %" PRId64 " bytes at %p go %" PRId64 " past the end of %s; pass fewer",
                 range_bytes(device), pointer_to(device.start), device.end - mapping->host.end,
                 mapping->description);
    runtime_abort(runtime);
  }
  return mapping;
}

void handle_map(struct runtime *runtime, const struct acc_site *site, struct range host,
                int64_t device) {
  const struct mapping *owner = handle_require(runtime, site, bytes_at(device, range_bytes(host)));
  if (table_find(&runtime->table, host))
    fail(runtime, site, host.start, "is on the device already; remove it from there first");
  char description[64];
  snprintf(description, sizeof description, "'%" PRId64 " bytes at %p'", range_bytes(host),
           pointer_to(host.start));
  runtime->table.directives++;
  struct mapping *mapping = mapping_create_in(runtime, site, description, host, owner->block,
                                              mapping_offset(owner, device));
  mapping->kind = MAPPING_LENT;
  mapping->twin = device;
}

void handle_unmap(struct runtime *runtime, const struct acc_site *site, int64_t host) {
  struct mapping *mapping = table_find(&runtime->table, bytes_at(host, 1));
  if (!mapping || mapping->kind != MAPPING_LENT || mapping->host.start != host)
    fail(runtime, site, host, "was not mapped by acc_map_data; pass the address that it was given");
  if (mapping->structured)
    fail(runtime, site, host, "is in use by a data region; unmap it after that has ended");
  mapping_destroy(runtime, mapping);
}
