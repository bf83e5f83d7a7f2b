#include "transfers/family.h"

#include "base/text.h"
#include "findings/rewrite.h"
#include "findings/wording.h"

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

static bool uses_queue(const struct statement *directive) {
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
  return (plan){duplicate(family->entries.items, count * sizeof(struct entry)), count, count};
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

/* Returns false if the name cannot be followed at some call. */
static bool find_instances(const struct model *model, struct entry *entry) {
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
  if (!find_instances(family->model, &entry))
    return NULL;
  EACH (instance, entry.instances)
    if (!family_has(family, instance->base))
      return NULL;
  PUSH(family->entries, entry);
  return &LAST(family->entries);
}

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
  if (!variable || !find_instances(model, &entry))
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

static plan all_entries(const struct model *model) {
  plan entries = {0};
  EACH (statement, model->program->statements)
    EACH (clause, (*statement)->clauses)
      EACH (item, (*clause)->items) {
        if ((*item)->index < 0)
          continue;
        struct entry entry = item_entry(*item);
        if (!find_instances(model, &entry))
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

static bool touches_family(const struct family *family, const struct entry *entry) {
  EACH (instance, entry->instances)
    if (family_has(family, instance->base))
      return true;
  return false;
}

static bool names_array(const struct entry *entry, const struct array *array) {
  EACH (use, array->uses)
    if (entry_has_use(entry, use))
      return true;
  return false;
}

static bool shares_array(const struct family *family, const struct entry *entry) {
  EACH (array, family->arrays)
    if (names_array(entry, *array))
      return true;
  return false;
}

static void adopt(struct family *family, struct entry entry) {
  entry.pattern = entry.owner = family->entries.count;
  PUSH(family->entries, entry);
  if (entry.form == FORM_PRESENT)
    return;
  EACH (instance, entry.instances)
    if (!family_has(family, instance->base))
      PUSH(family->classes, symbol_class(instance->base));
  EACH (recording, family->model->program->recordings)
    EACH (array, (*recording)->arrays) {
      bool is_known = false;
      EACH (known, family->arrays)
        is_known |= *known == *array;
      if (!is_known && names_array(&entry, *array))
        PUSH(family->arrays, *array);
    }
}

static void gather(struct family *family, plan entries, bool *is_taken) {
  for (bool grew = true; grew;) {
    grew = false;
    for (size_t i = 0; i < entries.count; i++) {
      const struct entry *entry = &entries.items[i];
      if (is_taken[i] || entry->form == FORM_PRESENT)
        continue;
      bool is_related = touches_family(family, entry);
      if (!is_related && family->entries.count && !shares_array(family, entry))
        continue;
      if (!is_related && family->entries.count)
        family->doubt = text_format("'%s' is another name for it", entry->name);
      adopt(family, *entry);
      grew = is_taken[i] = true;
    }
  }
  EACH (entry, entries)
    if (entry->form == FORM_PRESENT && touches_family(family, entry))
      adopt(family, *entry);
}

/* Another clause of the directive may be the one that makes the array present. */
static int64_t effects_at(const struct array *array, struct point point) {
  int64_t most = 0;
  EACH (use, array->uses)
    if (same_point(use->point, point) && use->creations + use->releases > most)
      most = use->creations + use->releases;
  return most;
}

static void judge_entry(struct family *family, struct entry *entry) {
  int64_t executions = 0, effects = 0;
  EACH (array, family->arrays)
    EACH (use, (*array)->uses)
      if (entry_has_use(entry, use))
        executions += use->executions, effects += effects_at(*array, use->point);
  const struct statement *directive = entry->statement;
  bool has_condition = statement_clause(directive, "if") ||
                       (directive->is_compute && statement_clause(directive, "self"));
  bool maps = entry->form <= FORM_EXIT;
  entry->is_idle = maps && executions && !effects;
  entry->is_reliable = !has_condition && (entry->form == FORM_UPDATE ||
                                          (maps && executions && effects >= executions));
  const char *place = words_for_place(statement_place(directive));
  family->is_queued |= uses_queue(directive);
  if (text_is(directive->directive, "declare"))
    family->doubt = text_format("it is in the 'declare' at %s", place);
  if (maps && !directive->is_compute && (has_condition || !executions))
    family->doubt =
        text_format("whether the directive at %s makes it present may differ in other runs", place);
}

static bool is_modelled(const struct family *family, const struct site *site) {
  EACH (access, family->model->accesses)
    if (family_has(family, access->base) &&
        ((access->place.source == site->place.source && access->place.line <= site->place.line &&
          site->place.line <= access->place.line + 1) ||
         (access->construct && access->construct->statement == site->statement)))
      return true;
  return false;
}

/* One at file scope has no point of its own. */
static bool is_global_declare(const struct program *program, const struct use *use) {
  EACH (statement, program->statements)
    if (text_is((*statement)->directive, "declare") && !(*statement)->function &&
        (*statement)->source == use->place.source &&
        statement_place(*statement).line == use->place.line)
      return text_among(use->kind, "create copyin");
  return false;
}

static bool is_modelled_routine(const struct family *family, const struct use *use) {
  EACH (access, family->model->accesses)
    if (access->is_routine && family_has(family, access->base) && access->moment && !use->item &&
        access->place.source == use->place.source && access->place.line == use->place.line)
      return true;
  return false;
}

/* qsort counts as using the whole array, and so covers its comparisons. */
static bool is_comparison(const struct family *family, const struct site *site) {
  EACH (access, family->model->accesses)
    if (family_has(family, access->base) && access->comparison &&
        text_is(access->comparison, site->function))
      return true;
  return false;
}

static void judge_array(struct family *family, const struct array *array) {
  family->doubt = array->doubt ? array->doubt : family->doubt;
  EACH (touch, array->touches)
    if (text_among(touch->site->kind, "read write update") && !is_modelled(family, touch->site) &&
        !is_comparison(family, touch->site))
      family->doubt = text_format("the access at %s could not be followed in the source",
                                  words_for_place(touch->site->place));
  EACH (use, array->uses) {
    family->has_rows |= use->level > 0;
    bool is_declared = is_global_declare(family->model->program, use);
    family->is_declared |= is_declared;
    if (is_declared || is_modelled_routine(family, use))
      continue;
    bool is_known = text_is(use->kind, "present") || !use->item;
    EACH (entry, family->entries)
      is_known |= entry_has_use(entry, use);
    if (!is_known || !use->point.statement || !use->point.statement->directive)
      family->doubt = text_format(
          "a directive or routine that names it as '%s' could not be followed", use->name);
  }
}

/* Whether a row's pointer may be set once the entry has named the rows. */
static bool rows_may_move(const struct family *family, const struct entry *entry) {
  EACH (access, family->model->accesses)
    EACH (instance, entry->instances)
      if (access->writes && family_has(family, access->base) &&
          access->section.rank != entry->whole.rank &&
          may_precede(instance->moment->before, access->position))
        return true;
  return false;
}

/* Subscripts say nothing of rows that are exchanged. */
static void judge_rows(struct family *family) {
  bool may_move = false;
  EACH (entry, family->entries)
    may_move |= family->has_rows && rows_may_move(family, entry);
  EACH (entry, family->entries)
    for (enum side to = HOST; may_move && to < SIDES; to++) {
      entry->whole = (struct subarray){0};
      if (entry->parts[to].count)
        entry->parts[to] = subarrays_of(entry->whole);
    }
}

static void judge(struct family *family) {
  EACH (entry, family->entries)
    judge_entry(family, entry);
  EACH (array, family->arrays)
    judge_array(family, *array);
  judge_rows(family);
  EACH (access, family->model->accesses)
    if (family_has(family, access->base))
      for (const struct moment *moment = access->moment; moment; moment = moment->parent)
        family->is_queued |= uses_queue(moment->statement);
  EACH (class, family->classes)
    family->doubt = (*class)->doubt ? (*class)->doubt : family->doubt;
  EACH (entry, family->entries)
    EACH (instance, entry->instances)
      for (const struct frame *frame = instance->moment->before.frame; frame; frame = frame->parent)
        if (frame->is_recursive || frame->is_stray)
          family->doubt = text_format("the function at %s is recursive or has unknown callers",
                                      words_for_place(frame->place));
  family->doubt = family->model->doubt ? family->model->doubt : family->doubt;
}

families families_find(const struct model *model) {
  families all = {0};
  plan entries = all_entries(model);
  for (bool *is_taken = allocate(entries.count, sizeof *is_taken);;) {
    struct family family = {.model = model};
    gather(&family, entries, is_taken);
    if (!family.entries.count)
      return all;
    judge(&family);
    PUSH(all, family);
  }
}
