/* Replaces an update of one piece in each iteration by one update of them all, before the loop for
 * a download and after it for an upload. */
#include "base/text.h"
#include "transfers/steps.h"
#include "transfers/validate.h"

#include <stdlib.h>

/* Whether the pieces fill their hull without overlapping. */
static bool is_tiling(struct sweep pieces) {
  const struct frame *loop = pieces.frame;
  int varying = 0;
  for (int i = 0; i < pieces.section.rank; i++) {
    struct extent extent = pieces.section.extents[i];
    const struct formula *length = formula_subtract(extent.end, extent.first);
    const struct formula *move =
        formula_multiply(formula_slope(extent.first, loop->counter), loop->step);
    if (!formula_uses(extent.first, loop->counter) && !formula_uses(length, loop->counter))
      continue;
    if (!formula_equal(move, length) || !formula_equal(loop->step, formula_constant(1)))
      return false;
    varying++;
  }
  return varying == 1;
}

/* The host may work on this iteration's own piece, after it comes and before it goes. */
static bool commutes(const struct event *event, struct transfer transfer, struct sweep piece) {
  if (event->entry == transfer.entry)
    return true;
  if (event->entry ? event->entry->form != FORM_UPDATE : event->side == DEVICE)
    return false;
  struct position own = entry_position(transfer.entry, transfer.instance, transfer.to);
  if (!event->entry && !event->writes)
    return true;
  struct section section =
      sweep_hull((struct sweep){event->section, event->position.frame, piece.frame});
  return event->base == transfer.instance->base && section_holds(piece.section, section) &&
         (transfer.to == HOST) == (own.order < event->position.order);
}

static struct section batch_of(struct transfer transfer, events all) {
  const struct moment *loop = transfer.instance->moment->parent;
  struct sweep pieces = {
      subarray_section(transfer.entry->parts[transfer.to].items, transfer.instance),
      transfer.instance->moment->before.frame, loop->before.frame};
  if (pieces.frame != loop->body || !loop->body->counter || loop->body->is_cut ||
      !is_tiling(pieces) ||
      (transfer.instance->base->frame && frame_holds(loop->body, transfer.instance->base->frame)))
    return (struct section){0};
  EACH (event, all)
    if (symbol_class(event->base) == symbol_class(transfer.instance->base) &&
        frame_holds(loop->body, event->position.frame) && !commutes(event, transfer, pieces))
      return (struct section){0};
  return sweep_hull(pieces);
}

static struct subarray batch_for(const struct family *family, const struct entry *entry,
                                 enum side to) {
  events all = family_events(family);
  struct subarray first = {0};
  EACH (instance, entry->instances) {
    const struct moment *loop = instance->moment->parent;
    struct subarray own = {0};
    if (loop && loop->body && loop->statement == entry->statement->parent)
      own = section_subarray(batch_of((struct transfer){family, entry, instance, to}, all),
                             &(struct instance){loop, instance->base, instance->offset});
    first = instance == entry->instances.items || subarray_equal(&own, &first)
                ? own
                : (struct subarray){0};
  }
  pool_free(all.items);
  return first;
}

static bool batch(struct family *family, size_t index, enum side to, bool careful) {
  const struct entry single = family->entries.items[index];
  struct subarray all = batch_for(family, &family->entries.items[index], to);
  if (!all.rank || !statement_variable(single.statement->parent, single.name))
    return false;
  plan before = plan_copy(family);
  struct entry *entry =
      family_add(family, FORM_UPDATE, single.statement->parent, single.name, index);
  const char *objection = !entry || single.obstacle ? single.obstacle : entry->obstacle;
  if (!objection && family->is_queued)
    objection = "the array is used on a queue, so its pieces may be meant to overlap other work";
  if (!entry || (careful && objection)) {
    family->entries = before;
    return false;
  }
  entry->whole = all;
  entry->parts[to] = subarrays_of(all);
  entry->is_after = to == DEVICE;
  entry->owner = single.owner;
  family->entries.items[index].parts[to] = (subarrays){0};
  family->entries.items[index].is_changed[to] = true;
  struct advice *advice = &family->entries.items[single.owner].advice;
  advice->withheld = advice->withheld ? advice->withheld : objection;
  if (!advice->message) {
    advice->rule = "unbatched-updates";
    advice->message =
        text_format("each piece of '%s' travels in a transfer of its own", single.name);
  }
  return family_accept(family, before, index, true);
}

bool batch_updates(struct family *family, bool careful) {
  for (size_t i = 0; i < family->entries.count; i++)
    for (enum side to = HOST; to < SIDES; to++) {
      const struct entry *entry = &family->entries.items[i];
      if (entry->form == FORM_UPDATE && entry->is_reliable && entry->parts[to].count == 1 &&
          batch(family, i, to, careful))
        return true;
    }
  return false;
}
