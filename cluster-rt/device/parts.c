#include "device/parts.h"

#include "support/host.h"
#include "support/integers.h"
#include "support/memory.h"
#include "support/reduce.h"

#include <stdlib.h>
#include <string.h>

enum {
  MOST_SCRATCH_BYTES = 256 << 20,
  MOST_REDUCED_BYTES = 32 << 20, /* less, because the host combines them */
  ROOM_FRACTION = 8,             /* the most for either, of what a shared device has left */
  LOG_TAIL_WORDS = 1024,         /* longer than any record */
};

int64_t part_stride(int64_t bytes) {
  return larger(1, divide_up(bytes, WINDOW_ALIGNMENT)) * WINDOW_ALIGNMENT;
}

static int64_t items_within(const struct program *program, const int64_t *sizes, int64_t flag,
                            int64_t budget) {
  int64_t bytes = 0;
  for (int64_t i = 0; i < program->array_count; i++)
    if (program->arrays[i].flags & flag)
      bytes += part_stride(sizes[i]);
  return bytes ? larger(1, budget / bytes) : INT64_MAX;
}

int64_t parts_most_items(const struct program *program, const int64_t *sizes, int64_t room) {
  room /= ROOM_FRACTION;
  int64_t items =
      smaller(items_within(program, sizes, ACC_SCRATCH, smaller(room, MOST_SCRATCH_BYTES)),
              items_within(program, sizes, ACC_REDUCED, smaller(room, MOST_REDUCED_BYTES)));
  return items == INT64_MAX ? 0 : items;
}

/* On a shared device, one that is far too large would take room from the launch's arrays. */
static bool is_fit(const struct device *device, const struct store *part, int64_t bytes) {
  return bytes <= part->size && (!device->landlord || bytes >= part->size / 2);
}

bool parts_reserve(struct device *device, const struct program *program, const int64_t *sizes,
                   int64_t items, struct store *parts) {
  for (int64_t i = 0, n = 0; i < program->array_count && !device->failed; i++) {
    int64_t flags = program->arrays[i].flags;
    if (!(flags & PART_FLAGS))
      continue;
    int64_t bytes = part_stride(sizes[i]) * (flags & ACC_PRINT_LOG ? 1 : items);
    if (!is_fit(device, &parts[n], bytes)) {
      store_free(device, &parts[n]);
      store_open(device, &parts[n], n, bytes,
                 flags & ACC_PRINT_LOG ? "the print buffer (ACCCLUSTER_PRINT_BUFFER)"
                                       : "private or reduced arrays");
      store_move(device, &parts[n], (struct move){.window = {.width = bytes, .rows = 1}});
    }
    n++;
  }
  return !device->failed;
}

static void fill_words(struct device *device, cl_mem buffer, int64_t first, int64_t count,
                       int64_t word) {
  if (!device->failed && count > 0)
    device_check(device,
                 clEnqueueFillBuffer(device->queue, buffer, &word, sizeof word, first * sizeof word,
                                     count * sizeof word, 0, NULL, NULL),
                 "prepare for a kernel's printing");
}

/* A record that does not fit is left out, so the tail is marked to show where the others end. */
static void start_log(struct device *device, cl_mem buffer, int64_t words) {
  int64_t tail = smaller(words - LOG_HEADER_WORDS, LOG_TAIL_WORDS);
  fill_words(device, buffer, 0, 1, 0);
  fill_words(device, buffer, 1, 1, words - LOG_HEADER_WORDS);
  fill_words(device, buffer, words - tail, tail, -1);
}

bool parts_start_log(struct device *device, const struct program *program, const int64_t *sizes,
                     const struct store *parts) {
  for (int64_t i = 0; i < program->array_count; i++) {
    if (program->arrays[i].flags & ACC_PRINT_LOG)
      start_log(device, parts->buffer, words_of(sizes[i]));
    parts += (program->arrays[i].flags & PART_FLAGS) != 0;
  }
  return !device->failed;
}

static bool read_bytes(struct device *device, struct store *part, int64_t bytes, void *into) {
  store_copy(device, part, FROM_DEVICE, &(struct ranges){&(struct range){0, bytes}, 1, 0}, into);
  return !device->failed;
}

static struct range collect_log(struct device *device, struct store *part, int64_t words,
                                uint64_t *log) {
  if (!read_bytes(device, part, LOG_HEADER_WORDS * sizeof *log, log))
    return (struct range){0};
  uint64_t room = words - LOG_HEADER_WORDS, used = log[0] < room ? log[0] : room;
  if (used)
    read_bytes(device, part, (int64_t)((LOG_HEADER_WORDS + used) * sizeof *log), log);
  return (struct range){address_of(log + LOG_HEADER_WORDS + used), address_of(log + words)};
}

static void collect_reduced(struct device *device, struct store *part,
                            const struct array_role *role, int64_t bytes, int64_t items,
                            void *total) {
  int64_t stride = part_stride(bytes);
  char *copies = allocate_raw(stride * items);
  if (read_bytes(device, part, stride * items, copies)) {
    memcpy(total, copies, bytes);
    for (int64_t item = 1; item < items; item++)
      reduce_array(role->reducer, role->type, total, copies + item * stride, bytes);
  }
  free(copies);
}

struct range parts_collect(struct device *device, const struct program *program,
                           const int64_t *sizes, int64_t items, struct store *parts,
                           uint64_t *reply) {
  struct range unused = {0};
  for (int64_t i = 0; i < program->array_count && !device->failed; i++) {
    const struct array_role *role = &program->arrays[i];
    if (role->flags & ACC_PRINT_LOG)
      unused = collect_log(device, parts, words_of(sizes[i]), reply);
    else if (role->flags & ACC_REDUCED)
      collect_reduced(device, parts, role, sizes[i], items, reply);
    reply += role->flags & REPLIED_FLAGS ? words_of(sizes[i]) : 0;
    parts += (role->flags & PART_FLAGS) != 0;
  }
  return unused;
}
