/* Replays the points that each recorded value passed, with the plan's transfers in place of the
 * recorded ones, and keeps track of which side holds it. */
#include "transfers/validate.h"

#include <stdlib.h>

struct journey {
  const struct family *family;
  const struct array *array;
  const struct ranges *elements;
  struct ranges held[SIDES];
  bool is_present, is_in_region; /* a new one */
};

static void copy(struct journey *journey, enum side to, const struct ranges *set) {
  struct ranges arriving = ranges_intersection(&journey->held[other_side(to)], set);
  ranges_remove(&journey->held[to], set);
  ranges_add(&journey->held[to], &arriving);
  ranges_free(&arriving);
}

/* A range that differs each time is not in the recording. Such a one is only ever proposed with a
 * proof, so it is taken to do what is wanted. */
static void copy_parts(struct journey *journey, const struct entry *entry, enum side to) {
  EACH (part, entry->parts[to]) {
    struct ranges set = {0};
    if (subarray_bytes(journey->family, entry, part, journey->array, &set))
      copy(journey, to, &set);
    else
      ranges_add(&journey->held[to], &journey->held[other_side(to)]);
    ranges_free(&set);
  }
}

static void set_presence(struct journey *journey, bool is_present) {
  ranges_free(&journey->held[DEVICE]);
  journey->is_present = is_present;
}

static bool applies(const struct journey *journey, const struct entry *entry, struct point point) {
  return entry->statement == point.statement &&
         entry_geometry(journey->family, entry, journey->array);
}

static void pass_new(struct journey *journey, struct point point, enum form form) {
  bool is_after = point.stage == STAGE_AFTER;
  EACH (entry, journey->family->entries) {
    if (!entry->is_new || entry->form != form || !applies(journey, entry, point))
      continue;
    if (form == FORM_UPDATE && entry->is_after == is_after && journey->is_present) {
      copy_parts(journey, entry, HOST);
      copy_parts(journey, entry, DEVICE);
    } else if (form == FORM_REGION && journey->is_in_region == is_after) {
      if (is_after)
        copy_parts(journey, entry, HOST);
      set_presence(journey, journey->is_in_region = !is_after);
      if (!is_after)
        copy_parts(journey, entry, DEVICE);
    }
  }
}

static void pass_transfer(struct journey *journey, const struct passage *passage, enum side to) {
  bool is_changed = false, maps = to == HOST ? passage->released : passage->created;
  bool copied = to == HOST ? passage->downloaded : passage->uploaded;
  EACH (entry, journey->family->entries)
    is_changed |=
        !entry->is_new && applies(journey, entry, passage->point) && entry->is_changed[to];
  if (!is_changed && copied)
    copy(journey, to, journey->elements);
  EACH (entry, journey->family->entries)
    if (is_changed && (copied || maps) && !entry->is_new && applies(journey, entry, passage->point))
      copy_parts(journey, entry, to);
}

static bool is_always_in_region(const struct family *family, const struct statement *statement) {
  bool is_inside = false;
  EACH (entry, family->entries)
    EACH (instance, entry->instances)
      if (entry->statement == statement && !entry->is_new && entry->form != FORM_PRESENT &&
          !(is_inside =
                entry->form != FORM_UPDATE && enclosing_region(family, entry, instance, true)))
        return false;
  return is_inside;
}

static void pass(struct journey *journey, const struct passage *passage) {
  struct point point = passage->point;
  if (point.stage == STAGE_BEFORE || point.stage == STAGE_AFTER) {
    pass_new(journey, point, point.stage == STAGE_BEFORE ? FORM_REGION : FORM_UPDATE);
    pass_new(journey, point, point.stage == STAGE_BEFORE ? FORM_UPDATE : FORM_REGION);
    return;
  }
  if (journey->is_in_region || is_always_in_region(journey->family, point.statement))
    return;
  if (passage->created)
    set_presence(journey, true);
  pass_transfer(journey, passage, DEVICE);
  pass_transfer(journey, passage, HOST);
  if (passage->released)
    set_presence(journey, false);
}

/* The first point that makes the array present or absent shows what it was at the write. */
static void set_out(struct journey *journey, const struct flow *flow) {
  journey->is_present = true;
  EACH (passage, flow->signature->passages) {
    EACH (entry, journey->family->entries)
      if (entry->is_new && entry->form == FORM_REGION && applies(journey, entry, passage->point)) {
        journey->is_present = journey->is_in_region = passage->point.stage == STAGE_AFTER;
        return;
      }
    if ((passage->created || passage->released) &&
        !is_always_in_region(journey->family, passage->point.statement)) {
      journey->is_present = !passage->created;
      return;
    }
  }
}

struct ranges flow_losses(const struct family *family, const struct array *array,
                          const struct flow *flow) {
  if (!flow->signature || !flow->is_written)
    return (struct ranges){0};
  struct journey journey = {family, array, .elements = &flow->elements};
  journey.held[flow->from] = ranges_copy(&flow->elements);
  set_out(&journey, flow);
  EACH (passage, flow->signature->passages)
    pass(&journey, passage);
  struct ranges lost = ranges_difference(&flow->elements, &journey.held[flow->to]);
  ranges_free(&journey.held[HOST]);
  ranges_free(&journey.held[DEVICE]);
  return lost;
}

void array_losses(const struct family *family, plan before, const struct array *array,
                  struct ranges *lost) {
  struct family earlier = *family;
  earlier.entries = before;
  if (array_is_row_table(family, array))
    return;
  EACH (flow, array->flows) {
    struct ranges now = flow_losses(family, array, flow);
    struct ranges then = now.count ? flow_losses(&earlier, array, flow) : (struct ranges){0};
    ranges_remove(&now, &then);
    ranges_add(lost, &now);
    ranges_free(&now);
    ranges_free(&then);
  }
}

static bool loses_nothing(const struct family *family, plan before) {
  struct ranges lost = {0};
  EACH (array, family->arrays)
    if (!lost.count)
      array_losses(family, before, *array, &lost);
  bool is_empty = !lost.count;
  ranges_free(&lost);
  return is_empty;
}

bool family_accept(struct family *family, plan before, size_t index, bool must_save) {
  struct family earlier = *family;
  earlier.entries = before;
  struct cost old, new;
  bool is_kept = family_cost(&earlier, &old) && family_cost(family, &new) &&
                 (!must_save || new.bytes < old.bytes ||
                  (new.bytes == old.bytes && new.transfers < old.transfers)) &&
                 loses_nothing(family, before);
  pool_free(is_kept ? before.items : family->entries.items);
  if (!is_kept) {
    family->entries = before;
    return false;
  }
  struct cost *saving = &family->entries.items[family->entries.items[index].owner].advice.saving;
  saving->bytes += old.bytes - new.bytes;
  saving->transfers += old.transfers - new.transfers;
  saving->waits += old.waits - new.waits;
  return true;
}
