#include "accesses.h"

#include "conflicts.h"
#include "objects.h"
#include "support/integers.h"
#include "support/memory.h"

#include <string.h>

/* What a probe needs to do again, to a cell of the same piece, what it did last. */
struct memo {
  const char *low;
  uint64_t cell_count; /* 0 unless each of its accesses is one cell */
  int64_t shift, cell_bytes;
  int32_t *tags;
  uint32_t *stamps;
  int64_t offset;        /* of the first cell in its object */
  uint64_t value_mask;   /* the bits of a word that a store replaces */
  struct step *steps[2]; /* the latest that left the value as it was, and that changed it */
  struct piece piece;
  int64_t key; /* of its steps, but for what they do */
};

static const struct scene *scene;
static struct memo *memos;
static size_t memo_capacity;

/* No tag leads to it. */
static struct step no_step = {.old_tag = INT32_MIN};

static struct memo *memo_of(const struct acc_probe *probe) {
  return pointer_to((int64_t)probe->own[0]);
}

void accesses_begin(const struct scene *next, const struct acc_unit *unit) {
  scene = next;
  memos = reserve(memos, &memo_capacity, unit->probe_count, sizeof *memos);
  for (int64_t i = 0; i < unit->probe_count; i++) {
    memos[i] = (struct memo){0};
    unit->probes[i].groove.count = 0;
    unit->probes[i].own[0] = address_of(&memos[i]);
  }
}

/* On a device it would be undefined. Here it would damage the recorder. */
static _Noreturn void fail_outside(const struct acc_probe *probe, int way) {
  const struct site *site = site_of(probe);
  report_error(&(struct acc_site){site->file, site->line},
               "this %s '%s' outside the part that is on the device; widen its data clause, or "
               "correct the subscript",
               way & WRITES ? "writes" : "reads", scene->launch->kernel->arrays[probe->array].name);
  runtime_abort(scene->runtime);
}

static bool is_in_slot(int64_t slot, const char *address, int64_t bytes) {
  const struct pieces *pieces = scene->pieces[slot];
  return address >= pieces->low && address - pieces->low <= pieces->bytes - bytes;
}

/* -1 for memory that is no array's, which a probe of several arrays may reach. */
static int64_t slot_of(const struct acc_probe *probe, const char *address, int way) {
  for (int64_t slot = 0; probe->array < 0 && slot < scene->bound->slot_count; slot++)
    if (is_in_slot(slot, address, probe->bytes))
      return slot;
  if (probe->array < 0 || (scene->launch->kernel->arrays[probe->array].flags & PART_FLAGS))
    return -1;
  int64_t slot = scene->bound->bindings[probe->array].slot;
  if (slot < 0 || !is_in_slot(slot, address, probe->bytes))
    fail_outside(probe, way);
  return slot;
}

/* Returns false if the address is in no object. */
static bool aim(const struct acc_probe *probe, const char *address, int way) {
  int64_t slot = slot_of(probe, address, way);
  const struct piece *piece = slot < 0 ? NULL : pieces_find(scene->pieces[slot], address);
  if (!piece)
    return false;
  bool contends = scene->is_contended[slot] && !(probe->flags & ACC_ATOMIC);
  struct memo *memo = memo_of(probe);
  memo->piece = *piece;
  memo->key = step_key(site_of(probe)->id, ON_DEVICE | (contends ? CONTENDS : 0));
  memo->steps[0] = memo->steps[1] = &no_step;
  return true;
}

static void clash(const struct object *object, int64_t offset, const struct step *step,
                  uint32_t rival, uint32_t iteration) {
  struct race seen = {.array = object->array,
                      .kernel = scene->point->id,
                      .first = {step->rival.rival, step->rival.rival_writes, rival},
                      .second = {step_site(step->key), step->key & WRITES, iteration},
                      .offset = offset};
  conflicts_note(scene->launch, &seen);
}

static bool is_in_piece(const struct piece *piece, const char *address, int64_t bytes) {
  uint64_t start = (uintptr_t)address - (uintptr_t)piece->low;
  return start < piece->bytes && start + bytes <= piece->bytes;
}

/* The executor leaves a spare word after each block. */
static inline bool changes(const struct memo *memo, const char *address, uint64_t bits) {
  uint64_t old = 0;
  memcpy(&old, address, sizeof old);
  return (old ^ bits) & memo->value_mask;
}

/* A store of more than a word passes no bits, and an atomic one none that matter. */
static int way_of_store(const struct acc_probe *probe, const char *address, uint64_t bits) {
  struct memo *memo = memo_of(probe);
  int way = probe->flags & ACC_READS ? READS | WRITES : WRITES;
  if (probe->flags & ACC_ATOMIC)
    return way;
  if (probe->bytes > (int64_t)sizeof bits)
    return way | CHANGES;
  memo->value_mask = UINT64_MAX >> (64 - 8 * probe->bytes);
  return changes(memo, address, bits) ? way | CHANGES : way;
}

static void remember_cells(struct memo *memo, int64_t bytes) {
  const struct piece *piece = &memo->piece;
  const struct object *object = piece->object;
  memo->low = piece->low;
  memo->shift = object->shift;
  memo->cell_bytes = bytes;
  memo->offset = piece->offset;
  memo->cell_count = shadow_is_cell(object, piece->offset, bytes) ? piece->bytes >> memo->shift : 0;
  memo->tags = object->tags + (piece->offset >> memo->shift);
  memo->stamps = object->stamps ? object->stamps + (piece->offset >> memo->shift) : NULL;
}

_Static_assert(offsetof(struct step, run.end) == offsetof(struct acc_stride, end) &&
                   offsetof(struct step, tag) == offsetof(struct acc_stride, tag) &&
                   offsetof(struct step, old_tag) == offsetof(struct acc_stride, old_tag),
               "a step begins as a stride");

/* A step that may conflict needs its stamp compared, which only the hooks do. */
static void cut_groove(struct acc_probe *probe, const struct memo *memo, struct step *step) {
  if (!step->rival.rival)
    probe->groove = (struct acc_groove){memo->low,
                                        memo->cell_count,
                                        memo->offset,
                                        memo->tags,
                                        step->stamps ? memo->stamps : NULL,
                                        (struct acc_stride *)step};
}

__attribute__((noinline)) static void access_slowly(const struct acc_run *run,
                                                    struct acc_probe *probe, const char *address,
                                                    uint64_t bits, int way) {
  struct memo *memo = memo_of(probe);
  if (!is_in_piece(&memo->piece, address, probe->bytes) && !aim(probe, address, way))
    return;
  struct object *object = memo->piece.object;
  int64_t key = memo->key | (way & WRITES ? way_of_store(probe, address, bits) : way);
  int64_t offset = memo->piece.offset + (address - memo->piece.low);
  int64_t end = smaller(offset + probe->bytes, range_bytes(object->host));
  if ((offset | end) & (((int64_t)1 << object->shift) - 1))
    shadow_narrow(&the_shadow, object, offset | end);
  uint32_t iteration = (uint32_t)run->iteration, rival = 0;
  for (int64_t cell = (int64_t)1 << object->shift; offset < end; offset += cell) {
    struct step *step = shadow_step(&the_shadow, object, offset, cell, key);
    if ((key & CONTENDS) && shadow_contend(object, offset, step, iteration, &rival))
      clash(object, offset, step, rival, iteration);
    memo->steps[!!(key & CHANGES)] = step;
  }
  remember_cells(memo, probe->bytes);
  if (!(key & WRITES) || (key & CHANGES))
    cut_groove(probe, memo, memo->steps[!!(key & CHANGES)]);
}

static inline bool repeat_step(const struct acc_run *run, const struct memo *memo,
                               struct step *step, uint64_t cell, int64_t distance) {
  if (memo->tags[cell] != step->old_tag ||
      (step->rival.rival && memo->stamps[cell] != (uint32_t)run->iteration))
    return false;
  if (step->is_idle)
    return true;
  if (step->run.end != memo->offset + distance)
    return false;
  step->run.end = memo->offset + distance + memo->cell_bytes;
  memo->tags[cell] = step->tag;
  if (step->stamps)
    memo->stamps[cell] = (uint32_t)run->iteration;
  return true;
}

/* It calls nothing, and so needs no frame. Returns false if it has done nothing. */
static inline bool access_again(const struct acc_run *run, const struct memo *memo,
                                const char *address, uint64_t bits, int way) {
  uint64_t distance = (uintptr_t)address - (uintptr_t)memo->low;
  /* A rotation, so that a misaligned address is out of range too. */
  uint64_t cell = distance >> memo->shift | distance << (-memo->shift & 63);
  if (cell >= memo->cell_count)
    return false;
  /* A branch, not a subscript: the rest need not wait for the old value to be loaded. */
  if (way == WRITES && __builtin_expect(changes(memo, address, bits), true))
    return repeat_step(run, memo, memo->steps[1], cell, (int64_t)distance);
  return repeat_step(run, memo, memo->steps[0], cell, (int64_t)distance);
}

void acccluster_v1_kernel_read(struct acc_run *run, struct acc_probe *probe, const char *address) {
  if (!access_again(run, memo_of(probe), address, 0, READS))
    access_slowly(run, probe, address, 0, READS);
}

void acccluster_v1_kernel_write(struct acc_run *run, struct acc_probe *probe, const char *address,
                                uint64_t bits) {
  if (!access_again(run, memo_of(probe), address, bits, WRITES))
    access_slowly(run, probe, address, bits, WRITES);
}
