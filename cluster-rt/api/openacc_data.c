/* The routines of openacc.h that do what a data directive does. */
#include "api/process.h"

#include <openacc.h>

static void run(const struct acc_site *site, struct acc_clause clause, int64_t flags, int queue) {
  struct acc_directive directive = {*site, flags | ACC_ASYNC, 1, &clause, queue};
  if (clause.kind == ACC_UPDATE_SELF || clause.kind == ACC_UPDATE_DEVICE)
    acccluster_v1_update(&directive);
  else if (clause.kind == ACC_COPYIN || clause.kind == ACC_CREATE || clause.kind == ACC_ATTACH)
    acccluster_v1_enter_data(&directive);
  else
    acccluster_v1_exit_data(&directive);
}

static void on_data(const struct acc_site *site, enum acc_clause_kind kind, int64_t flags,
                    void *data, size_t bytes, int queue) {
  char name[64];
  snprintf(name, sizeof name, "%zu bytes at %p", bytes, data);
  run(site,
      (struct acc_clause){.kind = kind,
                          .name = name,
                          .base = data,
                          .element_bytes = range_bytes(process_range(site, data, bytes))},
      flags, queue);
}

static void *enter(const struct acc_site *site, enum acc_clause_kind kind, void *data,
                   size_t bytes) {
  on_data(site, kind, 0, data, bytes, acc_async_sync);
  return acc_deviceptr(data);
}

void *acc_copyin(void *data_arg, size_t bytes) { return enter(HERE, ACC_COPYIN, data_arg, bytes); }
void *acc_pcopyin(void *data_arg, size_t bytes) { return enter(HERE, ACC_COPYIN, data_arg, bytes); }
void *acc_present_or_copyin(void *data_arg, size_t bytes) {
  return enter(HERE, ACC_COPYIN, data_arg, bytes);
}
void *acc_create(void *data_arg, size_t bytes) { return enter(HERE, ACC_CREATE, data_arg, bytes); }
void *acc_pcreate(void *data_arg, size_t bytes) { return enter(HERE, ACC_CREATE, data_arg, bytes); }
void *acc_present_or_create(void *data_arg, size_t bytes) {
  return enter(HERE, ACC_CREATE, data_arg, bytes);
}

void acc_copyin_async(void *data_arg, size_t bytes, int async_arg) {
  on_data(HERE, ACC_COPYIN, 0, data_arg, bytes, async_arg);
}

void acc_create_async(void *data_arg, size_t bytes, int async_arg) {
  on_data(HERE, ACC_CREATE, 0, data_arg, bytes, async_arg);
}

void acc_copyout(void *data_arg, size_t bytes) {
  on_data(HERE, ACC_COPYOUT, 0, data_arg, bytes, acc_async_sync);
}

void acc_copyout_async(void *data_arg, size_t bytes, int async_arg) {
  on_data(HERE, ACC_COPYOUT, 0, data_arg, bytes, async_arg);
}

void acc_copyout_finalize(void *data_arg, size_t bytes) {
  on_data(HERE, ACC_COPYOUT, ACC_FINALIZE, data_arg, bytes, acc_async_sync);
}

void acc_copyout_finalize_async(void *data_arg, size_t bytes, int async_arg) {
  on_data(HERE, ACC_COPYOUT, ACC_FINALIZE, data_arg, bytes, async_arg);
}

void acc_delete(void *data_arg, size_t bytes) {
  on_data(HERE, ACC_DELETE, 0, data_arg, bytes, acc_async_sync);
}

void acc_delete_async(void *data_arg, size_t bytes, int async_arg) {
  on_data(HERE, ACC_DELETE, 0, data_arg, bytes, async_arg);
}

void acc_delete_finalize(void *data_arg, size_t bytes) {
  on_data(HERE, ACC_DELETE, ACC_FINALIZE, data_arg, bytes, acc_async_sync);
}

void acc_delete_finalize_async(void *data_arg, size_t bytes, int async_arg) {
  on_data(HERE, ACC_DELETE, ACC_FINALIZE, data_arg, bytes, async_arg);
}

void acc_update_device(void *data_arg, size_t bytes) {
  on_data(HERE, ACC_UPDATE_DEVICE, 0, data_arg, bytes, acc_async_sync);
}

void acc_update_device_async(void *data_arg, size_t bytes, int async_arg) {
  on_data(HERE, ACC_UPDATE_DEVICE, 0, data_arg, bytes, async_arg);
}

void acc_update_self(void *data_arg, size_t bytes) {
  on_data(HERE, ACC_UPDATE_SELF, 0, data_arg, bytes, acc_async_sync);
}

void acc_update_self_async(void *data_arg, size_t bytes, int async_arg) {
  on_data(HERE, ACC_UPDATE_SELF, 0, data_arg, bytes, async_arg);
}

static void on_pointer(const struct acc_site *site, enum acc_clause_kind kind, int64_t flags,
                       void **pointer, int queue) {
  run(site, (struct acc_clause){.kind = kind, .name = "the pointer", .pointer = pointer}, flags,
      queue);
}

void acc_attach(void **ptr_addr) { on_pointer(HERE, ACC_ATTACH, 0, ptr_addr, acc_async_sync); }

void acc_attach_async(void **ptr_addr, int async_arg) {
  on_pointer(HERE, ACC_ATTACH, 0, ptr_addr, async_arg);
}

void acc_detach(void **ptr_addr) { on_pointer(HERE, ACC_DETACH, 0, ptr_addr, acc_async_sync); }

void acc_detach_async(void **ptr_addr, int async_arg) {
  on_pointer(HERE, ACC_DETACH, 0, ptr_addr, async_arg);
}

void acc_detach_finalize(void **ptr_addr) {
  on_pointer(HERE, ACC_DETACH, ACC_FINALIZE, ptr_addr, acc_async_sync);
}

void acc_detach_finalize_async(void **ptr_addr, int async_arg) {
  on_pointer(HERE, ACC_DETACH, ACC_FINALIZE, ptr_addr, async_arg);
}

int acc_is_present(void *data_arg, size_t bytes) {
  struct range host = process_range(HERE, data_arg, bytes ? bytes : 1);
  struct work work = process_begin(HERE, ACC_NO_QUEUE);
  const struct table *table = &work.runtime->table;
  bool is_present =
      !work.on_device || (table_covers(table, host) && mapping_is_on_host(table_find(table, host)));
  process_end(work);
  return is_present;
}
