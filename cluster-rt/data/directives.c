#include "data/directives.h"

#include "data/mapping.h"
#include "data/subarray.h"
#include "data/transfer.h"

#include <assert.h>

#define FOR_EACH_CLAUSE(clause, directive)                                                         \
  for (const struct acc_clause *(clause) = (directive)->clauses;                                   \
       (clause) != (directive)->clauses + (directive)->clause_count; (clause)++)

static _Noreturn void fail(struct runtime *runtime, const struct acc_directive *directive,
                           const struct acc_clause *clause, const char *problem) {
  char description[DESCRIPTION_BYTES];
  subarray_describe(clause, description);
  report_error(&directive->site, "%s %s", description, problem);
  runtime_abort(runtime);
}

static void check_shapes(struct runtime *runtime, const struct acc_directive *directive,
                         bool gaps_allowed) {
  FOR_EACH_CLAUSE(clause, directive) {
    enum subarray_state state = subarray_of(clause).state;
    if (state == SUBARRAY_NEGATIVE)
      fail(runtime, directive, clause, "has a negative length; a subarray is [start:length]");
    if (state == SUBARRAY_TOO_LARGE)
      fail(runtime, directive, clause, "is larger than any memory; check its start and length");
    if (state == SUBARRAY_GAPPED && !gaps_allowed)
      fail(runtime, directive, clause,
           "is not contiguous, which only 'update' allows; name all of its inner dimensions");
  }
}

/* The mapping that covers `host`, or null if none of it is present. */
static struct mapping *find_whole(struct runtime *runtime, const struct acc_directive *directive,
                                  const struct acc_clause *clause, struct range host) {
  struct mapping *mapping = table_find(&runtime->table, host);
  if (mapping && !range_covers(mapping->host, host)) {
    char description[DESCRIPTION_BYTES];
    subarray_describe(clause, description);
    mapping_fail_partly(runtime, &directive->site, description, mapping, "narrow this one");
  }
  return mapping;
}

/* Whether a clause's bytes must be in the same mapping as `host`, which `first` began. */
static bool joins(const struct table *table, const struct acc_clause *first, struct range host,
                  const struct acc_clause *clause) {
  struct range own = subarray_of(clause).hull;
  bool adjoins = clause->base == first->base && (own.start == host.end || own.end == host.start);
  return clause->kind != ACC_PRESENT && !range_is_empty(own) &&
         (adjoins || range_overlaps(own, host)) && !table_find(table, own);
}

/* One mapping serves all of a directive's clauses that overlap, as copyin(a[0:n]) and
 * copyout(a[1:n]) do, whatever their order. */
static struct mapping *create_joined(struct runtime *runtime, const struct acc_directive *directive,
                                     const struct acc_clause *first) {
  struct range host = subarray_of(first).hull;
  const struct acc_clause *model = first;
  for (bool grew = true; grew;) {
    grew = false;
    FOR_EACH_CLAUSE(clause, directive) {
      if (!joins(&runtime->table, first, host, clause))
        continue;
      struct range own = subarray_of(clause).hull;
      grew |= !range_covers(host, own);
      if (!subarray_hint(model) && (subarray_hint(clause) || range_covers(own, host)))
        model = clause;
      host = range_hull(host, own);
    }
  }
  return mapping_create(runtime, &directive->site, model, host);
}

static int64_t *count_of(struct mapping *mapping, enum lifetime lifetime) {
  return lifetime == STRUCTURED ? &mapping->structured : &mapping->dynamic;
}

static void enter_clause(struct runtime *runtime, const struct acc_directive *directive,
                         const struct acc_clause *clause, enum lifetime lifetime) {
  struct subarray subarray = subarray_of(clause);
  if (subarray.state == SUBARRAY_EMPTY) {
    if (lifetime == STRUCTURED)
      table_add_empty(&runtime->table, address_of(clause->base));
    return;
  }
  struct mapping *mapping = find_whole(runtime, directive, clause, subarray.hull);
  if (!mapping && clause->kind == ACC_PRESENT)
    fail(runtime, directive, clause,
         "is not on the device; put it in an enclosing data region, or use 'copy' for 'present'");
  if (!mapping)
    mapping = create_joined(runtime, directive, clause);
  ++*count_of(mapping, lifetime);
  mapping->latest_base = address_of(clause->base);
  mapping->named_by = runtime->table.directives;
  if (mapping->made_by == runtime->table.directives &&
      (clause->kind == ACC_COPY || clause->kind == ACC_COPYIN)) {
    transfer_to_device(runtime, mapping, &subarray.box);
    mapping->copied_in = true;
  }
}

void directive_enter(struct runtime *runtime, const struct acc_directive *directive,
                     enum lifetime lifetime) {
  check_shapes(runtime, directive, false);
  runtime->table.directives++;
  /* `present` comes last, since another clause of the directive may be what makes it true. */
  FOR_EACH_CLAUSE(clause, directive) {
    if (clause->kind != ACC_PRESENT)
      enter_clause(runtime, directive, clause, lifetime);
  }
  FOR_EACH_CLAUSE(clause, directive) {
    if (clause->kind == ACC_PRESENT)
      enter_clause(runtime, directive, clause, lifetime);
  }
}

static void release_clause(struct runtime *runtime, const struct acc_directive *directive,
                           const struct acc_clause *clause, enum lifetime lifetime) {
  struct subarray subarray = subarray_of(clause);
  if (subarray.state == SUBARRAY_EMPTY) {
    if (lifetime == STRUCTURED)
      table_remove_empty(&runtime->table, address_of(clause->base));
    return;
  }
  struct mapping *mapping = find_whole(runtime, directive, clause, subarray.hull);
  assert(lifetime == DYNAMIC || (mapping && mapping->structured > 0));
  if (!mapping)
    return;
  int64_t *count = count_of(mapping, lifetime);
  *count = *count && !(directive->flags & ACC_FINALIZE) ? *count - 1 : 0;
}

/* The clause's mapping, if nothing refers to it any more. */
static struct mapping *find_released(const struct table *table, const struct subarray *subarray) {
  struct mapping *mapping = table_find(table, subarray->hull);
  return mapping && !mapping->structured && !mapping->dynamic ? mapping : NULL;
}

/* In three passes, so that a copyout is made whichever of a variable's clauses comes last. */
void directive_exit(struct runtime *runtime, const struct acc_directive *directive,
                    enum lifetime lifetime) {
  check_shapes(runtime, directive, false);
  FOR_EACH_CLAUSE(clause, directive) { release_clause(runtime, directive, clause, lifetime); }
  FOR_EACH_CLAUSE(clause, directive) {
    struct subarray subarray = subarray_of(clause);
    const struct mapping *mapping = find_released(&runtime->table, &subarray);
    if (mapping && (clause->kind == ACC_COPY || clause->kind == ACC_COPYOUT))
      transfer_from_device(runtime, mapping, &subarray.box);
  }
  FOR_EACH_CLAUSE(clause, directive) {
    struct subarray subarray = subarray_of(clause);
    struct mapping *mapping = find_released(&runtime->table, &subarray);
    if (mapping)
      mapping_destroy(runtime, mapping);
  }
}

void directive_update(struct runtime *runtime, const struct acc_directive *directive) {
  check_shapes(runtime, directive, true);
  FOR_EACH_CLAUSE(clause, directive) {
    struct subarray subarray = subarray_of(clause);
    struct mapping *mapping = find_whole(runtime, directive, clause, subarray.hull);
    if (mapping && clause->kind == ACC_UPDATE_DEVICE)
      transfer_to_device(runtime, mapping, &subarray.box);
    else if (mapping)
      transfer_from_device(runtime, mapping, &subarray.box);
    else if (subarray.state != SUBARRAY_EMPTY && !(directive->flags & ACC_IF_PRESENT))
      fail(runtime, directive, clause,
           "is not on the device; put it in an enclosing data region, or add 'if_present'");
  }
}
