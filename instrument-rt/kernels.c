#include "kernels.h"

#include "accesses.h"
#include "conflicts.h"
#include "executor.h"
#include "objects.h"
#include "support/integers.h"
#include "support/memory.h"
#include "support/reduce.h"
#include "uses.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local struct acc_native_kernel *native;
static struct scene scene;
static struct acc_view views[MAX_SLOTS];
static uint64_t *header; /* of the reply */

void acccluster_v1_next_kernel(struct acc_native_kernel *kernel) { native = kernel; }

static void mention_argument(int64_t array) {
  const struct acc_array *own = &scene.launch->kernel->arrays[array];
  const struct binding *binding = &scene.bound->bindings[array];
  const struct pieces *pieces = scene.pieces[binding->slot];
  struct range extent = binding_extent(scene.launch, binding);
  for (const struct piece *piece = pieces->items; piece != pieces->items + pieces->count; piece++) {
    int64_t start = piece->low - pieces->low, first = piece->object->host.start + piece->offset;
    if (piece->object->tags && !range_overlaps(extent, bytes_at(start, (int64_t)piece->bytes)))
      continue;
    use_for(
        &(struct mention){scene.point, FIRST_ARGUMENT - array, .kind = "kernel", .name = own->name,
                          .element_bytes = own->element_bytes,
                          .base = own->flags & ACC_ROWS ? first : first + binding->offset - start},
        piece->object);
  }
}

/* So that the kernel need not change the tags that it is looking at. */
static void fit_cells(const struct acc_probe *probe) {
  const struct binding *binding = &scene.bound->bindings[probe->array];
  const struct pieces *pieces = binding->slot < 0 ? NULL : scene.pieces[binding->slot];
  if (pieces && pieces->count == 1)
    shadow_narrow(&the_shadow, pieces->items->object,
                  probe->bytes | pieces->items->offset | (int64_t)pieces->items->bytes);
}

/* Rows have tags of their own, so each read of a block of them calls the hook. */
static struct acc_view view_of(const struct binding *binding) {
  const struct pieces *pieces = scene.pieces[binding->slot];
  struct acc_view view = {.base = (char *)pieces->low + binding->offset};
  const struct piece *piece = pieces->items;
  if (pieces->count != 1)
    return view;
  int shift = piece->object->shift;
  return (struct acc_view){view.base,    piece->low,
                           piece->bytes, piece->object->tags + (piece->offset >> shift),
                           shift,        the_shadow.cohorts.first_mark};
}

/* A kernel that resumes after MPI calls numbers its iterations afresh, so a conflict would name the
 * wrong ones. */
static bool is_resumed(const struct launch *launch) {
  return launch->kernel->frame_bytes && launch->scalars[launch->kernel->scalar_count - 1];
}

static void contend_for(int slot) {
  const struct pieces *pieces = scene.pieces[slot];
  scene.is_contended[slot] = conflicts_are_possible(scene.launch) && !is_resumed(scene.launch) &&
                             !range_is_empty(scene.bound->slots[slot].written);
  for (size_t i = 0; scene.is_contended[slot] && i < pieces->count; i++)
    shadow_need_stamps(pieces->items[i].object);
}

/* The frames of a kernel that calls MPI are private memory, which has no objects. */
static const struct pieces *pieces_in_slot(int slot) {
  static struct pieces frames;
  const struct block *block = scene.bound->slots[slot].block;
  for (int64_t i = 0; i < scene.launch->kernel->array_count; i++)
    if ((scene.launch->kernel->arrays[i].flags & ACC_FRAMES) &&
        scene.bound->bindings[i].slot == slot) {
      frames = (struct pieces){.low = executor_memory(block), .bytes = block->layout->size};
      return &frames;
    }
  return pieces_of(scene.runtime, block);
}

void kernels_prepare(struct runtime *runtime, struct site *point, const struct launch *launch,
                     const struct bound_arrays *bound) {
  if (!native) {
    report_error(&launch->kernel->site, "this kernel is not instrumented; compile every file that "
                                        "has directives with --instrument");
    runtime_abort(runtime);
  }
  scene.runtime = runtime;
  scene.point = point;
  scene.launch = launch;
  scene.bound = bound;
  unit_of(&native->unit)->launch = point;
  for (int slot = 0; slot < bound->slot_count; slot++)
    scene.pieces[slot] = pieces_in_slot(slot);
  for (int64_t i = 0; i < launch->kernel->array_count; i++)
    if (bound->bindings[i].slot >= 0)
      mention_argument(i);
  for (int64_t i = 0; i < native->unit.probe_count; i++)
    if (native->unit.probes[i].array >= 0)
      fit_cells(&native->unit.probes[i]);
  for (int slot = 0; slot < bound->slot_count; slot++)
    contend_for(slot);
  for (int64_t i = 0; i < launch->kernel->array_count; i++)
    views[i] = bound->bindings[i].slot < 0 ? (struct acc_view){0} : view_of(&bound->bindings[i]);
}

void kernels_forget_native(void) { native = NULL; }

static void fill_with_identity(const struct acc_array *array, char *part, int64_t bytes) {
  bool is_complex = array->type == ACC_COMPLEX_FLOAT || array->type == ACC_COMPLEX_DOUBLE;
  int64_t type = !is_complex                        ? array->type
                 : array->type == ACC_COMPLEX_FLOAT ? ACC_FLOAT
                                                    : ACC_DOUBLE;
  uint64_t identity = reduce_identity(array->reducer, type);
  int64_t unit = type_bytes(type);
  for (int64_t i = 0; i < bytes / unit; i++)
    memcpy(part + i * unit, is_complex && i % 2 ? &(uint64_t){0} : &identity, unit);
}

/* Memory for the arrays that are not the program's. A reply is only aligned for words. */
static void start_parts(uint64_t *reply) {
  const struct acc_kernel *kernel = scene.launch->kernel;
  int64_t word = ACC_RESULT_HEADER + kernel->reduction_count;
  for (int64_t i = 0; i < kernel->array_count; i++) {
    int64_t flags = kernel->arrays[i].flags, bytes = scene.bound->sizes[i];
    assert(reply || !(flags & REPLIED_FLAGS));
    if (flags & (ACC_SCRATCH | ACC_REDUCED))
      views[i].base = allocate_raw(bytes);
    if (flags & ACC_REDUCED)
      fill_with_identity(&kernel->arrays[i], views[i].base, bytes);
    if (reply && (flags & ACC_PRINT_LOG)) {
      views[i].base = (char *)&reply[word];
      reply[word] = 0;
      reply[word + 1] = words_of(bytes) - LOG_HEADER_WORDS;
    }
    word += flags & REPLIED_FLAGS ? words_of(bytes) : 0;
  }
}

static void end_parts(uint64_t *reply) {
  const struct acc_kernel *kernel = scene.launch->kernel;
  int64_t word = ACC_RESULT_HEADER + kernel->reduction_count;
  for (int64_t i = 0; i < kernel->array_count; i++) {
    int64_t flags = kernel->arrays[i].flags, bytes = scene.bound->sizes[i];
    if (reply && (flags & ACC_REDUCED))
      memcpy(&reply[word], views[i].base, bytes);
    if (flags & (ACC_SCRATCH | ACC_REDUCED))
      free(views[i].base);
    word += flags & REPLIED_FLAGS ? words_of(bytes) : 0;
  }
}

/* A site whose elements had all been read already never called its hook. */
static void note_quiet_reads(const struct unit *unit) {
  for (int64_t i = 0; i < unit->own->probe_count; i++) {
    const struct acc_probe *probe = &unit->own->probes[i];
    if (probe->array >= 0 && views[probe->array].tags && (probe->flags & ACC_READS) &&
        probe->witness->ran)
      notes_touch(
          &scene.pieces[scene.bound->bindings[probe->array].slot]->items->object->array->notes,
          unit->sites[i].id, DEVICE, false, the_shadow.cohorts.tick);
  }
}

void kernels_run(uint64_t *reply) {
  const struct acc_kernel *kernel = scene.launch->kernel;
  assert(reply || !kernel->reduction_count);
  uint64_t unused[ACC_RESULT_HEADER];
  header = memset(reply ? reply : unused, 0, sizeof unused);
  struct acc_run run = {.bounds = scene.launch->bounds,
                        .views = views,
                        .scalars = scene.launch->scalars,
                        .results = header + ACC_RESULT_HEADER};
  for (int64_t i = 0; i < kernel->reduction_count; i++)
    run.results[i] = reduce_identity(kernel->reductions[i].reducer, kernel->reductions[i].type);
  start_parts(reply);
  accesses_begin(&scene, &native->unit);
  native->run(&run);
  note_quiet_reads(unit_of(&native->unit));
  end_parts(reply);
  header = NULL;
}

void acccluster_v1_kernel_check(struct acc_run *run, int64_t check, int64_t subscript,
                                int64_t own) {
  (void)run;
  header[0] = check + 1;
  header[1] = subscript;
  header[2] = own;
}

/* A record that does not fit leaves a word that is no format's, to show where the others end. */
void acccluster_v1_kernel_print(uint64_t *log, int64_t count, const uint64_t *words) {
  uint64_t used = log[0], room = log[1];
  log[0] += count;
  if (used + count <= room)
    memcpy(log + LOG_HEADER_WORDS + used, words, count * sizeof *words);
  else if (used < room)
    log[LOG_HEADER_WORDS + used] = UINT64_MAX;
}

int64_t acccluster_v1_kernel_row(const uint64_t *table, uint64_t address) {
  uint64_t low = 0, high = table[0];
  if (!high)
    return 0;
  while (high - low > 1) {
    uint64_t middle = (low + high) / 2;
    *(table[1 + 2 * middle] <= address ? &low : &high) = middle;
  }
  return (int64_t)(table[2 + 2 * low] + (address - table[1 + 2 * low]));
}
