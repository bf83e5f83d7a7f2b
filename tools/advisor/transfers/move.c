/* Lets an update that runs often carry less, or nothing, by adding one that runs seldom: in the
 * branch that reads the array, after the loop for a download, or before it for an upload. */
#include "base/text.h"
#include "transfers/steps.h"
#include "transfers/validate.h"

#include <stdlib.h>

struct move {
  struct family *family;
  size_t index;
  enum side to;
  struct instance instance;  /* the update's only one */
  const struct moment *loop; /* the nearest round it */
};

static const struct moment *loop_round(const struct moment *moment) {
  while ((moment = moment->parent) && !moment->body)
    continue;
  return moment;
}

/* Then the array is present all through the loop, or nowhere in it. */
static bool keeps_mapping(const struct family *family, const struct moment *loop) {
  EACH (entry, family->entries)
    EACH (instance, entry->instances)
      if (entry->form <= FORM_EXIT && !entry->is_idle && instance->moment != loop &&
          moment_holds(loop, instance->moment))
        return false;
  return !family_has_routine_in(family, loop);
}

static bool add_in_branches(const struct move *move) {
  struct family *family = move->family;
  const struct frame *frame = move->instance.moment->before.frame;
  events all = family_events(family);
  events readers = transfer_dependents(
      (struct transfer){family, &family->entries.items[move->index], &move->instance, move->to},
      all, FOR_READS);
  size_t count = family->entries.count;
  EACH (reader, readers) {
    const struct access *access = reader->access;
    const struct moment *moment = access ? access_moment(access) : NULL;
    if (moment && moment_holds(move->loop, moment) && frame_holds(frame, moment->before.frame) &&
        !frame_is_certain(moment->before.frame, frame))
      update_beside(family, access, move->index, move->to, false);
  }
  pool_free(readers.items);
  pool_free(all.items);
  return family->entries.count > count;
}

static bool add_beside_loop(const struct move *move) {
  struct family *family = move->family;
  const struct moment *loop = move->loop;
  struct subarray given = family->entries.items[move->index].whole;
  struct section whole = subarray_section(&given, &move->instance);
  struct sweep over_loop = {whole, move->instance.moment->before.frame, loop->before.frame};
  struct section hull = sweep_hull(over_loop);
  const char *name = scope_name(loop, move->instance.base);
  if (!name || !section_equal(&whole, &hull) || (move->to == HOST && loop->statement->jumps) ||
      !frame_is_certain(over_loop.frame, loop->body))
    return false;
  struct subarray range = subarray_restate(&given, whole, loop);
  struct entry *entry =
      range.rank ? family_add(family, FORM_UPDATE, loop->statement, name, move->index) : NULL;
  if (entry) {
    entry->whole = range;
    entry->parts[move->to] = subarrays_of(range);
    entry->is_after = move->to == HOST;
  }
  return entry;
}

static bool additions_are_safe(const struct move *move, size_t first) {
  const struct family *family = move->family;
  events all = family_events(family);
  bool is_safe = true;
  for (size_t i = first; i < family->entries.count && is_safe; i++) {
    const struct entry *entry = &family->entries.items[i];
    is_safe = !entry->obstacle && entry->instances.count == 1 &&
              transfer_is_harmless(
                  (struct transfer){family, entry, entry->instances.items, move->to}, all);
  }
  pool_free(all.items);
  return is_safe;
}

/* What narrowing alone achieves needs no new directive. */
static int64_t cost_when_narrowed(const struct move *move) {
  struct family trial = *move->family;
  trial.entries = plan_copy(move->family);
  narrow_transfer(&trial, move->index, move->to);
  struct cost cost;
  bool is_known = family_cost(&trial, &cost);
  pool_free(trial.entries.items);
  return is_known ? cost.bytes : 0;
}

static bool try_move(const struct move *move, bool in_branches, bool beside_loop) {
  struct family *family = move->family;
  plan before = plan_copy(family);
  int64_t otherwise = cost_when_narrowed(move);
  bool is_possible =
      (!in_branches || add_in_branches(move)) && (!beside_loop || add_beside_loop(move)) &&
      additions_are_safe(move, before.count) && narrow_transfer(family, move->index, move->to);
  struct cost cost;
  if (!is_possible || !family_cost(family, &cost) || cost.bytes >= otherwise) {
    pool_free(family->entries.items);
    family->entries = before;
    return false;
  }
  struct entry *entry = &family->entries.items[move->index];
  for (size_t i = before.count; i < family->entries.count; i++)
    family->entries.items[i].owner = entry->owner;
  entry->advice = before.items[move->index].advice;
  if (!entry->advice.message) {
    entry->advice.rule = "frequent-update";
    entry->advice.message = text_format("'%s' is updated more often than is needed", entry->name);
  }
  return family_accept(family, before, move->index, true);
}

bool move_updates(struct family *family) {
  for (size_t i = 0; i < family->entries.count; i++)
    for (enum side to = HOST; to < SIDES; to++) {
      const struct entry *entry = &family->entries.items[i];
      if (entry->form != FORM_UPDATE || entry->is_new || entry->obstacle || !entry->is_reliable ||
          !entry->parts[to].count || entry->instances.count != 1)
        continue;
      struct move move = {family, i, to, entry->instances.items[0],
                          loop_round(entry->instances.items->moment)};
      if (move.loop && keeps_mapping(family, move.loop) &&
          (try_move(&move, true, false) || try_move(&move, false, true) ||
           try_move(&move, true, true)))
        return true;
    }
  return false;
}
