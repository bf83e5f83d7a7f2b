#include "accesses.h"

#include "conflicts.h"
#include "objects.h"
#include "support/integers.h"

#include <assert.h>
#include <string.h>

/* What a probe needs for an access to the piece of its last. */
struct __attribute__((may_alias)) memo {
  struct piece piece;
  int64_t key; /* of its steps, but for what they do */
};
static_assert(sizeof(struct memo) <= ACC_PROBE_WORDS * sizeof(uint64_t), "a probe holds a memo");

static const struct scene *scene;

static struct memo *memo_of(struct acc_probe *probe) { return (struct memo *)probe->own; }

void accesses_begin(const struct scene *next, struct unit *unit) {
  scene = next;
  for (int64_t i = 0; i < unit->own->probe_count; i++)
    memo_of(&unit->own->probes[i])->piece.bytes = 0;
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
static bool aim(struct acc_probe *probe, const char *address, int way) {
  int64_t slot = slot_of(probe, address, way);
  const struct piece *piece = slot < 0 ? NULL : pieces_find(scene->pieces[slot], address);
  if (!piece)
    return false;
  bool contends = scene->is_contended[slot] && !(probe->flags & ACC_ATOMIC);
  *memo_of(probe) =
      (struct memo){*piece, step_key(site_of(probe)->id, ON_DEVICE | (contends ? CONTENDS : 0))};
  return true;
}

__attribute__((noinline)) static void clash(const struct object *object, int64_t offset,
                                            const struct step *step, uint32_t rival,
                                            uint32_t iteration) {
  struct race seen = {.array = object->array,
                      .kernel = scene->point->id,
                      .first = {step->rival.rival, step->rival.rival_writes, rival},
                      .second = {step_site(step->key), step->key & WRITES, iteration},
                      .offset = offset};
  conflicts_note(scene->launch, &seen);
}

static inline void access_cell(const struct acc_run *run, struct object *object, int64_t offset,
                               int64_t bytes, int64_t key) {
  const struct step *step = shadow_step(&the_shadow, object, offset, bytes, key);
  uint32_t iteration = (uint32_t)run->iteration, rival = 0;
  if ((key & CONTENDS) && shadow_contend(object, offset, step, iteration, &rival))
    clash(object, offset, step, rival, iteration);
}

static inline bool is_in_piece(const struct piece *piece, const char *address, int64_t bytes) {
  uint64_t start = (uintptr_t)address - (uintptr_t)piece->low;
  return start < piece->bytes && start + bytes <= piece->bytes;
}

/* A store of more than a word passes no bits, and an atomic one none that matter. */
static inline int way_of_store(const struct acc_probe *probe, const char *address, uint64_t bits) {
  uint64_t old = 0;
  if (probe->flags & ACC_ATOMIC)
    return probe->flags & ACC_READS ? READS | WRITES : WRITES;
  if (probe->bytes == sizeof old)
    memcpy(&old, address, sizeof old);
  else if (probe->bytes < (int64_t)sizeof old)
    memcpy(&old, address, probe->bytes);
  return old == bits && probe->bytes <= (int64_t)sizeof old ? WRITES : WRITES | CHANGES;
}

__attribute__((noinline)) static void access_slowly(const struct acc_run *run,
                                                    struct acc_probe *probe, const char *address,
                                                    int way, uint64_t bits) {
  const struct memo *memo = memo_of(probe);
  if (!is_in_piece(&memo->piece, address, probe->bytes) && !aim(probe, address, way))
    return;
  struct object *object = memo->piece.object;
  int64_t key = memo->key | (way & WRITES ? way_of_store(probe, address, bits) : way);
  int64_t offset = memo->piece.offset + (address - memo->piece.low);
  int64_t end = smaller(offset + probe->bytes, range_bytes(object->host));
  shadow_narrow(&the_shadow, object, offset | end);
  for (int64_t cell = (int64_t)1 << object->shift; offset < end; offset += cell)
    access_cell(run, object, offset, cell, key);
}

static inline void access(const struct acc_run *run, struct acc_probe *probe, const char *address,
                          int way, uint64_t bits) {
  const struct memo *memo = memo_of(probe);
  int64_t offset = memo->piece.offset + (address - memo->piece.low);
  if (is_in_piece(&memo->piece, address, probe->bytes) &&
      shadow_is_cell(memo->piece.object, offset, probe->bytes))
    access_cell(run, memo->piece.object, offset, probe->bytes,
                memo->key | (way & WRITES ? way_of_store(probe, address, bits) : way));
  else
    access_slowly(run, probe, address, way, bits);
}

void acccluster_v1_kernel_read(struct acc_run *run, struct acc_probe *probe, const char *address) {
  access(run, probe, address, READS, 0);
}

void acccluster_v1_kernel_write(struct acc_run *run, struct acc_probe *probe, const char *address,
                                uint64_t bits) {
  access(run, probe, address, WRITES, bits);
}
