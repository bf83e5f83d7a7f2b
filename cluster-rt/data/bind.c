/* A pointer alone does not identify a mapping: with a[1:n] it lies outside, and may lie inside a
 * neighbour's. So the bytes that the kernel touches decide, and the pointer breaks ties. */
#include "data/bind.h"

#include "data/mapping.h"
#include "data/subarray.h"
#include "data/transfer.h"
#include "support/integers.h"

#include <assert.h>
#include <inttypes.h>

/* One argument, with its reach in host addresses. */
struct query {
  const struct acc_site *site;
  const struct acc_array *array;
  int64_t pointer;
  struct range variable; /* empty for a pointer */
  struct range possible, certain;
};

static struct range shifted(struct range range, int64_t by) {
  return (struct range){range.start + by, range.end + by};
}

/* How strongly the pointer suggests the mapping; 0 for not at all. */
static int kinship(const struct mapping *mapping, const struct query *query) {
  if (mapping->base == query->pointer || mapping->latest_base == query->pointer)
    return 2;
  return (mapping->host.start <= query->pointer && query->pointer < mapping->host.end) ||
         range_overlaps(mapping->host, query->variable);
}

/* Of the mappings that overlap `where`, the closest kin, and of those the one named last. */
static struct mapping *closest_kin(const struct table *table, const struct query *query,
                                   struct range where) {
  struct mapping *best = NULL;
  int best_kinship = 0;
  for (size_t i = table_seek(table, where.start);
       i < table->count && table->mappings[i]->host.start < where.end; i++) {
    struct mapping *mapping = table->mappings[i];
    int own = kinship(mapping, query);
    if (own > best_kinship || (best && own == best_kinship && mapping->named_by > best->named_by)) {
      best = mapping;
      best_kinship = own;
    }
  }
  return best;
}

/* A pointer moved off its array, as a - 1 is, still has most of its reach in the mapping. */
static struct mapping *holding_most_of(const struct table *table, struct range reach) {
  int64_t middle = reach.start + (reach.end - reach.start) / 2;
  struct mapping *mapping = table_find(table, (struct range){middle, middle + 1});
  if (!mapping)
    return NULL;
  struct range common = range_intersection(mapping->host, reach);
  return common.end - common.start >= (reach.end - reach.start) / 2 ? mapping : NULL;
}

static struct mapping *find_mapping(const struct table *table, const struct query *query) {
  struct mapping *mapping = NULL;
  if (!range_is_empty(query->certain)) {
    mapping = closest_kin(table, query, query->certain);
    if (!mapping)
      mapping = table_find(table, query->certain);
  } else {
    mapping = closest_kin(table, query, query->possible);
    if (!mapping && range_is_empty(query->variable))
      mapping = holding_most_of(table, query->possible);
  }
  /* A mapping of the same array that the launch misses: a guard may keep it from being used. */
  return mapping ? mapping : closest_kin(table, query, (struct range){INT64_MIN, INT64_MAX});
}

static void describe(const struct query *query, char description[DESCRIPTION_BYTES]) {
  int64_t element = larger(1, query->array->element_bytes);
  int64_t first = divide_down(query->certain.start - query->pointer, element);
  int64_t end = divide_up(query->certain.end - query->pointer, element);
  if (range_is_empty(query->certain))
    snprintf(description, DESCRIPTION_BYTES, "'%s'", query->array->name);
  else
    snprintf(description, DESCRIPTION_BYTES, "'%s[%" PRId64 ":%" PRId64 "]'", query->array->name,
             first, end - first);
}

static void check_inside(struct runtime *runtime, const struct query *query,
                         const struct mapping *mapping) {
  if (range_covers(mapping->host, query->certain))
    return;
  char description[DESCRIPTION_BYTES];
  describe(query, description);
  mapping_fail_partly(runtime, query->site, description, mapping, "narrow this loop");
}

static _Noreturn void fail_absent(struct runtime *runtime, const struct query *query) {
  char description[DESCRIPTION_BYTES];
  describe(query, description);
  report_error(query->site,
               "%s is not on the device; name it in a data clause, such as copy(%s[0:n]), here or "
               "on an enclosing data region",
               description, query->array->name);
  runtime_abort(runtime);
}

static struct mapping *map_implicitly(struct runtime *runtime, const struct query *query) {
  struct acc_clause clause = {.kind = ACC_COPY,
                              .name = query->array->name,
                              .base = (void *)(intptr_t)query->pointer,
                              .element_bytes = query->variable.end - query->variable.start};
  runtime->table.directives++;
  struct mapping *mapping = mapping_create(runtime, query->site, &clause, query->variable);
  struct subarray whole = subarray_of(&clause);
  transfer_to_device(runtime, mapping, &whole.box);
  mapping->copied_in = true;
  return mapping;
}

static struct query query_of(const struct acc_kernel *kernel, int64_t index,
                             const struct acc_array_argument *arguments,
                             const struct reach *reaches) {
  int64_t pointer = address_of(arguments[index].pointer);
  return (struct query){&kernel->site,
                        &kernel->arrays[index],
                        pointer,
                        {pointer, pointer + arguments[index].bytes},
                        shifted(reaches[index].possible, pointer),
                        shifted(reaches[index].certain, pointer)};
}

static int slot_for(struct bound_arrays *bound, struct mapping *mapping) {
  int slot = 0;
  while (slot < bound->slot_count && bound->slots[slot].mapping != mapping)
    slot++;
  if (slot == bound->slot_count)
    bound->slots[bound->slot_count++] = (struct slot){.mapping = mapping};
  return slot;
}

static bool needs_implicit_copy(const struct table *table, const struct query *query) {
  return !range_is_empty(query->variable) && !range_is_empty(query->possible) &&
         !(query->array->flags & ACC_MUST_BE_PRESENT) && !table_find(table, query->variable);
}

/* A null pointer or a zero-length subarray is no error as long as a guard may protect it. */
static bool may_be_absent(const struct table *table, const struct query *query) {
  return range_is_empty(query->certain) &&
         (!query->pointer || table_has_empty(table, query->pointer));
}

static struct binding bind_one(struct runtime *runtime, const struct query *query, bool written,
                               struct bound_arrays *bound) {
  if (range_is_empty(query->possible))
    return (struct binding){.slot = -1};
  struct mapping *mapping = find_mapping(&runtime->table, query);
  if (!mapping && may_be_absent(&runtime->table, query))
    return (struct binding){.slot = -1};
  if (!mapping)
    fail_absent(runtime, query);
  check_inside(runtime, query, mapping);
  int number = slot_for(bound, mapping);
  struct slot *slot = &bound->slots[number];
  slot->written |= written;
  bound->overlap |= ++slot->arguments > 1 && slot->written;
  return (struct binding){.slot = number, .offset = query->pointer - mapping->host.start};
}

void bind_arrays(struct runtime *runtime, const struct acc_kernel *kernel,
                 const struct acc_array_argument *arguments, const struct reach *reaches,
                 struct bound_arrays *bound) {
  assert(kernel->array_count <= MAX_SLOTS);
  bound->slot_count = 0;
  bound->overlap = false;
  /* These come first, because another argument may point into one of them. */
  for (int64_t i = 0; i < kernel->array_count; i++) {
    struct query query = query_of(kernel, i, arguments, reaches);
    if (needs_implicit_copy(&runtime->table, &query))
      bound->slots[slot_for(bound, map_implicitly(runtime, &query))].implicit = true;
  }
  for (int64_t i = 0; i < kernel->array_count; i++) {
    struct query query = query_of(kernel, i, arguments, reaches);
    bound->bindings[i] = bind_one(runtime, &query, !range_is_empty(reaches[i].written), bound);
  }
}

void unbind_arrays(struct runtime *runtime, const struct bound_arrays *bound) {
  for (const struct slot *slot = bound->slots; slot < bound->slots + bound->slot_count; slot++) {
    if (!slot->implicit)
      continue;
    struct box whole = {.start = slot->mapping->host.start, .bytes = slot->mapping->layout->size};
    if (slot->written)
      transfer_from_device(runtime, slot->mapping, &whole);
    mapping_destroy(runtime, slot->mapping);
  }
}
