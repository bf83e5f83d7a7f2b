#include "device/dispatch.h"

#include "device/versions.h"
#include "support/clock.h"
#include "support/reduce.h"

#include <string.h>

/* A program that never waits would otherwise queue launches until memory runs out. On a shared
 * device, an eviction waits for those that are queued, which are up to twice this many. */
enum { LAUNCHES_PER_MILESTONE = 512, SHARED_LAUNCHES_PER_MILESTONE = 32 };

/* One row of a pitched window is as good as a flat one. */
static struct window window_of(const struct argument *argument) {
  struct window window = argument->store ? argument->store->window : (struct window){0};
  if (window.pitch && argument->row >= 0) {
    window.start += argument->row * (window.pitch - window.width);
    window.pitch = 0;
  }
  return window;
}

/* What a launch on a shared device may take, beyond its arrays and its print buffer. */
static int64_t room_for_parts(const struct device *device, const struct call *call) {
  if (!device->landlord || !call->program->has_parts)
    return INT64_MAX;
  int64_t room = device->landlord->budget;
  for (int64_t i = 0; i < call->program->array_count; i++) {
    const struct store *store = call->arguments[i].store;
    int64_t first = 0;
    while (call->arguments[first].store != store)
      first++;
    if (call->program->arrays[i].flags & ACC_PRINT_LOG)
      room -= part_stride(call->sizes[i]);
    else if (store && first == i)
      room -= part_stride(window_bytes(store->window));
  }
  return room;
}

static struct workload workload_of(const struct device *device, const struct call *call) {
  const struct program *program = call->program;
  int64_t room = room_for_parts(device, call);
  struct workload workload = {.counts = {1, 1, 1},
                              .reduces = program->reduction_count > 0,
                              .private_bytes = program->private_bytes,
                              .depth = call->version.depth,
                              .cost = program->specialties.cost,
                              .most_items = parts_most_items(program, call->sizes, room)};
  for (int64_t i = 0; i < program->loop_count; i++) {
    workload.counts[program->axes[i]] *= call->bounds[i].count;
    workload.ordered[program->axes[i]] |= call->ordered >> i & 1;
  }
  return workload;
}

static struct variant_key key_of(const struct call *call, const struct tactic *tactic,
                                 const struct geometry *geometry) {
  struct variant_key key = {.overlap = call->overlap,
                            .schedule = geometry->schedule,
                            .is_narrow = geometry->is_narrow,
                            .version = call->version.number,
                            .sizes = call->version.sizes,
                            .tile_spacing = geometry->tile_spacing,
                            .is_staged = tactic->is_staged,
                            .shared_words =
                                tactic_shared_words(tactic, &call->program->specialties)};
  if (call->program->reduction_count || tactic->team)
    key.group_size = geometry->group_size;
  if (tactic->tile.x * tactic->tile.y > 1)
    key.tile = tactic->tile;
  for (int64_t i = 0; i < call->program->array_count; i++)
    key.pitched[i / 64] |= (uint64_t)(window_of(&call->arguments[i]).pitch != 0) << i % 64;
  return key;
}

/* A kernel that needs many registers may not fit the usual group, which only building it shows. */
static const struct variant *choose_variant(struct device *device, const struct call *call,
                                            const struct workload *workload, struct tactic wanted,
                                            struct geometry *geometry) {
  for (struct processor processor = device->processor;;) {
    struct tactic tactic = tactic_adapt(wanted, workload, &processor);
    *geometry = geometry_choose(workload, &tactic, &processor);
    struct variant_key key = key_of(call, &tactic, geometry);
    const struct variant *variant = program_variant(device, call->program, &key, call->scalars);
    if (!variant)
      return NULL;
    if (geometry->group_size <= variant->max_group_size || geometry->group_size == 1)
      return variant;
    processor.max_group_size = variant->max_group_size;
  }
}

/* The header is zeroed only here: nothing runs after a launch that sets it. */
static bool reserve_results(struct device *device, struct tally *tally, size_t words) {
  int64_t bytes = (int64_t)(words * sizeof(uint64_t));
  if (bytes <= tally->copy.capacity)
    return true;
  if (tally->buffer)
    clReleaseMemObject(tally->buffer);
  staging_reserve(device, &tally->copy, bytes);
  memset(tally->copy.bytes, 0, tally->copy.capacity);
  cl_int status = CL_SUCCESS;
  tally->buffer = clCreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                 tally->copy.capacity, tally->copy.bytes, &status);
  return device_check(device, status, "hold a kernel's results");
}

static void fill_array_words(uint64_t words[ACC_WORDS_PER_ARRAY], const struct call *call,
                             int64_t array) {
  if (call->program->arrays[array].flags & (ACC_SCRATCH | ACC_REDUCED)) {
    words[0] = words[2] = 0;
    words[1] = part_stride(call->sizes[array]);
    words[3] = call->sizes[array];
    return;
  }
  struct window window = window_of(&call->arguments[array]);
  /* The window's rows serve as the rows that the kernel counts. */
  words[1] = call->arguments[array].offset - window.start;
  words[0] = words[1] - window.head;
  words[2] = window.pitch ? UINT64_MAX / window.pitch + 1 : 0;
  words[3] = window.pitch ? window.pitch - window.width : 0;
}

/* Returns the bytes that it filled. */
static size_t fill_words(uint64_t words[ACC_MAX_WORDS], const struct call *call) {
  const struct program *program = call->program;
  memcpy(words, call->bounds, program->loop_count * sizeof *call->bounds);
  uint64_t *word = words + program->loop_count * ACC_WORDS_PER_LOOP;
  for (int64_t i = 0; i < program->array_count; i++, word += ACC_WORDS_PER_ARRAY)
    fill_array_words(word, call, i);
  memcpy(word, call->scalars, program->scalar_count * sizeof *word);
  return (word + program->scalar_count - words) * sizeof *word;
}

/* One for each of the kernel's arrays, or null. */
static void list_stores(struct store **stores, const struct call *call, struct store *parts) {
  for (int64_t i = 0; i < call->program->array_count; i++)
    stores[i] = call->program->arrays[i].flags & PART_FLAGS ? parts++ : call->arguments[i].store;
}

static cl_int set_arguments(cl_kernel kernel, const struct call *call, const struct tally *tally,
                            struct store *const *stores) {
  uint64_t words[ACC_MAX_WORDS];
  cl_int status = clSetKernelArg(kernel, 0, fill_words(words, call), words);
  if (status == CL_SUCCESS)
    status = clSetKernelArg(kernel, 1, sizeof(cl_mem), &tally->buffer);
  for (int64_t i = 0; i < call->program->array_count && status == CL_SUCCESS; i++) {
    cl_mem buffer = stores[i] ? stores[i]->buffer : NULL;
    status = clSetKernelArg(kernel, 2 + i, sizeof(cl_mem), &buffer);
  }
  return status;
}

static cl_int enqueue(struct device *device, struct dispatcher *dispatcher, cl_kernel kernel,
                      const struct geometry *geometry, bool goes_backwards) {
  int spacing = device->landlord ? SHARED_LAUNCHES_PER_MILESTONE : LAUNCHES_PER_MILESTONE;
  bool is_milestone = ++dispatcher->launches % spacing == 0;
  if (is_milestone && dispatcher->milestone) {
    cl_int status = clWaitForEvents(1, &dispatcher->milestone);
    clReleaseEvent(dispatcher->milestone);
    dispatcher->milestone = NULL;
    if (status != CL_SUCCESS)
      return status;
  }
  device->is_busy = true;
  cl_event event = NULL;
  int64_t since = journal_now(&device->journal);
  cl_int status = clEnqueueNDRangeKernel(
      device->queue, kernel, AXES, goes_backwards ? (size_t[]){0, 0, 1} : NULL, geometry->global,
      geometry->local, 0, NULL, is_milestone || device->journal.detail ? &event : NULL);
  if (status != CL_SUCCESS)
    return status;
  journal_note_run(&device->journal, event, since);
  if (is_milestone)
    dispatcher->milestone = event;
  else if (event)
    clReleaseEvent(event);
  return clFlush(device->queue);
}

static size_t result_words(const struct program *program, const struct tally *tally) {
  return ACC_RESULT_HEADER + tally->groups * program->reduction_count;
}

static bool prepare(struct device *device, struct dispatcher *dispatcher, const struct call *call,
                    int piece, cl_kernel kernel, const struct geometry *geometry) {
  struct tally *tally = &dispatcher->tallies[piece];
  tally->groups = geometry->group_count;
  tally->items = geometry->group_count * geometry->group_size;
  struct store *stores[MAX_ARRAYS];
  list_stores(stores, call, dispatcher->parts);
  return reserve_results(device, tally, result_words(call->program, tally)) &&
         parts_reserve(device, call->program, call->sizes, tally->items, dispatcher->parts) &&
         (!device->landlord || stores_admit(device, stores, call->program->array_count)) &&
         parts_start_log(device, call->program, call->sizes, dispatcher->parts) &&
         device_check(device, set_arguments(kernel, call, tally, stores),
                      "pass a kernel its arguments");
}

void dispatch(struct device *device, struct dispatcher *dispatcher, const struct call *call,
              int piece) {
  if (device->failed)
    return;
  struct workload workload = workload_of(device, call);
  struct tactic tactic;
  bool is_timed =
      version_tactic(device, call->program, call->version, &workload, call->is_whole, &tactic);
  if (is_timed)
    device_finish(device);
  int64_t asked = is_timed ? nanoseconds() : 0;
  struct geometry geometry;
  const struct variant *variant = choose_variant(device, call, &workload, tactic, &geometry);
  if (!variant || !prepare(device, dispatcher, call, piece, variant->kernel, &geometry))
    return;
  /* A launch starts where the last one ended, since that is what the device's cache holds. */
  bool goes_backwards = variant_is_reversible(&variant->key) && !dispatcher->went_backwards;
  if (!piece)
    dispatcher->went_backwards = goes_backwards;
  int64_t since = is_timed ? nanoseconds() : 0;
  if (device_check(device, enqueue(device, dispatcher, variant->kernel, &geometry, goes_backwards),
                   "run a kernel") &&
      is_timed) {
    device_finish(device);
    version_record(device, call->program, call->version, nanoseconds() - since,
                   nanoseconds() - asked);
  }
}

/* The results hold the first group of the first piece already. */
static void combine_groups(const struct program *program, const struct tally *tally,
                           int64_t first_group, uint64_t *results) {
  const uint64_t *words = (const uint64_t *)tally->copy.bytes;
  if (!results[0])
    memcpy(results, words, ACC_RESULT_HEADER * sizeof *results);
  int64_t count = program->reduction_count;
  uint64_t *totals = results + ACC_RESULT_HEADER;
  const uint64_t *parts = words + ACC_RESULT_HEADER + first_group * count;
  for (int64_t r = 0; r < count; r++)
    totals[r] = reduce_words(program->reductions[r].reducer, program->reductions[r].type, totals[r],
                             parts + r, tally->groups - first_group, count);
}

void dispatch_collect(struct device *device, struct dispatcher *dispatcher, const struct call *call,
                      int piece_count, uint64_t *results, bool adds) {
  const struct program *program = call->program;
  const struct tally *tallies = dispatcher->tallies;
  for (int piece = 0; piece < piece_count && !device->failed; piece++)
    device_check(device,
                 clEnqueueReadBuffer(device->queue, tallies[piece].buffer, piece + 1 == piece_count,
                                     0, result_words(program, &tallies[piece]) * sizeof *results,
                                     tallies[piece].copy.bytes, 0, NULL, NULL),
                 "finish a kernel");
  if (device->failed)
    return;
  device->is_busy = false;
  if (!adds)
    memcpy(results, tallies->copy.bytes,
           (ACC_RESULT_HEADER + program->reduction_count) * sizeof *results);
  for (int piece = 0; piece < piece_count; piece++)
    combine_groups(program, &tallies[piece], piece == 0 && !adds, results);
  dispatcher->unused =
      parts_collect(device, program, call->sizes, tallies->items, dispatcher->parts,
                    results + ACC_RESULT_HEADER + program->reduction_count);
}
