/* Finds what can be relied on in a family, and any reason to doubt changes to it. */
#include "base/text.h"
#include "findings/wording.h"
#include "transfers/families.h"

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

void family_judge(struct family *family) {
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
