#include "transfers/family.h"

#include "base/text.h"
#include "findings/rewrite.h"

bool family_has(const struct family *family, struct symbol *pointer) {
  EACH (class, family->classes)
    if (pointer && *class == symbol_class(pointer))
      return true;
  return false;
}

bool family_has_routine_in(const struct family *family, const struct moment *moment) {
  EACH (access, family->model->accesses)
    if (access->is_routine && family_has(family, access->base) &&
        (!moment || moment_holds(moment, access->moment)))
      return true;
  return false;
}

bool uses_queue(const struct statement *directive) {
  return statement_clause(directive, "async") || statement_clause(directive, "wait");
}

bool entry_may_be_partial(const struct family *family, const struct entry *entry) {
  return entry->form == FORM_UPDATE ||
         (entry->is_reliable && !family->has_rows &&
          (entry->form == FORM_REGION || !uses_queue(entry->statement)));
}

bool entry_is_whole(const struct entry *entry, enum side to) {
  return entry->parts[to].count == 1 && subarray_equal(entry->parts[to].items, &entry->whole);
}

plan plan_copy(const struct family *family) {
  size_t count = family->entries.count;
  return (plan){pool_copy(family->entries.items, count * sizeof(struct entry)), count, count};
}

bool entry_has_use(const struct entry *entry, const struct use *use) {
  if (entry->is_new || use->point.statement != entry->statement || use->item != entry->item)
    return false;
  return entry->item || text_is(use->name, entry->name);
}

/* A new region lies outside its statement's updates, and those outside the statement's own. */
struct position entry_position(const struct entry *entry, const struct instance *instance,
                               enum side to) {
  bool is_late = entry->form == FORM_UPDATE ? entry->is_after : to == HOST;
  struct position position = is_late ? instance->moment->after : instance->moment->before;
  int64_t outwards = !entry->is_new ? -2 : entry->form == FORM_UPDATE ? 2 : 4;
  position.order += is_late ? outwards : -outwards;
  return position;
}

bool moment_holds(const struct moment *outer, const struct moment *inner) {
  while (inner && inner != outer)
    inner = inner->parent;
  return inner;
}

const struct entry *enclosing_region(const struct family *family, const struct entry *entry,
                                     const struct instance *instance, bool only_new) {
  EACH (region, family->entries) {
    if (region == entry || region->form != FORM_REGION || (only_new && !region->is_new))
      continue;
    EACH (outer, region->instances)
      if (symbol_class(outer->base) == symbol_class(instance->base) &&
          outer->moment != instance->moment && moment_holds(outer->moment, instance->moment))
        return region;
  }
  return NULL;
}

bool entry_find_instances(const struct model *model, struct entry *entry) {
  bool is_followed = true;
  EACH (moment, model->moments) {
    if ((*moment)->statement != entry->statement)
      continue;
    struct instance instance = {.moment = *moment};
    instance.base = pointer_base(formula_parse(entry->name, &(*moment)->scope), &instance.offset);
    is_followed &= instance.base != NULL;
    if (instance.base)
      PUSH(entry->instances, instance);
  }
  return is_followed && entry->instances.count;
}

struct entry *family_add(struct family *family, enum form form, const struct statement *statement,
                         const char *name, size_t pattern) {
  struct entry entry = {form,
                        statement,
                        .name = name,
                        .is_reliable = true,
                        .obstacle = statement_obstacle(statement),
                        .is_new = true,
                        .pattern = family->entries.items[pattern].pattern,
                        .owner = family->entries.count};
  if (!entry_find_instances(family->model, &entry))
    return NULL;
  EACH (instance, entry.instances)
    if (!family_has(family, instance->base))
      return NULL;
  PUSH(family->entries, entry);
  return &LAST(family->entries);
}
