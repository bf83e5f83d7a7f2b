#include "data/regions.h"

#include "data/directives.h"
#include "data/observer.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

struct region {
  const struct acc_directive *directive;
  struct sections sections;
  /* Of the rows that were known to be present, and so were not counted one by one. */
  const struct acc_clause **abridged;
  size_t abridged_count, abridged_capacity;
};

static uint64_t *known_rows(struct runtime *runtime, uint64_t signature) {
  return &runtime->regions.known_rows[signature % KNOWN_ROWS];
}

/* It holds until one of the rows' mappings goes. */
static uint64_t stamp(const struct runtime *runtime, uint64_t signature) {
  return signature + runtime->table.row_changes + 1;
}

static void abridge(struct region *region, const struct acc_clause *clause) {
  region->abridged = reserve(region->abridged, &region->abridged_capacity,
                             region->abridged_count + 1, sizeof *region->abridged);
  region->abridged[region->abridged_count++] = clause;
}

/* A kernel in a time loop names the same rows at every step. */
static void add_clause(struct runtime *runtime, struct region *region,
                       const struct acc_clause *clause) {
  int last_level = clause_last_level(clause);
  if (last_level && clause->kind != ACC_NO_CREATE &&
      !(clause->flags & (ACC_ALWAYS_IN | ACC_ALWAYS_OUT))) {
    uint64_t signature = clause_signature(clause);
    if (*known_rows(runtime, signature) == stamp(runtime, signature)) {
      abridge(region, clause);
      last_level = 0;
    }
  }
  sections_add(&region->sections, clause, last_level);
}

static void remember_rows(struct runtime *runtime, const struct sections *sections) {
  FOR_EACH_SECTION(section, sections) {
    if (section->level == 1 && !section[-1].level && section->clause->kind != ACC_NO_CREATE) {
      uint64_t signature = clause_signature(section->clause);
      *known_rows(runtime, signature) = stamp(runtime, signature);
    }
  }
}

void region_begin(struct runtime *runtime, const struct acc_directive *directive) {
  struct region region = {.directive = directive};
  FOR_EACH_CLAUSE(clause, directive) {
    clause_check(runtime, &directive->site, clause);
    add_clause(runtime, &region, clause);
  }
  sections_enter(runtime, &directive->site, &region.sections, STRUCTURED, directive->flags);
  remember_rows(runtime, &region.sections);
  struct regions *regions = &runtime->regions;
  regions->open =
      reserve(regions->open, &regions->open_capacity, regions->open_count + 1, sizeof region);
  regions->open[regions->open_count++] = region;
}

void region_end(struct runtime *runtime, const struct acc_directive *directive) {
  struct regions *regions = &runtime->regions;
  for (size_t i = regions->open_count; i-- > 0;) {
    struct region region = regions->open[i];
    if (region.directive != directive)
      continue;
    memmove(regions->open + i, regions->open + i + 1, (--regions->open_count - i) * sizeof region);
    sections_exit(runtime, &region.sections, STRUCTURED, false);
    free(region.sections.items);
    free(region.abridged);
    return;
  }
}

/* The top level is counted once more, and so released once more. */
static void hold_rows(struct runtime *runtime, struct region *region) {
  struct sections *all = &region->sections;
  size_t old_count = all->count;
  for (size_t i = 0; i < region->abridged_count; i++)
    sections_add(all, region->abridged[i], clause_last_level(region->abridged[i]));
  region->abridged_count = 0;
  struct sections added = {all->items + old_count, all->count - old_count, 0};
  sections_enter(runtime, &region->directive->site, &added, STRUCTURED, 0);
}

void regions_hold_rows(struct runtime *runtime) {
  for (size_t i = 0; i < runtime->regions.open_count; i++)
    if (runtime->regions.open[i].abridged_count)
      hold_rows(runtime, &runtime->regions.open[i]);
}

void regions_declare(struct runtime *runtime, const struct acc_directive *directive) {
  struct acc_clause *clauses =
      duplicate(directive->clauses, directive->clause_count * sizeof *clauses);
  for (struct acc_clause *clause = clauses; clause < clauses + directive->clause_count; clause++)
    clause->dimensions =
        duplicate(clause->dimensions, clause->dimension_count * sizeof *clause->dimensions);
  struct regions *regions = &runtime->regions;
  regions->declared = reserve(regions->declared, &regions->declared_capacity,
                              regions->declared_count + 1, sizeof *regions->declared);
  regions->declared[regions->declared_count] = *directive;
  regions->declared[regions->declared_count++].clauses = clauses;
}

void regions_apply_declarations(struct runtime *runtime) {
  struct regions *regions = &runtime->regions;
  while (regions->applied_count < regions->declared_count) {
    observe_directive(&regions->declared[regions->applied_count], DEED_ENTER);
    directive_enter(runtime, &regions->declared[regions->applied_count++], STRUCTURED);
    runtime_settle(runtime);
  }
}

void regions_reset(struct runtime *runtime) {
  struct regions *regions = &runtime->regions;
  regions->applied_count = 0;
  for (struct region *region = regions->open; region < regions->open + regions->open_count;
       region++) {
    region->abridged_count = 0;
    FOR_EACH_SECTION(section, &region->sections) { section->held = section->attached = false; }
  }
}
