#include "device/parts.h"

#include "support/integers.h"
#include "support/memory.h"
#include "support/reduce.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
  MOST_SCRATCH_BYTES = 256 << 20,
  MOST_REDUCED_BYTES = 32 << 20, /* less, because the host combines them */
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

int64_t parts_most_items(const struct program *program, const int64_t *sizes) {
  int64_t items = smaller(items_within(program, sizes, ACC_SCRATCH, MOST_SCRATCH_BYTES),
                          items_within(program, sizes, ACC_REDUCED, MOST_REDUCED_BYTES));
  return items == INT64_MAX ? 0 : items;
}

static void reserve_buffer(struct device *device, struct part_buffer *part, int64_t bytes) {
  if (bytes <= part->capacity)
    return;
  if (part->buffer)
    clReleaseMemObject(part->buffer);
  cl_int status = CL_SUCCESS;
  *part = (struct part_buffer){
      clCreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &status), bytes};
  if (status != CL_SUCCESS)
    device_fail(device,
                "no device memory left for %" PRId64 " bytes of private arrays, array reductions "
                "or printed values (OpenCL error %d); make them smaller",
                bytes, status);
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

bool parts_prepare(struct device *device, const struct program *program, const int64_t *sizes,
                   int64_t items, struct part_buffer *buffers) {
  for (int64_t i = 0; i < program->array_count && !device->failed; i++) {
    if (!(program->arrays[i].flags & PART_FLAGS))
      continue;
    bool is_log = program->arrays[i].flags & ACC_PRINT_LOG;
    reserve_buffer(device, buffers, part_stride(sizes[i]) * (is_log ? 1 : items));
    if (is_log)
      start_log(device, buffers->buffer, words_of(sizes[i]));
    buffers++;
  }
  return !device->failed;
}

static bool read_bytes(struct device *device, cl_mem buffer, int64_t bytes, void *into) {
  return device_check(
      device, clEnqueueReadBuffer(device->queue, buffer, CL_TRUE, 0, bytes, into, 0, NULL, NULL),
      "finish a kernel");
}

static void collect_log(struct device *device, cl_mem buffer, int64_t words, uint64_t *log) {
  if (!read_bytes(device, buffer, LOG_HEADER_WORDS * sizeof *log, log) || !log[0])
    return;
  uint64_t room = words - LOG_HEADER_WORDS, used = log[0] < room ? log[0] : room;
  read_bytes(device, buffer, (int64_t)((LOG_HEADER_WORDS + used) * sizeof *log), log);
}

static void collect_reduced(struct device *device, cl_mem buffer, const struct array_role *role,
                            int64_t bytes, int64_t items, void *total) {
  int64_t stride = part_stride(bytes);
  char *parts = allocate_raw(stride * items);
  if (read_bytes(device, buffer, stride * items, parts)) {
    memcpy(total, parts, bytes);
    for (int64_t item = 1; item < items; item++)
      reduce_array(role->reducer, role->type, total, parts + item * stride, bytes);
  }
  free(parts);
}

void parts_collect(struct device *device, const struct program *program, const int64_t *sizes,
                   int64_t items, const struct part_buffer *buffers, uint64_t *reply) {
  for (int64_t i = 0; i < program->array_count && !device->failed; i++) {
    const struct array_role *role = &program->arrays[i];
    if (role->flags & ACC_PRINT_LOG)
      collect_log(device, buffers->buffer, words_of(sizes[i]), reply);
    else if (role->flags & ACC_REDUCED)
      collect_reduced(device, buffers->buffer, role, sizes[i], items, reply);
    reply += role->flags & REPLIED_FLAGS ? words_of(sizes[i]) : 0;
    buffers += (role->flags & PART_FLAGS) != 0;
  }
}
