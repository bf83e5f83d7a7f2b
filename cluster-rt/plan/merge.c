#include "plan/merge.h"

#include "support/memory.h"
#include "support/reduce.h"

#include <stdlib.h>

/* The one array through which the slot is accessed, or -1. */
static int64_t sole_array(const struct launch *launch, int slot) {
  int64_t array = -1;
  for (int64_t i = 0; i < launch->kernel->access_count; i++) {
    int64_t own = launch->kernel->accesses[i].array;
    if (launch->bindings[own].slot != slot)
      continue;
    if (array >= 0 && own != array)
      return -1;
    array = own;
  }
  return array;
}

/* The size of all the array's accesses, or 0 if they differ. */
static int64_t access_bytes(const struct acc_kernel *kernel, int64_t array) {
  int64_t bytes = 0;
  for (int64_t i = 0; i < kernel->access_count; i++) {
    if (kernel->accesses[i].array != array)
      continue;
    if (bytes && bytes != kernel->accesses[i].bytes)
      return 0;
    bytes = kernel->accesses[i].bytes;
  }
  return bytes;
}

static bool writes_in_units(const struct demand *demand, int slot, int64_t origin, int64_t unit) {
  for (int rank = 0; rank < demand->rank_count; rank++) {
    const struct ranges *set = &demand_use(demand, slot, rank)->writes;
    for (size_t i = 0; i < set->count; i++)
      if ((set->items[i].start - origin) % unit || range_bytes(set->items[i]) % unit)
        return false;
  }
  return true;
}

/* An atomic operation's element is aligned in host memory. Any other lies where its array's
 * pointer says, unless it is a part of an element; then single bytes are safe, since independent
 * iterations do not write the same one. Returns 0 if no unit is safe. */
static int64_t unit_of(const struct launch *launch, int slot, int64_t array,
                       const struct demand *demand) {
  int64_t bytes = access_bytes(launch->kernel, array);
  if (slot_flags(launch, slot) & ACC_ATOMIC)
    return bytes && writes_in_units(demand, slot, -launch->layouts[slot]->misalignment, bytes)
               ? bytes
               : 0;
  bool is_whole = bytes && bytes == launch->kernel->arrays[array].element_bytes;
  return is_whole && writes_in_units(demand, slot, launch->bindings[array].offset, bytes) ? bytes
                                                                                          : 1;
}

static struct blend method_for(const struct launch *launch, int slot, const struct demand *demand) {
  int64_t array = sole_array(launch, slot);
  int64_t unit = array < 0 ? 0 : unit_of(launch, slot, array, demand);
  if (!unit)
    return (struct blend){.kind = BLEND_NONE};
  const struct acc_array *own = &launch->kernel->arrays[array];
  if ((own->flags & ACC_COMMUTATIVE) && unit == type_bytes(own->type))
    return (struct blend){BLEND_REDUCE, unit, own->reducer, own->type};
  return (struct blend){.kind = slot_flags(launch, slot) & ACC_READS ? BLEND_NONE : BLEND_CHANGES,
                        .unit = unit};
}

/* Only one of a reduction's copies needs the old values. */
static void demand_old_values(const struct merge *merge, const struct demand *demand) {
  for (int place = 0; place < merge->contest.rank_count; place++) {
    struct ranges *reads = &demand_use(demand, merge->slot, merge->contest.ranks[place])->reads;
    if (place && merge->blend.kind == BLEND_REDUCE)
      ranges_remove(reads, &merge->contest.bytes);
    else
      ranges_add(reads, &merge->contest.bytes);
  }
}

bool merges_add(struct merges *merges, const struct launch *launch, int slot,
                const struct share *shares, const struct demand *demand) {
  struct blend blend = method_for(launch, slot, demand);
  if (!blend.kind)
    return false;
  size_t count = 0;
  struct contest *contests = contests_find(demand, slot, shares, &count);
  struct ranges defined = layout_defined(launch->layouts[slot]);
  merges->items =
      reserve(merges->items, &merges->capacity, merges->count + count, sizeof *merges->items);
  for (size_t i = 0; i < count; i++) {
    struct merge merge = {slot, blend, contests[i],
                          ranges_difference(&contests[i].bytes, &defined)};
    demand_old_values(&merge, demand);
    merges->items[merges->count++] = merge;
  }
  ranges_free(&defined);
  free(contests);
  return true;
}

void merges_free(struct merges *merges) {
  for (size_t i = 0; i < merges->count; i++) {
    ranges_free(&merges->items[i].contest.bytes);
    free(merges->items[i].contest.ranks);
    ranges_free(&merges->items[i].undefined);
  }
  free(merges->items);
  *merges = (struct merges){0};
}
