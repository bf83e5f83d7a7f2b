#include "device/store.h"

#include "support/integers.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Below this, a mapping of its own would cost more than the memory that it saves. */
enum { SPARSE_BYTES = 1 << 17 };

static void take_answer(struct device *device, char *refusal) {
  if (refusal)
    device_fail(device, "%s", refusal);
  free(refusal);
}

void store_open(struct device *device, struct store *store, int64_t handle, int64_t size,
                const char *description) {
  *store = (struct store){handle, size, .description = duplicate_text(description)};
  if (device->landlord && !device->failed)
    take_answer(device, device->landlord->hold(handle, size, description));
}

static void free_waiting(struct store *store) {
  if (store->size < SPARSE_BYTES)
    free(store->waiting);
  else if (store->waiting)
    munmap(store->waiting, store->size);
  store->waiting = NULL;
  store->written = (struct range){0};
}

/* An atomic operation on a byte works on the aligned word around it. */
static int64_t buffer_bytes(struct window window) {
  return round_up(window_bytes(window), WINDOW_ALIGNMENT);
}

/* A driver frees a buffer only once the work on it is done. */
static void drain_queues(struct device *device) {
  for (int direction = 0; direction < DIRECTIONS; direction++)
    clFinish(device->copy_queues[direction]);
  device_finish(device);
}

static void free_buffer(struct device *device, struct store *store) {
  if (!store->buffer)
    return;
  if (device->landlord)
    drain_queues(device);
  spares_put(&device->spares, store->buffer, buffer_bytes(store->window));
  store->buffer = NULL;
  if (device->landlord)
    device->landlord->vacate(store->handle);
}

void store_free(struct device *device, struct store *store) {
  free_buffer(device, store);
  free_waiting(store);
  free(store->description);
  if (device->landlord && store->size)
    device->landlord->forget(store->handle);
  *store = (struct store){0};
}

static bool ensure_waiting(struct device *device, struct store *store) {
  if (store->waiting)
    return true;
  void *memory = store->size < SPARSE_BYTES
                     ? allocate(store->size, 1)
                     : mmap(NULL, store->size, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    device_fail(device,
                "no host address space left for the %" PRId64 " bytes of %s; raise ulimit -v",
                store->size, store->description);
  else
    store->waiting = memory;
  return store->waiting;
}

static void copy_waiting(struct device *device, struct store *store, enum direction direction,
                         int64_t offset, char *packed, int64_t bytes) {
  if (!ensure_waiting(device, store))
    return;
  if (direction == TO_DEVICE) {
    memcpy(store->waiting + offset, packed, bytes);
    store->written = range_hull(store->written, (struct range){offset, offset + bytes});
  } else {
    memcpy(packed, store->waiting + offset, bytes);
  }
}

static struct copier start_copy(struct copier copier, struct store *store, const struct ranges *set,
                                char *packed) {
  struct device *device = copier.device;
  struct window window = store->buffer ? store->window : (struct window){0};
  copier.buffer = store->buffer;
  for (size_t i = 0; i < set->count && !device->failed; i++)
    for (struct range rest = set->items[i]; !range_is_empty(rest);) {
      struct stretch stretch = window_stretch(window, rest);
      if (stretch.buffer_offset >= 0)
        copier_add(&copier, stretch.buffer_offset, packed, stretch.bytes);
      else
        copy_waiting(device, store, copier.direction, rest.start, packed, stretch.bytes);
      rest.start += stretch.bytes;
      packed += stretch.bytes;
    }
  return copier;
}

void store_copy(struct device *device, struct store *store, enum direction direction,
                const struct ranges *set, char *packed) {
  store_copy_beside(device, NULL, store, direction, set, packed);
}

void store_copy_beside(struct device *device, const struct bypass *bypass, struct store *store,
                       enum direction direction, const struct ranges *set, char *packed) {
  struct copier copier = start_copy(
      (struct copier){device, .bypass = bypass, .direction = direction}, store, set, packed);
  copier_finish(&copier);
}

void store_copy_later(struct device *device, struct chain *chain, struct store *store,
                      enum direction direction, const struct ranges *set, char *packed) {
  struct copier copier =
      start_copy((struct copier){device, chain, .direction = direction}, store, set, packed);
  copier_flush(&copier);
}

/* Copies the window's bytes within `held` between the buffer and their places in host memory. */
static void copy_window(struct device *device, struct store *store, enum direction direction,
                        struct range held) {
  struct ranges rows = window_ranges(store->window, held);
  struct copier copier = {.device = device, .buffer = store->buffer, .direction = direction};
  for (size_t i = 0; i < rows.count && ensure_waiting(device, store); i++) {
    struct stretch stretch = window_stretch(store->window, rows.items[i]);
    copier_add(&copier, stretch.buffer_offset, store->waiting + rows.items[i].start, stretch.bytes);
    if (direction == FROM_DEVICE)
      store->written = range_hull(store->written, rows.items[i]);
  }
  copier_finish(&copier);
  ranges_free(&rows);
}

/* Gives back the host pages whose bytes are now on the device. */
static void trim_waiting(struct store *store, struct range held) {
  struct ranges all = ranges_of(held);
  if (window_covers(store->window, &all)) {
    free_waiting(store);
  } else if (store->waiting && store->size >= SPARSE_BYTES && !store->window.pitch) {
    int64_t page = sysconf(_SC_PAGESIZE), start = divide_up(store->window.start, page) * page;
    int64_t end = (store->window.start + store->window.width) / page * page;
    if (start < end)
      madvise(store->waiting + start, end - start, MADV_DONTNEED);
  }
  ranges_free(&all);
}

static bool create_buffer(struct device *device, struct store *store) {
  int64_t bytes = buffer_bytes(store->window);
  store->buffer = spares_take(&device->spares, bytes);
  if (store->buffer)
    return true;
  cl_int status = CL_SUCCESS;
  store->buffer = clCreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
  device->is_busy = true;
  /* Drivers allocate lazily. Forcing it now lets a failure name the array. */
  if (status == CL_SUCCESS)
    status = clEnqueueMigrateMemObjects(device->queue, 1, &store->buffer,
                                        CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL);
  /* The memory may have been another client's. */
  if (status == CL_SUCCESS && device->landlord)
    status = clEnqueueFillBuffer(device->queue, store->buffer, (char[WINDOW_ALIGNMENT]){0},
                                 WINDOW_ALIGNMENT, 0, bytes, 0, NULL, NULL);
  if (status != CL_SUCCESS)
    device_fail(device,
                "no device memory left for %" PRId64 " bytes of %s (OpenCL error %d); use more "
                "devices, or keep less data present at once",
                window_bytes(store->window), store->description, status);
  return status == CL_SUCCESS;
}

static void unload(struct device *device, struct store *store, struct range held) {
  if (store->buffer)
    copy_window(device, store, FROM_DEVICE, held);
  free_buffer(device, store);
}

static void load(struct device *device, struct store *store, struct range held) {
  if (!create_buffer(device, store))
    return;
  copy_window(device, store, TO_DEVICE, held);
  trim_waiting(store, held);
}

void store_move(struct device *device, struct store *store, struct move move) {
  if (device->failed)
    return;
  unload(device, store, move.held);
  store->window = move.window;
  if (!device->landlord)
    load(device, store, move.held);
}

void store_spill(struct device *device, struct store *store) {
  unload(device, store, (struct range){0, store->size});
}

static bool is_claimed(const struct claim *claims, int count, const struct store *store) {
  while (count > 0 && claims[count - 1].handle != store->handle)
    count--;
  return count;
}

bool stores_admit(struct device *device, struct store *const *stores, int64_t count) {
  struct claim claims[MAX_ARRAYS];
  struct store *claimed[MAX_ARRAYS];
  int claim_count = 0;
  for (int64_t i = 0; i < count; i++) {
    struct store *store = stores[i];
    if (!store || !window_bytes(store->window) || is_claimed(claims, claim_count, store))
      continue;
    claimed[claim_count] = store;
    claims[claim_count++] = (struct claim){store->handle, buffer_bytes(store->window),
                                           store->buffer != NULL, store->description};
  }
  if (claim_count)
    take_answer(device, device->landlord->admit(claims, claim_count));
  for (int i = 0; i < claim_count && !device->failed; i++)
    if (!claimed[i]->buffer) {
      int64_t since = journal_now(&device->journal);
      load(device, claimed[i], claimed[i]->written);
      device_finish(device); /* A copy that bypasses the queue must not race the zeroing. */
      journal_note(&device->journal, ACTIVITY_MOVE, since);
    }
  /* Or room that was granted and not taken would be waited for until the client ends. */
  for (int i = 0; i < claim_count && device->failed; i++)
    if (!claimed[i]->buffer)
      device->landlord->vacate(claimed[i]->handle);
  return !device->failed;
}
