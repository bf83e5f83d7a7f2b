#include "data/bind.h"

#include "data/implicit.h"
#include "data/rows.h"
#include "data/transfer.h"
#include "support/integers.h"
#include "support/reserved.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

enum { NO_POINTER_FLAGS = PART_FLAGS | ACC_ROWS | ACC_ROW_TABLE };

struct binder {
  struct runtime *runtime;
  struct kernel_record *record;
  const struct acc_kernel *kernel;
  const struct acc_bounds *bounds;
  struct bound_arrays *bound;
  const struct reach *reaches;
  struct query queries[MAX_SLOTS];
  struct place places[MAX_SLOTS];
};

/* 0 if it cannot be read. A structure that is absent is read where it is. */
static uint64_t value_in(const struct binder *binder, int64_t array, struct range offsets) {
  int64_t pointer = binder->queries[array].pointer;
  if (!pointer || range_is_empty(offsets))
    return 0;
  struct range bytes = range_shifted(offsets, pointer);
  const struct mapping *mapping = table_find(&binder->runtime->table, bytes);
  if (mapping ? !range_covers(mapping->host, bytes)
              : reserved_may_hold(bytes.start) || !host_has(bytes.start))
    return 0;
  return transfer_value(binder->runtime, &binder->kernel->site, bytes.start, range_bytes(bytes));
}

static int64_t target_of(const struct binder *binder, int64_t array) {
  struct range offset = binder->reaches[array].node;
  if (range_bytes(offset) != 1)
    return 0;
  int64_t pointer = (int64_t)value_in(binder, binder->kernel->arrays[array].parent,
                                      bytes_at(offset.start, sizeof(void *)));
  return 0 < pointer && pointer < FORM_LIMIT ? pointer : 0;
}

static struct query query_of(const struct binder *binder, int64_t array,
                             struct acc_array_argument argument) {
  struct query query = {.site = &binder->kernel->site, .array = &binder->kernel->arrays[array]};
  if (query.array->flags & NO_POINTER_FLAGS)
    return query;
  bool is_target = query.array->flags & ACC_TARGET;
  query.pointer = is_target ? target_of(binder, array) : address_of(argument.pointer);
  query.object = bytes_at(query.pointer, is_target ? 0 : argument.bytes);
  if (!(query.array->flags & ACC_TO_STRUCTURE))
    query.variable = query.object;
  query.possible = range_shifted(binder->reaches[array].possible, query.pointer);
  query.certain = range_shifted(binder->reaches[array].certain, query.pointer);
  query.sweeps = binder->record->memo.sweeps;
  query.sweep_count = binder->kernel->access_count;
  query.number = array;
  query.unguarded = binder->reaches[array].unguarded;
  return query;
}

/* Returns whether any scalar has changed. */
static bool read_loads(struct binder *binder) {
  bool changed = false;
  for (int64_t i = 0; i < binder->kernel->load_count; i++) {
    const struct acc_load *load = &binder->kernel->loads[i];
    int64_t spare = 64 - 8 * load->bytes;
    uint64_t bits = value_in(binder, load->array, binder->record->memo.loaded[i]);
    int64_t value = (int64_t)(bits << spare) >> spare;
    changed |= binder->bound->scalars[load->scalar] != (uint64_t)value;
    binder->bound->scalars[load->scalar] = binder->record->loaded[i] = value;
  }
  return changed;
}

/* A loaded value may lead to the pointer through which the next is loaded, so each pass settles at
 * least one more. */
static void make_queries(struct binder *binder, const struct acc_array_argument *arguments) {
  do {
    binder->reaches =
        kernel_memo_reach(&binder->record->memo, binder->bounds, binder->bound->scalars);
    for (int64_t i = 0; i < binder->kernel->array_count; i++)
      binder->queries[i] = query_of(binder, i, arguments[i]);
  } while (read_loads(binder));
}

static void set_scale(struct binder *binder, int64_t array, int64_t scale) {
  uint64_t *scalar = &binder->bound->scalars[binder->kernel->arrays[array].scalar];
  if (*scalar == (uint64_t)scale)
    return;
  *scalar = binder->record->scales[array] = scale;
  binder->reaches =
      kernel_memo_reach(&binder->record->memo, binder->bounds, binder->bound->scalars);
}

static void check_rows(const struct binder *binder, int64_t array, const struct row_set *set) {
  const struct place *place = &binder->places[array];
  const struct reach *reach = &binder->reaches[array];
  const char *name = binder->kernel->arrays[binder->kernel->arrays[array].parent].name;
  bool all_absent = !set->target && !range_is_empty(reach->possible) &&
                    (!range_is_empty(reach->certain) || (set->has_strays && reach->unguarded));
  if (!all_absent && (!set->target || place->blind ||
                      range_covers(place->extent, range_shifted(reach->certain, place->offset))))
    return;
  report_error(&binder->kernel->site,
               "what the pointers in '%s' lead to is %s on the device; name all of it in a data "
               "clause, as in copy(a[0:n][0:m]) or copy(s[i].p[0:m])",
               name, all_absent ? "not" : "only partly");
  runtime_abort(binder->runtime);
}

static struct place whole(struct block *block) {
  return (struct place){.block = block, .extent = {0, block ? block->layout->size : 0}};
}

/* Returns false if blocks have moved. */
static bool place_rows(struct binder *binder, int64_t array) {
  int64_t parent_array = binder->kernel->arrays[array].parent;
  const struct place *parent = &binder->places[parent_array];
  const struct row_set *set = parent->block ? rows_find(binder->runtime, &binder->kernel->site,
                                                        binder->kernel->arrays[parent_array].name,
                                                        parent->block, parent->extent)
                                            : &(struct row_set){0};
  if (!set)
    return false;
  struct place *place = &binder->places[array];
  *place = whole(set->target);
  place->offset = set->scale ? set->origin + parent->offset * set->scale : 0;
  place->blind = !set->scale || parent->blind;
  binder->places[array + 1] = whole(set->table);
  /* With no rows, any scale keeps the kernel from looking for a table. */
  set_scale(binder, array, set->target ? set->scale : 1);
  check_rows(binder, array, set);
  return true;
}

static bool place_all(struct binder *binder) {
  for (int64_t i = 0; i < binder->kernel->array_count; i++) {
    int64_t flags = binder->kernel->arrays[i].flags;
    if ((flags & ACC_ROWS) && !place_rows(binder, i))
      return false;
    if (!(flags & (ACC_ROWS | ACC_ROW_TABLE)) &&
        !lookup_place(binder->runtime, &binder->queries[i], &binder->places[i]))
      return false;
  }
  return true;
}

static int find_slot(const struct bound_arrays *bound, const struct block *block) {
  int slot = 0;
  while (slot < bound->slot_count && bound->slots[slot].block != block)
    slot++;
  return slot;
}

static struct range written_by(const struct binder *binder, int64_t array) {
  const struct place *place = &binder->places[array];
  struct range written = binder->reaches[array].written;
  if (range_is_empty(written) || place->blind)
    return range_is_empty(written) ? written : place->extent;
  return range_intersection(range_shifted(written, place->offset), place->extent);
}

static bool overlaps_earlier(const struct binder *binder, int64_t array) {
  const struct place *place = &binder->places[array];
  for (int64_t i = 0; i < array; i++)
    if (binder->places[i].block == place->block &&
        range_overlaps(binder->places[i].extent, place->extent) &&
        !(range_is_empty(binder->reaches[i].written) &&
          range_is_empty(binder->reaches[array].written)))
      return true;
  return false;
}

/* The compiler knows only that the kernel does not write a loaded value through the same name. */
static bool may_write_a_load(const struct binder *binder) {
  for (int64_t i = 0; i < binder->kernel->load_count; i++) {
    const struct place *place = &binder->places[binder->kernel->loads[i].array];
    struct range loaded = range_shifted(binder->record->memo.loaded[i], place->offset);
    for (int64_t array = 0; place->block && array < binder->kernel->array_count; array++)
      if (binder->places[array].block == place->block &&
          range_overlaps(written_by(binder, array), loaded))
        return true;
  }
  return false;
}

static struct binding bind_one(const struct binder *binder, int64_t array) {
  struct bound_arrays *bound = binder->bound;
  const struct place *place = &binder->places[array];
  if (!place->block)
    return (struct binding){.slot = -1};
  int slot = find_slot(bound, place->block);
  if (slot == bound->slot_count)
    bound->slots[bound->slot_count++] = (struct slot){.block = place->block};
  else
    bound->overlap |= overlaps_earlier(binder, array);
  bound->slots[slot].written = range_hull(bound->slots[slot].written, written_by(binder, array));
  const struct acc_array *own = &binder->kernel->arrays[array];
  if (own->flags & ACC_ROWS)
    bound->slots[bound->bindings[own->parent].slot].follows_pointers = true;
  return (struct binding){slot, place->offset, place->extent, place->blind, NULL};
}

static int64_t scratch_bytes(const struct binder *binder, int64_t array) {
  const struct device_report *device = &binder->runtime->ranks[0].device;
  int64_t bytes = larger(0, binder->reaches[array].node.end - 1);
  /* A length that is loaded from memory is bounded only by its type, which tells nothing. */
  bool is_bounded = bytes < INT32_MAX || range_bytes(binder->reaches[array].node) == 1;
  if (is_bounded && bytes <= smaller(device->buffer_bytes, device->memory_bytes))
    return bytes;
  const char *name = binder->kernel->arrays[array].name;
  if (is_bounded)
    report_error(&binder->kernel->site,
                 "the private array '%s' has %" PRId64 " bytes, which is more than the device "
                 "holds; make it smaller",
                 name, bytes);
  else
    report_error(&binder->kernel->site,
                 "the size of the private array '%s' has no bound that is known at the launch; "
                 "give it a size that is computed before the loop",
                 name);
  runtime_abort(binder->runtime);
}

/* On a shared device, the usual size could leave the launch's arrays no room. */
static int64_t log_bytes(const struct runtime *runtime) {
  enum { USUAL_BYTES = 32 << 20, SHARED_FRACTION = 16 };
  if (runtime->settings.print_buffer)
    return runtime->settings.print_buffer;
  int64_t bytes = USUAL_BYTES;
  for (int rank = 0; rank < runtime->planner.rank_count; rank++)
    if (runtime->ranks[rank].device.spills)
      bytes = smaller(bytes, runtime->ranks[rank].device.memory_bytes / SHARED_FRACTION);
  return bytes;
}

static int64_t size_of(const struct binder *binder, int64_t array,
                       struct acc_array_argument argument) {
  int64_t flags = binder->kernel->arrays[array].flags;
  if (flags & ACC_SCRATCH)
    return scratch_bytes(binder, array);
  if (flags & ACC_PRINT_LOG)
    return larger(log_bytes(binder->runtime), (LOG_HEADER_WORDS + 1) * sizeof(int64_t));
  if ((flags & ACC_REDUCED) && argument.bytes < 0) {
    report_error(&binder->kernel->site,
                 "the reduction of '%s' has a negative length; a subarray is [start:length]",
                 binder->kernel->arrays[array].name);
    runtime_abort(binder->runtime);
  }
  return flags & ACC_REDUCED ? argument.bytes : 0;
}

/* Rows and loaded values are likely to be as last time, and then the footprints are known already.
 */
static void start_scalars(const struct kernel_record *record, const uint64_t *given,
                          uint64_t *scalars) {
  const struct acc_kernel *kernel = record->memo.kernel;
  if (kernel->scalar_count)
    memcpy(scalars, given, kernel->scalar_count * sizeof *scalars);
  for (int64_t i = 0; i < kernel->array_count; i++)
    if (kernel->arrays[i].flags & ACC_ROWS)
      scalars[kernel->arrays[i].scalar] = record->scales[i];
  for (int64_t i = 0; i < kernel->load_count; i++)
    scalars[kernel->loads[i].scalar] = record->loaded[i];
}

void bind_arrays(struct runtime *runtime, struct kernel_record *record,
                 const struct acc_bounds *bounds, const struct arguments *arguments,
                 struct bound_arrays *bound) {
  const struct acc_kernel *kernel = record->memo.kernel;
  assert(kernel->array_count <= MAX_SLOTS);
  start_scalars(record, arguments->scalars, bound->scalars);
  struct binder binder; /* too large to zero at every launch */
  binder.runtime = runtime;
  binder.record = record;
  binder.kernel = kernel;
  binder.bounds = bounds;
  binder.bound = bound;
  make_queries(&binder, arguments->arrays);
  bound->implicit_count =
      implicit_copy_in(runtime, binder.queries, kernel->array_count, bound->implicit);
  memset(binder.places, 0, kernel->array_count * sizeof *binder.places);
  while (!place_all(&binder))
    ;
  bound->slot_count = 0;
  bound->overlap = false;
  bool is_blind = may_write_a_load(&binder);
  for (int64_t i = 0; i < kernel->array_count; i++) {
    binder.places[i].blind |= is_blind;
    bound->bindings[i] = bind_one(&binder, i);
    bound->sizes[i] = size_of(&binder, i, arguments->arrays[i]);
  }
}

void unbind_arrays(struct runtime *runtime, const struct bound_arrays *bound) {
  for (const struct slot *slot = bound->slots; slot < bound->slots + bound->slot_count; slot++) {
    /* A row table is never written, and may be freed by the calls before its own. */
    if (range_is_empty(slot->written))
      continue;
    slot->block->is_written = true;
    block_forget_bytes(slot->block, slot->written);
    if (!slot->follows_pointers)
      block_forget_rows(runtime, slot->block, slot->written);
  }
  for (int i = 0; i < bound->implicit_count; i++)
    implicit_copy_out(runtime, bound->implicit[i]);
}
