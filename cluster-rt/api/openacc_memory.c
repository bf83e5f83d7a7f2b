/* The routines of openacc.h that take or give device pointers. On the host, those are plain ones.
 */
#include "api/process.h"
#include "data/devices.h"
#include "data/handles.h"
#include "data/observer.h"
#include "data/transfer.h"
#include "support/memory.h"
#include "support/reserved.h"

#include <openacc.h>
#include <stdlib.h>
#include <string.h>

void *acc_malloc(size_t bytes) {
  if (!bytes || bytes > INT64_MAX)
    return NULL;
  struct work work = process_begin(HERE, ACC_NO_QUEUE);
  void *memory = work.on_device ? pointer_to(handle_allocate(work.runtime, HERE, (int64_t)bytes))
                                : malloc(bytes);
  process_end(work);
  return memory;
}

void acc_free(void *data_dev) {
  if (!data_dev)
    return;
  struct work work = process_begin(HERE, ACC_NO_QUEUE);
  if (work.on_device || reserved_may_hold(address_of(data_dev)))
    handle_free(work.runtime, HERE, address_of(data_dev));
  else
    free(data_dev);
  process_end(work);
}

static void require_pointer(struct work work, const struct acc_site *site, const void *host) {
  if (host && !reserved_may_hold(address_of(host)))
    return;
  report_error(site, "the host address is %s; check the order of the arguments",
               host ? "a device pointer" : "null");
  runtime_abort(work.runtime);
}

void acc_map_data(void *data_arg, void *data_dev, size_t bytes) {
  struct range host = process_range(HERE, data_arg, bytes);
  struct work work = process_begin(HERE, ACC_NO_QUEUE);
  if (work.on_device && bytes) {
    require_pointer(work, HERE, data_arg);
    handle_map(work.runtime, HERE, host, address_of(data_dev));
  }
  process_end(work);
}

void acc_unmap_data(void *data_arg) {
  struct work work = process_begin(HERE, ACC_NO_QUEUE);
  if (work.on_device)
    handle_unmap(work.runtime, HERE, address_of(data_arg));
  process_end(work);
}

void *acc_deviceptr(void *data_arg) {
  struct work work = process_begin(HERE, ACC_NO_QUEUE);
  if (work.on_device && data_arg)
    data_arg = pointer_to(handle_for(work.runtime, HERE, address_of(data_arg)));
  process_end(work);
  return data_arg;
}

void *acc_hostptr(void *data_dev) {
  struct work work = process_begin(HERE, ACC_NO_QUEUE);
  if (work.on_device)
    data_dev = pointer_to(handle_host(work.runtime, address_of(data_dev)));
  process_end(work);
  return data_dev;
}

static void copy(const struct acc_site *site, enum way way, void *device, void *host, size_t bytes,
                 int queue) {
  struct range range = process_range(site, device, bytes);
  struct work work = process_begin(site, queue);
  if (bytes && work.on_device) {
    require_pointer(work, site, host);
    handle_require(work.runtime, site, range);
    observe_copy(address_of(way == UPLOAD ? device : host),
                 address_of(way == UPLOAD ? host : device), range_bytes(range));
    transfer(work.runtime, way, true, range.start, host, range_bytes(range));
  } else if (bytes) {
    memmove(way == UPLOAD ? device : host, way == UPLOAD ? host : device, bytes);
  }
  process_end(work);
}

void acc_memcpy_to_device(void *data_dev_dest, void *data_host_src, size_t bytes) {
  copy(HERE, UPLOAD, data_dev_dest, data_host_src, bytes, acc_async_sync);
}

void acc_memcpy_to_device_async(void *data_dev_dest, void *data_host_src, size_t bytes,
                                int async_arg) {
  copy(HERE, UPLOAD, data_dev_dest, data_host_src, bytes, async_arg);
}

void acc_memcpy_from_device(void *data_host_dest, void *data_dev_src, size_t bytes) {
  copy(HERE, DOWNLOAD, data_dev_src, data_host_dest, bytes, acc_async_sync);
}

void acc_memcpy_from_device_async(void *data_host_dest, void *data_dev_src, size_t bytes,
                                  int async_arg) {
  copy(HERE, DOWNLOAD, data_dev_src, data_host_dest, bytes, async_arg);
}

/* Through rank 0's host memory, since the two sides may be dealt out differently. */
static void copy_within(const struct acc_site *site, void *to, void *from, size_t bytes,
                        int queue) {
  struct range target = process_range(site, to, bytes), source = process_range(site, from, bytes);
  struct work work = process_begin(site, queue);
  if (bytes && work.on_device) {
    handle_require(work.runtime, site, target);
    handle_require(work.runtime, site, source);
    observe_copy(target.start, source.start, range_bytes(source));
    void *between = allocate(bytes, 1);
    transfer(work.runtime, DOWNLOAD, false, source.start, between, range_bytes(source));
    transfer(work.runtime, UPLOAD, false, target.start, between, range_bytes(target));
    work.runtime->link.then(free, between);
  } else if (bytes) {
    memmove(to, from, bytes);
  }
  process_end(work);
}

void acc_memcpy_device(void *data_dev_dest, void *data_dev_src, size_t bytes) {
  copy_within(HERE, data_dev_dest, data_dev_src, bytes, acc_async_sync);
}

void acc_memcpy_device_async(void *data_dev_dest, void *data_dev_src, size_t bytes, int async_arg) {
  copy_within(HERE, data_dev_dest, data_dev_src, bytes, async_arg);
}

static void *on_device(const struct acc_site *site, void *host, size_t bytes, int number) {
  bool is_present = !bytes || acc_is_present(host, bytes);
  struct runtime *runtime = process_enter(site);
  devices_check_number(runtime, site, number);
  if (!is_present) {
    report_error(site,
                 "'%zu bytes at %p' is not on the device; call acc_copyin or acc_create first",
                 bytes, host);
    runtime_abort(runtime);
  }
  process_leave();
  return acc_deviceptr(host);
}

void acc_memcpy_d2d(void *data_arg_dest, void *data_arg_src, size_t bytes, int dev_num_dest,
                    int dev_num_src) {
  copy_within(HERE, on_device(HERE, data_arg_dest, bytes, dev_num_dest),
              on_device(HERE, data_arg_src, bytes, dev_num_src), bytes, acc_async_sync);
}

void acc_memcpy_d2d_async(void *data_arg_dest, void *data_arg_src, size_t bytes, int dev_num_dest,
                          int dev_num_src, int async_arg_src) {
  copy_within(HERE, on_device(HERE, data_arg_dest, bytes, dev_num_dest),
              on_device(HERE, data_arg_src, bytes, dev_num_src), bytes, async_arg_src);
}
