/* Drops or narrows a transfer where only the recordings show that less will do. */
#include "base/text.h"
#include "findings/wording.h"
#include "input/fit.h"
#include "support/integers.h"
#include "transfers/steps.h"
#include "transfers/validate.h"

#include <stdlib.h>
#include <string.h>

typedef LIST(struct sample) samples;

struct observation {
  samples lower[MAX_RANK], length[MAX_RANK];
  bool is_narrower[MAX_RANK];
  bool is_needed, is_irregular;
};

/* The indices that a set of bytes has in one dimension. */
static struct range indices_of(const struct ranges *set, const struct use *use, size_t dimension) {
  int64_t stride = use->subscripts.items[dimension].stride.least;
  int64_t period = dimension ? use->subscripts.items[dimension - 1].stride.least : INT64_MAX;
  struct range hull = {0};
  for (size_t i = 0; i < set->count; i++) {
    int64_t first = set->items[i].start - use->base, last = set->items[i].end - 1 - use->base;
    struct range own = {first % period / stride, last % period / stride + 1};
    hull = range_hull(hull,
                      first / period == last / period ? own : (struct range){0, period / stride});
  }
  return hull;
}

static void observe(struct observation *observation, const struct entry *entry,
                    const struct array *array, const struct use *use, const struct ranges *needed) {
  observation->is_needed = true;
  observation->is_irregular |= use->level || use->base_varies || !entry->whole.rank ||
                               use->subscripts.count != (size_t)entry->whole.rank;
  for (int i = 0; !observation->is_irregular && i < entry->whole.rank; i++) {
    const struct subscript *subscript = &use->subscripts.items[i];
    if ((observation->is_irregular =
             subscript->stride.least <= 0 || subscript->lower.least != subscript->lower.most))
      return;
    struct range hull = indices_of(needed, use, (size_t)i);
    observation->is_narrower[i] |=
        range_bytes(hull) * 4 <= subscript->length.least * 3 && (!i || entry->form == FORM_UPDATE);
    const struct visit *visit = entry_visit(entry, array);
    PUSH(observation->lower[i], (struct sample){visit, array, hull.start});
    PUSH(observation->length[i], (struct sample){visit, array, range_bytes(hull)});
  }
}

/* Whether they are one array, of one size, on two ranks of a run. */
static bool are_counterparts(const struct array *a, const struct array *b) {
  const struct recording *one = a->recording, *other = b->recording;
  return one->rank != other->rank && one->rank_count == other->rank_count &&
         text_is(one->command, other->command) && text_is(a->name, b->name) && a->bytes == b->bytes;
}

/* What the recorded readers of each array would lose without the transfer. */
static struct ranges *losses_without(const struct family *family, size_t index, enum side to) {
  plan copy = plan_copy(family);
  struct family without = *family;
  without.entries = copy;
  struct entry *entry = &without.entries.items[index];
  entry->parts[to] = (subarrays){0};
  entry->is_changed[to] = true;
  struct ranges *losses = allocate(family->arrays.count, sizeof *losses);
  for (size_t i = 0; i < family->arrays.count; i++)
    array_losses(&without, family->entries, family->arrays.items[i], &losses[i]);
  pool_free(copy.items);
  return losses;
}

static void losses_free(const struct family *family, struct ranges *losses) {
  for (size_t i = 0; i < family->arrays.count; i++)
    ranges_free(&losses[i]);
  free(losses);
}

/* One range is to serve all ranks that have equal arrays: any two ranks' needs would fit some
 * expression in their numbers. */
static struct observation observe_needs(const struct family *family, size_t index, enum side to) {
  struct observation observation = {0};
  const struct entry *entry = &family->entries.items[index];
  struct ranges *losses = losses_without(family, index, to);
  EACH (array, family->arrays) {
    struct ranges needed = {0};
    const struct use *use = entry_geometry(family, entry, *array);
    EACH (other, family->arrays)
      if (other == array || are_counterparts(*array, *other))
        ranges_add(&needed, &losses[other - family->arrays.items]);
    if (use && needed.count)
      observe(&observation, entry, *array, use, &needed);
    ranges_free(&needed);
  }
  losses_free(family, losses);
  return observation;
}

static bool has_run(const struct program *program, struct place place) {
  EACH (site, program->sites)
    if ((*site)->ran && (*site)->place.source == place.source && (*site)->place.line == place.line)
      return true;
  return false;
}

/* Whether the statement has each name of the expression, and chooses between no alternatives. */
static bool suggests(const struct statement *statement, const char *expression) {
  struct phrase code =
      phrase_of(statement->source->outline, span_text(statement->source, statement->span));
  struct phrase names = phrase_of(NULL, expression);
  for (const struct token *name = names.begin; name < names.end; name++) {
    bool is_found = !name->is_name;
    for (const struct token *token = code.begin; token < code.end; token++) {
      if (token_is(token, "? && || if min max MIN MAX"))
        return false;
      is_found |= text_is(token->text, name->text);
    }
    if (!is_found)
      return false;
  }
  return true;
}

/* The higher its weight, the better it explains. */
struct objection {
  int weight;
  const char *text;
};

static struct objection object_to(struct transfer transfer, const struct event *event,
                                  const char *length) {
  const char *place = words_for_place(event->place);
  const struct access *access = event->access;
  if (access && !has_run(transfer.family->model->program, event->place))
    return (struct objection){
        4, text_format("the code at %s did not run in any recording, and may need more", place)};
  if (access && access->is_indexed)
    return (struct objection){3, text_format("which elements %s uses depends on the data", place)};
  const struct frame *common =
      frame_common(event->position.frame, transfer.instance->moment->before.frame);
  if (!frame_is_certain(event->position.frame, common))
    return (struct objection){
        2, text_format("the access at %s has a condition, which may go otherwise in another run",
                       place)};
  if (!access || !access->moment || !length || transfer_share(transfer, event, FOR_READS).rank ||
      !suggests(access->moment->statement, length))
    return (struct objection){
        1, text_format("with other sizes or on other paths, %s may need more", place)};
  return (struct objection){0};
}

/* `length` is the fitted one of the first dimension, if that is all that the change rests on. */
static const char *strongest_objection(const struct family *family, const struct entry *entry,
                                       enum side to, const char *length) {
  events all = family_events(family);
  struct objection strongest = {0};
  EACH (instance, entry->instances) {
    struct transfer transfer = {family, entry, instance, to};
    events readers = transfer_dependents(transfer, all, FOR_READS);
    EACH (event, readers) {
      struct objection objection = object_to(transfer, event, length);
      strongest = objection.weight > strongest.weight ? objection : strongest;
    }
    pool_free(readers.items);
  }
  pool_free(all.items);
  return strongest.text || length ? strongest.text : "only the recordings show it";
}

static bool varies(samples list) {
  EACH (sample, list)
    if (sample->value != list.items[0].value)
      return true;
  return false;
}

/* Sets `rival` if another expression fits too. The part's rank is 0 if none fits. */
static struct subarray fit_part(const struct entry *entry, const struct observation *observation,
                                const char **rival) {
  struct subarray part = entry->whole;
  for (int i = 0; i < part.rank; i++) {
    if (!observation->is_narrower[i])
      continue;
    const samples *lowers = &observation->lower[i], *lengths = &observation->length[i];
    struct fit lower = fit_values(entry->statement, lowers->items, lowers->count);
    struct fit length = fit_values(entry->statement, lengths->items, lengths->count);
    if (!lower.text || !length.text)
      return (struct subarray){0};
    /* Keeping the clause's own start risks nothing. */
    lower.doubt = text_is(lower.text, part.lower[i]) ? NULL : lower.doubt;
    part.lower[i] = lower.text, part.length[i] = length.text;
    *rival = length.doubt ? length.doubt : lower.doubt ? lower.doubt : *rival;
  }
  return subarray_equal(&part, &entry->whole) ? (struct subarray){0} : part;
}

static bool narrow(struct family *family, size_t index, enum side to, bool careful) {
  const struct entry *entry = &family->entries.items[index];
  struct observation observation = observe_needs(family, index, to);
  const char *rival = NULL, *length = NULL;
  subarrays parts = {0};
  if (observation.is_needed) {
    struct subarray part =
        observation.is_irregular ? (struct subarray){0} : fit_part(entry, &observation, &rival);
    if (!part.rank || !entry_may_be_partial(family, entry))
      return false;
    parts = subarrays_of(part);
    if (part.rank == 1 && text_is(part.lower[0], "0") && varies(observation.length[0]) &&
        entry_names_all(family, entry))
      length = part.length[0];
  }
  const char *objection =
      entry->obstacle ? entry->obstacle : strongest_objection(family, entry, to, length);
  objection = objection ? objection : rival;
  if (careful && objection)
    return false;
  plan before = plan_copy(family);
  family->entries.items[index].parts[to] = parts;
  family->entries.items[index].is_changed[to] = true;
  if (!family_accept(family, before, index, true))
    return false;
  struct advice *advice = &family->entries.items[entry->owner].advice;
  advice->rule = advice->rule ? advice->rule : "";
  advice->is_observed = true;
  advice->withheld = advice->withheld ? advice->withheld : objection;
  if (rival && rival != advice->withheld)
    PUSH(advice->notes, (struct note){statement_place(entry->statement), rival});
  return true;
}

bool narrow_observed(struct family *family, bool careful) {
  for (size_t i = family->entries.count; i--;)
    for (enum side to = HOST; to < SIDES; to++) {
      const struct entry *entry = &family->entries.items[i];
      struct cost cost = {0};
      if (entry->parts[to].count && entry->form <= FORM_UPDATE &&
          entry_cost(family, entry, to, &cost) && cost.bytes && narrow(family, i, to, careful))
        return true;
    }
  return false;
}

static void note_waste(const struct family *family, size_t index, enum side to,
                       struct report *report) {
  const struct entry *entry = &family->entries.items[index];
  struct ranges *losses = losses_without(family, index, to);
  int64_t moved = 0, needed = 0;
  EACH (array, family->arrays)
    EACH (use, (*array)->uses)
      if (entry_has_use(entry, use) && use->executions > 1 && use->copies[to]) {
        struct ranges own = ranges_intersection(&use->named, &losses[array - family->arrays.items]);
        moved += use->bytes[to];
        needed += ranges_bytes(&own) * use->executions;
        ranges_free(&own);
      }
  losses_free(family, losses);
  if (!needed || needed * 2 > moved)
    return;
  const char *message = text_format("'%s(%s)' moved %s, of which at most %s was needed",
                                    entry->item->clause->name, subarray_text(entry, &entry->whole),
                                    words_for_bytes(moved), words_for_bytes(needed));
  PUSH(report->findings,
       (struct finding){.rule = "wide-transfer",
                        .level = LEVEL_NOTE,
                        .place = place_at(entry->statement->source, entry->item->span.begin),
                        .message = message,
                        .array = entry->name,
                        .withheld =
                            "no range was found for those elements, which --format html draws"});
}

void report_waste(const struct family *family, struct report *report) {
  EACH (entry, family->entries)
    for (enum side to = HOST; to < SIDES; to++)
      if (entry->form == FORM_UPDATE && entry->item && entry->parts[to].count &&
          !entry->is_changed[to])
        note_waste(family, (size_t)(entry - family->entries.items), to, report);
}
