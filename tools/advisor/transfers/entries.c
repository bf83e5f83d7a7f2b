/* The plan that the source has: its clauses, and the implicit copies that were recorded. */
#include "base/text.h"
#include "findings/rewrite.h"
#include "transfers/families.h"

static struct subarray item_subarray(const struct item *item) {
  if (!item->dimensions.count)
    return whole_variable(item->shape.items, item->shape.count);
  if (item->dimensions.count < item->shape.count || item->dimensions.count > MAX_RANK)
    return (struct subarray){0};
  struct subarray whole = {.rank = (int)item->dimensions.count};
  for (int i = 0; i < whole.rank; i++) {
    const struct dimension *dimension = &item->dimensions.items[i];
    whole.lower[i] = *dimension->lower ? dimension->lower : "0";
    whole.length[i] = dimension->is_index ? "1" : dimension->length;
    if (!*whole.length[i] && ((size_t)i >= item->shape.count || !item->shape.items[i]))
      return (struct subarray){0};
    if (!*whole.length[i])
      whole.length[i] = text_format("(%s) - (%s)", item->shape.items[i], whole.lower[i]);
  }
  return whole;
}

static enum form form_of(const struct item *item) {
  const char *directive = item->directive->directive;
  if (text_is(directive, "update"))
    return FORM_UPDATE;
  if (!text_among(item->clause->name, "copy copyin copyout create delete"))
    return FORM_PRESENT;
  return text_is(directive, "enter data")  ? FORM_ENTER
         : text_is(directive, "exit data") ? FORM_EXIT
                                           : FORM_REGION;
}

static struct entry item_entry(const struct item *item) {
  struct entry entry = {form_of(item),
                        item->directive,
                        item,
                        item->name,
                        .whole = item_subarray(item),
                        .obstacle = item_obstacle(item)};
  if (text_among(item->clause->name, "copy copyin device"))
    entry.parts[DEVICE] = subarrays_of(entry.whole);
  if (text_among(item->clause->name, "copy copyout self"))
    entry.parts[HOST] = subarrays_of(entry.whole);
  return entry;
}

/* All that the construct's accesses of the array may reach. */
static struct subarray reach(const struct model *model, const struct instance *instance) {
  struct section all = {0};
  EACH (access, model->accesses) {
    if (access->construct != instance->moment || access->base != instance->base)
      continue;
    struct section own = sweep_hull(
        (struct sweep){access->section, access->position.frame, instance->moment->before.frame});
    if (own.rank != 1 || !frame_is_certain(access->position.frame, instance->moment->before.frame))
      return (struct subarray){0};
    if (!all.rank || section_holds(own, all))
      all = own;
    else if (!section_merge(&all, &own, INT64_MAX) && !section_holds(all, own))
      return (struct subarray){0};
  }
  return section_subarray(all, instance);
}

/* Whether some recording came to the statement, and the two had one value in all that did. */
static bool was_equal(const struct program *program, const struct statement *statement,
                      const char *a, const char *b) {
  const char *difference = text_format("(%s) - (%s)", a, b);
  bool is_seen = false;
  EACH (recording, program->recordings)
    EACH (visit, (*recording)->visits) {
      const struct visit *visits[2] = {*visit};
      int64_t value;
      if ((*visit)->point.statement != statement ||
          !visits_evaluate(visits, statement, NULL, difference, &value))
        continue;
      if (value)
        return false;
      is_seen = true;
    }
  return is_seen;
}

/* The compiler's extents are numbers. The declaration's macros are what the program's loops and
 * datatypes use, and a range in those still holds once they are edited. */
static void name_extents(const struct model *model, struct entry *entry) {
  for (int i = 0; i < entry->whole.rank; i++) {
    const char *declared = declared_extent(entry, i);
    if (declared && was_equal(model->program, entry->statement, declared, entry->whole.length[i]))
      entry->whole.length[i] = declared;
  }
  for (enum side to = HOST; to < SIDES; to++)
    if (entry->parts[to].count)
      entry->parts[to] = subarrays_of(entry->whole);
}

static void add_implicit(const struct model *model, plan *entries, const struct use *use) {
  EACH (known, *entries)
    if (entry_has_use(known, use))
      return;
  struct entry entry = {FORM_IMPLICIT, use->point.statement, .name = use->name,
                        .obstacle = "the copy is implicit"};
  const struct variable *variable = statement_variable(entry.statement, use->name);
  if (!variable || !entry_find_instances(model, &entry))
    return;
  entry.whole = variable->is_array ? whole_variable(variable->shape.items, variable->shape.count)
                                   : reach(model, entry.instances.items);
  entry.parts[HOST] = entry.parts[DEVICE] = subarrays_of(entry.whole);
  name_extents(model, &entry);
  PUSH(*entries, entry);
}

static void mark_lengths(const struct entry *entry) {
  EACH (instance, entry->instances)
    for (int i = 0; i < entry->whole.rank; i++) {
      const struct formula *length =
          formula_parse(entry->whole.length[i], &instance->moment->scope);
      if (length && length->count == 1)
        formula_mark_sizes(length);
    }
}

plan entries_find(const struct model *model) {
  plan entries = {0};
  EACH (statement, model->program->statements)
    EACH (clause, (*statement)->clauses)
      EACH (item, (*clause)->items) {
        if ((*item)->index < 0)
          continue;
        struct entry entry = item_entry(*item);
        if (!entry_find_instances(model, &entry))
          entry.obstacle = text_format("where '%s' points could not be followed", entry.name);
        if (!(*item)->dimensions.count)
          name_extents(model, &entry);
        mark_lengths(&entry);
        if (entry.instances.count && (*item)->shape.count)
          PUSH(entries, entry);
      }
  EACH (recording, model->program->recordings)
    EACH (array, (*recording)->arrays)
      EACH (use, (*array)->uses)
        if (!use->item && use->point.statement && use->point.statement->is_compute &&
            use->copies[HOST] + use->copies[DEVICE] && !text_is(use->kind, "message"))
          add_implicit(model, &entries, use);
  return entries;
}
