/* Finds the cheapest transfer that gives a stale read its value: an update before the read, one
 * after the write of what either reaches, or another direction for a clause. */
#include "base/text.h"
#include "findings/wording.h"
#include "transfers/steps.h"
#include "transfers/validate.h"

#include <stdlib.h>

/* The access's hull if that surely lies in what is mapped, and otherwise all of that. */
static struct subarray range_for(const struct family *family, const struct access *access,
                                 const struct entry *pattern, const struct instance *own) {
  struct section hull = sweep_hull(access_reach(access)), whole = {0};
  EACH (instance, pattern->instances)
    if (instance->base == access->base)
      whole = sweep_hull((struct sweep){
          subarray_section(&pattern->whole, instance), instance->moment->before.frame,
          frame_common(instance->moment->before.frame, own->moment->before.frame)});
  struct event event = {.position = access->position, .section = access->section};
  bool is_within = hull.rank && hull.rank == whole.rank &&
                   (section_holds(whole, hull) ||
                    (!event_is_guarded(&event, own->moment->before.frame, &whole) &&
                     (access->construct || entry_names_all(family, pattern))));
  struct subarray range = is_within ? section_subarray(hull, own) : (struct subarray){0};
  return range.rank ? range : section_subarray(whole, own);
}

/* An update of what the access reaches, beside any statement. */
static struct entry *update_at(struct family *family, const struct moment *moment,
                               const struct access *access, size_t pattern, enum side to,
                               bool is_after) {
  if (!moment || (is_after && moment->statement->jumps))
    return NULL;
  const char *name = scope_name(moment, access->base);
  struct instance own = {moment, access->base, formula_constant(0)};
  struct subarray range = range_for(family, access, &family->entries.items[pattern], &own);
  if (!name || !range.rank)
    return NULL;
  /* The text of an update after the statement must mean what it did before it. */
  struct phrase code = phrase_of(moment->statement->source->outline,
                                 span_text(moment->statement->source, moment->statement->span));
  struct phrase words = phrase_of(
      NULL, subarray_text(&(struct entry){.statement = moment->statement, .name = name}, &range));
  for (const struct token *word = words.begin; is_after && word < words.end; word++)
    if (word->is_name && variable_changes(code, word->text))
      return NULL;
  EACH (known, family->entries)
    if (known->is_new && known->statement == moment->statement && known->is_after == is_after &&
        text_is(known->name, name) && known->parts[to].count &&
        subarray_equal(&known->whole, &range))
      return known;
  struct entry *entry = family_add(family, FORM_UPDATE, moment->statement, name, pattern);
  if (entry) {
    entry->whole = range;
    entry->parts[to] = subarrays_of(range);
    entry->is_after = is_after;
  }
  return entry;
}

struct entry *update_beside(struct family *family, const struct access *access, size_t pattern,
                            enum side to, bool is_after) {
  return update_at(family, access_moment(access), access, pattern, to, is_after);
}

/* The bytes that the flow's reader does not get from its writer, over all the recordings. */
static int64_t stale_bytes(const struct family *family, const struct flow *example) {
  int64_t bytes = 0;
  EACH (array, family->arrays)
    EACH (flow, (*array)->flows)
      if (flow->is_stale && flow->reader == example->reader && flow->writer == example->writer) {
        struct ranges lost = flow_losses(family, *array, flow);
        bytes += flow->signature ? ranges_bytes(&lost) : 1;
        ranges_free(&lost);
      }
  return bytes;
}

struct remedy {
  struct family family;
  size_t index;
  struct cost cost;
  const char *objection;
};

static const char *harm_of(const struct family *family, const struct entry *entry, enum side to) {
  events all = family_events(family);
  bool is_harmless = true;
  EACH (instance, entry->instances)
    is_harmless &= transfer_is_harmless((struct transfer){family, entry, instance, to}, all);
  pool_free(all.items);
  return is_harmless ? NULL : "in another run, the transfer might overwrite a newer value";
}

/* `trial` is the family with one more transfer, in `entry`, and those that it speaks for. */
static void consider(struct remedy *best, const struct family *family, struct family trial,
                     const struct entry *entry, const struct flow *flow, bool is_harmless) {
  if (!entry)
    return;
  struct remedy own = {trial, (size_t)(entry - trial.entries.items), .objection = entry->obstacle};
  if (!own.objection && !is_harmless)
    own.objection = harm_of(&trial, entry, flow->to);
  for (const struct entry *other = entry + 1; other <= &LAST(trial.entries); other++)
    if (!own.objection && other->is_new && other->owner == own.index)
      own.objection = other->obstacle ? other->obstacle : harm_of(&trial, other, flow->to);
  if (stale_bytes(&trial, flow) || !family_cost(&trial, &own.cost) ||
      !family_accept(&own.family, plan_copy(family), own.index, false))
    return;
  if (!best->family.model || (best->objection && !own.objection) ||
      (!best->objection == !own.objection && own.cost.bytes < best->cost.bytes))
    *best = own;
}

static struct family trial_of(const struct family *family) {
  struct family trial = *family;
  trial.entries = plan_copy(family);
  return trial;
}

static bool is_at(const struct access *access, const struct site *site, enum side side) {
  return site && access->place.source == site->place.source &&
         access->place.line == site->place.line && !access->construct == (side == HOST);
}

/* A reader in a function with no directive needs an update before each of its calls. */
static void consider_all_calls(struct remedy *best, const struct family *family, size_t index,
                               const struct flow *flow) {
  struct family trial = trial_of(family);
  size_t first = trial.entries.count;
  EACH (access, family->model->accesses)
    if (family_has(family, access->base) && access->reads && is_at(access, flow->reader, flow->to))
      update_beside(&trial, access, index, flow->to, false);
  for (size_t i = first; i < trial.entries.count; i++)
    trial.entries.items[i].owner = first;
  if (trial.entries.count > first + 1)
    consider(best, family, trial, &trial.entries.items[first], flow, false);
}

/* Whether the read comes later in the same iteration, so that its range means the same. */
static bool follows_closely(const struct access *read, const struct access *write) {
  const struct moment *first = access_moment(write), *last = access_moment(read);
  return first && last && read->base == write->base && first->after.order < last->before.order &&
         frame_holds(first->after.frame, last->before.frame) &&
         frame_loop(first->after.frame) == frame_loop(last->before.frame);
}

/* The reader's range may be safe to move only just after the write: before receives are posted
 * beside a row that is sent, say. */
static void consider_early(struct remedy *best, const struct family *family, size_t index,
                           const struct flow *flow, const struct access *read) {
  EACH (write, family->model->accesses)
    if (write->writes && is_at(write, flow->writer, flow->from) && follows_closely(read, write)) {
      struct family trial = trial_of(family);
      const struct entry *update =
          update_at(&trial, access_moment(write), read, index, flow->to, true);
      consider(best, family, trial, update, flow, false);
    }
}

static void consider_entry(struct remedy *best, const struct family *family, size_t index,
                           const struct flow *flow) {
  const struct entry *entry = &family->entries.items[index];
  /* Where no clause maps the array, a clause that names it shows what is mapped. */
  bool maps = entry->form <= FORM_EXIT;
  if (entry->is_new || !(maps || family->is_declared || family_has_routine_in(family, NULL)))
    return;
  consider_all_calls(best, family, index, flow);
  struct family trial = trial_of(family);
  if (maps && entry->form != (flow->to == HOST ? FORM_ENTER : FORM_EXIT)) {
    trial.entries.items[index].parts[flow->to] = subarrays_of(entry->whole);
    trial.entries.items[index].is_changed[flow->to] = true;
    consider(best, family, trial, &trial.entries.items[index], flow, flow->to == DEVICE);
  }
  EACH (access, family->model->accesses)
    for (int is_after = 0; is_after < 2 && family_has(family, access->base); is_after++)
      if (is_after ? access->writes && is_at(access, flow->writer, flow->from)
                   : access->reads && is_at(access, flow->reader, flow->to)) {
        trial = trial_of(family);
        const struct entry *update = update_beside(&trial, access, index, flow->to, is_after);
        struct section hull = sweep_hull(access_reach(access));
        struct section named =
            update ? subarray_section(&update->whole, update->instances.items) : hull;
        consider(best, family, trial, update, flow,
                 is_after && access_fills(access) && section_equal(&hull, &named));
      }
  EACH (read, family->model->accesses)
    if (family_has(family, read->base) && read->reads && is_at(read, flow->reader, flow->to))
      consider_early(best, family, index, flow, read);
}

static struct advice describe(const struct array *array, const struct flow *flow) {
  static const char *const SIDE_NAMES[] = {"host", "device"};
  bool is_possible = text_is(flow->reader->kind, "escape");
  struct advice advice = {
      .rule = is_possible ? "possibly-stale-read" : "stale-read",
      .message = text_format("the %s %s a stale copy of '%s'", SIDE_NAMES[flow->to],
                             is_possible ? "may read" : "reads", array->name),
      .place = flow->reader->place,
      .withheld = is_possible ? "the function that is called there may not read it" : NULL,
      .is_observed = true};
  if (flow->writer)
    PUSH(advice.notes, (struct note){flow->writer->place, text_format("the %s wrote the value here",
                                                                      SIDE_NAMES[flow->from])});
  return advice;
}

static bool supply(struct family *family, const struct array *array, const struct flow *flow) {
  struct remedy best = {0};
  for (size_t i = 0; i < family->entries.count; i++)
    consider_entry(&best, family, i, flow);
  if (!best.family.model)
    return false;
  family->entries = best.family.entries;
  struct advice *advice = &family->entries.items[best.index].advice, own = describe(array, flow);
  own.saving = advice->saving;
  *advice = own;
  const char *objection = own.withheld ? own.withheld : best.objection;
  family->doubt = family->doubt ? family->doubt : objection;
  return true;
}

static void report_unserved(struct family *family, struct report *report, const struct array *array,
                            const struct flow *flow) {
  struct advice advice = describe(array, flow);
  EACH (known, report->findings)
    if (text_is(known->message, advice.message) && known->place.source == advice.place.source &&
        known->place.line == advice.place.line)
      return;
  struct finding finding = {advice.rule,  advice.withheld ? LEVEL_WARNING : LEVEL_ERROR,
                            advice.place, advice.message,
                            array->name,  .withheld = "no single update would serve it"};
  EACH (note, advice.notes)
    PUSH(finding.notes, *note);
  PUSH(report->findings, finding);
  if (family)
    family->doubt =
        text_format("the stale read at %s must be put right first", words_for_place(advice.place));
}

void report_stale_reads(struct report *report, const struct array *array) {
  EACH (flow, array->flows)
    if (flow->is_stale)
      report_unserved(NULL, report, array, flow);
}

static bool supply_side(struct family *family, enum side to) {
  bool changed = false;
  EACH (array, family->arrays)
    EACH (flow, (*array)->flows)
      changed |= flow->is_stale && flow->to == to && stale_bytes(family, flow) &&
                 supply(family, *array, flow);
  return changed;
}

void supply_missing(struct family *family, struct report *report) {
  /* Uploads come first: until the host's values have gone, a download might overwrite them. */
  while (supply_side(family, DEVICE) || supply_side(family, HOST))
    continue;
  EACH (array, family->arrays)
    EACH (flow, (*array)->flows)
      if (flow->is_stale && stale_bytes(family, flow))
        report_unserved(family, report, *array, flow);
}
