#include "plan/merge.h"

#include "support/reduce.h"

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

static bool is_in_units(const struct ranges *set, int64_t origin, int64_t unit) {
  for (size_t i = 0; i < set->count; i++)
    if ((set->items[i].start - origin) % unit || range_bytes(set->items[i]) % unit)
      return false;
  return true;
}

/* An atomic operation's element is aligned in host memory. Any other lies where its array's
 * pointer says, unless it is a part of an element; then single bytes are safe, since independent
 * iterations do not write the same one. Returns 0 if no unit is safe. */
static int64_t unit_of(const struct launch *launch, int slot, int64_t array,
                       const struct ranges *written) {
  int64_t bytes = access_bytes(launch->kernel, array);
  if (slot_flags(launch, slot) & ACC_ATOMIC)
    return bytes && is_in_units(written, -launch->layouts[slot]->misalignment, bytes) ? bytes : 0;
  bool is_whole = bytes && bytes == launch->kernel->arrays[array].element_bytes;
  return is_whole && is_in_units(written, launch->bindings[array].offset, bytes) ? bytes : 1;
}

struct blend merge_method(const struct launch *launch, int slot, const struct ranges *written,
                          bool is_independent) {
  int64_t array = sole_array(launch, slot);
  int64_t unit = array < 0 || !is_independent ? 0 : unit_of(launch, slot, array, written);
  if (!unit)
    return (struct blend){.kind = BLEND_NONE};
  const struct acc_array *own = &launch->kernel->arrays[array];
  if ((own->flags & ACC_COMMUTATIVE) && unit == type_bytes(own->type))
    return (struct blend){BLEND_REDUCE, unit, own->reducer, own->type};
  return (struct blend){.kind = slot_flags(launch, slot) & ACC_READS ? BLEND_NONE : BLEND_CHANGES,
                        .unit = unit};
}
