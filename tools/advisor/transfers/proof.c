#include "transfers/proof.h"

#include "transfers/grid.h"
#include "transfers/validate.h"

#include <stdlib.h>

const struct moment *access_moment(const struct access *access) {
  return access->construct ? access->construct : access->moment;
}

struct sweep access_reach(const struct access *access) {
  return (struct sweep){access->section, access->position.frame,
                        access_moment(access)->before.frame};
}

bool access_fills(const struct access *access) {
  struct sweep reach = access_reach(access), hull = {.section = sweep_hull(reach)};
  return access->is_certain && hull.section.rank && frame_is_certain(reach.frame, reach.outer) &&
         sweep_is_covered(hull, (sweeps){0}, (sweeps){&reach, 1, 1});
}

static bool belongs_to(const struct family *family, struct symbol *pointer) {
  while (pointer && !family_has(family, pointer))
    pointer = pointer->owner;
  return pointer;
}

static bool has_run(const struct program *program, const struct statement *statement) {
  EACH (recording, program->recordings)
    if (recording_visit(*recording, (struct point){statement, STAGE_BEFORE}))
      return true;
  return false;
}

/* A construct that may run on the host, or copy the array for itself, uses the host's copy too. */
static bool may_use_host(const struct family *family, const struct access *access) {
  const struct statement *construct = access->construct->statement;
  struct instance instance = {.moment = access->construct, .base = access->base};
  return statement_clause(construct, "if") || statement_clause(construct, "self") ||
         (!has_run(family->model->program, construct) &&
          !enclosing_region(family, NULL, &instance, false));
}

static void add_access_events(events *all, const struct family *family,
                              const struct access *access) {
  struct event event = {access->position,
                        access->place,
                        access->base,
                        family->grid ? grid_access(family->grid, access) : access->section,
                        access->construct || access->is_on_device ? DEVICE : HOST,
                        access->reads,
                        access->writes,
                        access->is_certain,
                        .access = access};
  if (access->construct && may_use_host(family, access)) {
    event.is_certain = false;
    PUSH(*all, event);
    event.side = HOST;
    event.reads = true;
  }
  PUSH(*all, event);
}

/* Code that is given a structure may use all that its members point to. */
static void add_owner_events(events *all, const struct family *family,
                             const struct access *access) {
  EACH (entry, family->entries)
    EACH (instance, entry->instances)
      for (struct symbol *owner = instance->base->owner; owner; owner = owner->owner)
        if (symbol_class(owner) == symbol_class(access->base)) {
          struct access member = *access;
          member.base = instance->base;
          add_access_events(all, family, pool_copy(&member, sizeof member));
          return;
        }
}

static void add_entry_events(events *all, const struct family *family, const struct entry *entry,
                             const struct instance *instance) {
  struct event event = {
      .place = statement_place(entry->statement), .base = instance->base, .entry = entry};
  /* Fresh device memory lacks every value, as if the host had just written them all. */
  if (entry->form == FORM_REGION || entry->form == FORM_ENTER) {
    event.position = entry_position(entry, instance, DEVICE);
    event.position.order--;
    PUSH(*all, event);
    LAST(*all).writes = true;
  }
  for (enum side to = HOST; to < SIDES; to++)
    EACH (part, entry->parts[to]) {
      event.position = entry_position(entry, instance, to);
      event.section = subarray_section(part, instance);
      if (family->grid && !entry->view)
        event.section = grid_section(family->grid, event.section, event.position.frame);
      event.side = other_side(to);
      event.reads = true;
      event.is_certain = entry->is_reliable;
      PUSH(*all, event);
    }
}

/* What a `declare` makes present is fresh when the program starts. */
static void add_program_start(events *all, const struct family *family) {
  EACH (entry, family->entries)
    EACH (instance, entry->instances) {
      const struct frame *top = instance->moment->before.frame;
      while (top->parent)
        top = top->parent;
      PUSH(*all, (struct event){{top, 0}, .base = instance->base, .side = HOST, .writes = true});
    }
}

events family_events(const struct family *family) {
  events all = {0};
  EACH (access, family->model->accesses)
    if (family_has(family, access->base))
      add_access_events(&all, family, access);
    else if (!access->section.rank && !belongs_to(family, access->base->owner))
      add_owner_events(&all, family, access);
  EACH (entry, family->entries)
    EACH (instance, entry->instances)
      if (!entry->is_idle &&
          (entry->form == FORM_UPDATE || !enclosing_region(family, entry, instance, true)))
        add_entry_events(&all, family, entry, instance);
  if (family->is_declared)
    add_program_start(&all, family);
  return all;
}

/* Whether `barrier` has just run whenever `next` does, give or take its own loops. */
static bool leads(struct position barrier, struct position next) {
  return barrier.order < next.order &&
         frame_is_certain(barrier.frame, frame_common(barrier.frame, next.frame));
}

/* Whether `barrier` is sure to run after `first` has. */
static bool trails(struct position barrier, struct position first) {
  const struct frame *common = frame_common(barrier.frame, first.frame);
  return first.order < barrier.order && common && !common->is_cut &&
         frame_is_certain(barrier.frame, common);
}

/* Whether every path from `first` to `last` has the barrier on it, given that it leads the one or
 * trails the other. */
static bool lies_between(struct position barrier, struct position first, struct position last) {
  const struct frame *common = frame_common(first.frame, last.frame);
  if (first.order < last.order)
    return common && first.order < barrier.order && barrier.order < last.order;
  return common && frame_holds(frame_loop(common), barrier.frame);
}

struct inquiry {
  struct transfer transfer;
  enum reason reason;
  struct position position;
  int rank;
  sweeps limits;
};

struct barrier {
  struct sweep sweep;
  const struct frame *level;
};

/* A download skips what no kernel may have written, so for it a time loop with no steps does no
 * harm, unless a kernel outside the loop may have written some elements and not all. */
static const struct frame *past_time_loops(events all, const struct event *write,
                                           const struct frame *outer) {
  const struct moment *construct = write->access ? write->access->construct : NULL;
  if (!construct || !frame_holds(outer, construct->before.frame))
    return outer;
  struct sweep own = {write->section, write->position.frame, construct->before.frame};
  if (frame_loop(own.outer) == frame_loop(outer) ||
      !frame_holds(sweep_level(own, write->base), outer))
    return outer;
  EACH (other, all)
    if (other->side == DEVICE && other->writes && frame_holds(outer, other->position.frame) &&
        !frame_holds(frame_loop(own.outer), other->position.frame) &&
        !(other->access->construct && access_fills(other->access)))
      return outer;
  return own.outer;
}

/* For the same reason, a download from memory that was mapped afresh may leave the host's copy as
 * it is. A compute construct's own has no time loop in it. */
static bool may_skip(const struct inquiry *inquiry, events all, const struct event *download) {
  struct position first = inquiry->position, last = download->position;
  if (download->entry->statement->is_compute)
    return false;
  EACH (fresh, all)
    if (fresh->entry && fresh->writes && may_precede(first, fresh->position) &&
        may_precede(fresh->position, last) &&
        (!trails(last, first) || lies_between(fresh->position, first, last)))
      return true;
  return false;
}

/* Whether the entry's directive alone maps the family's arrays, and moves each of them whole. It
 * then supplies any element through any pointer, however those have been swapped. */
static bool moves_everything(const struct family *family, const struct entry *entry, enum side to) {
  int64_t mapped = 0, moved = 0;
  EACH (other, family->entries) {
    if (other->form > FORM_EXIT || other->is_idle)
      continue;
    bool is_partner = (entry->form == FORM_EXIT && other->form == FORM_ENTER) ||
                      (entry->form == FORM_ENTER && other->form == FORM_EXIT);
    if (other->instances.count != 1 || !other->is_reliable ||
        (entry->form != FORM_REGION && !entry_names_all(family, other)))
      return false;
    if (!is_partner && (other->statement != entry->statement || !entry_is_whole(other, to)))
      return false;
    ++*(is_partner ? &mapped : &moved);
  }
  return entry->form == FORM_REGION || mapped == moved;
}

static bool is_blanket(const struct inquiry *inquiry, const struct event *candidate,
                       const struct event *subject) {
  struct transfer transfer = inquiry->transfer;
  struct position own = candidate->position;
  struct position first = inquiry->reason == FOR_READS ? inquiry->position : subject->position;
  struct position last = inquiry->reason == FOR_READS ? subject->position : inquiry->position;
  return transfer.entry->form == FORM_UPDATE && candidate->entry && candidate->is_certain &&
         candidate->entry->form <= FORM_EXIT && candidate->side != transfer.to &&
         !frame_loop(own.frame) && (leads(own, last) || trails(own, first)) &&
         lies_between(own, first, last) && !transfer.family->is_declared &&
         !family_has_routine_in(transfer.family, NULL) &&
         moves_everything(transfer.family, candidate->entry, transfer.to);
}

static bool as_barrier(const struct inquiry *inquiry, events all, const struct event *candidate,
                       const struct event *subject, struct barrier *barrier) {
  struct transfer transfer = inquiry->transfer;
  bool supplies = candidate->entry
                      ? candidate->side != transfer.to && candidate->entry != transfer.entry
                      : candidate->side == transfer.to && inquiry->reason == FOR_READS;
  if (!supplies || !candidate->is_certain || candidate->base != transfer.instance->base ||
      candidate->section.rank != inquiry->rank)
    return false;
  bool for_reads = inquiry->reason == FOR_READS;
  struct position own = candidate->position;
  struct position first = for_reads ? inquiry->position : subject->position;
  struct position last = for_reads ? subject->position : inquiry->position;
  bool is_tied = for_reads ? leads(own, last) : trails(own, first);
  if (!(leads(own, last) || trails(own, first)) || !lies_between(own, first, last))
    return false;
  if (for_reads && transfer.to == HOST && candidate->entry && may_skip(inquiry, all, candidate))
    return false;
  struct position anchor = is_tied ? subject->position : inquiry->position;
  barrier->sweep =
      (struct sweep){candidate->section, own.frame, frame_common(own.frame, anchor.frame)};
  barrier->level = sweep_level(barrier->sweep, candidate->base);
  if (subject->entry && subject->side == DEVICE && transfer.entry->form != FORM_UPDATE)
    barrier->sweep.outer = past_time_loops(all, candidate, barrier->sweep.outer);
  return !barrier->level || (is_tied && subject->base == candidate->base);
}

static struct section own_section(const struct inquiry *inquiry, const struct event *event) {
  bool is_comparable =
      event->base == inquiry->transfer.instance->base && event->section.rank == inquiry->rank;
  return is_comparable ? event->section : (struct section){0};
}

/* Barriers are compared with the subject in one iteration of the loop that they vary with. */
static bool is_supplied(const struct inquiry *inquiry, events all, const struct event *subject) {
  EACH (candidate, all)
    if (is_blanket(inquiry, candidate, subject))
      return true;
  LIST(struct barrier) barriers = {0};
  PUSH(barriers, (struct barrier){0});
  EACH (candidate, all) {
    struct barrier barrier;
    if (as_barrier(inquiry, all, candidate, subject, &barrier))
      PUSH(barriers, barrier);
  }
  bool is_covered = false;
  for (size_t i = 0; i < barriers.count && !is_covered; i++) {
    sweeps covers = {0};
    bool is_first = true;
    for (size_t j = 0; j < barriers.count; j++)
      if (barriers.items[j].level == barriers.items[i].level) {
        is_first &= j >= i;
        PUSH(covers, barriers.items[j].sweep);
      }
    struct sweep own = {own_section(inquiry, subject), subject->position.frame,
                        barriers.items[i].level};
    is_covered = is_first && covers.count > !i && sweep_is_covered(own, inquiry->limits, covers);
    pool_free(covers.items);
  }
  pool_free(barriers.items);
  return is_covered;
}

static void add_limit(struct inquiry *inquiry, const struct entry *entry,
                      const struct instance *instance) {
  struct sweep limit = {subarray_section(&entry->whole, instance), instance->moment->before.frame,
                        NULL};
  if (instance->base == inquiry->transfer.instance->base && limit.section.rank == inquiry->rank)
    PUSH(inquiry->limits, limit);
}

static struct inquiry inquiry_of(struct transfer transfer, enum reason reason) {
  struct inquiry inquiry = {transfer, reason,
                            entry_position(transfer.entry, transfer.instance, transfer.to),
                            .rank = transfer.entry->whole.rank};
  add_limit(&inquiry, transfer.entry, transfer.instance);
  EACH (region, transfer.family->entries)
    EACH (outer, region->instances)
      if (region->form == FORM_REGION && region != transfer.entry && region->is_reliable &&
          moment_holds(outer->moment, transfer.instance->moment))
        add_limit(&inquiry, region, outer);
  return inquiry;
}

events transfer_dependents(struct transfer transfer, events all, enum reason reason) {
  struct inquiry inquiry = inquiry_of(transfer, reason);
  /* What a region uploads is gone when the region ends. */
  bool is_confined = transfer.entry->form == FORM_REGION && transfer.to == DEVICE;
  struct position end = entry_position(transfer.entry, transfer.instance, HOST);
  events dependents = {0};
  EACH (event, all) {
    bool matters = reason == FOR_READS ? event->reads && event->side == transfer.to &&
                                             may_precede(inquiry.position, event->position)
                                       : event->writes && event->side != transfer.to &&
                                             may_precede(event->position, inquiry.position);
    if (is_confined && reason == FOR_READS)
      matters &=
          inquiry.position.order < event->position.order && event->position.order <= end.order;
    if (matters && symbol_class(event->base) == symbol_class(transfer.instance->base) &&
        !is_supplied(&inquiry, all, event))
      PUSH(dependents, *event);
  }
  pool_free(inquiry.limits.items);
  return dependents;
}

struct section transfer_share(struct transfer transfer, const struct event *event,
                              enum reason reason) {
  struct inquiry inquiry = inquiry_of(transfer, reason);
  struct position own = inquiry.position;
  const struct frame *common = frame_common(own.frame, event->position.frame);
  /* Then it may serve this iteration alone. */
  bool is_tied = transfer.entry->is_reliable && frame_is_straight(own.frame, common) &&
                 (reason == FOR_READS ? leads : trails)(own, event->position);
  struct sweep sweep = {own_section(&inquiry, event), event->position.frame,
                        is_tied ? common : NULL};
  /* A pointer that changes in a loop has led elsewhere in other iterations. */
  if (!is_tied && frame_loop(event->base->frame))
    return (struct section){0};
  return sweep_hull(sweep);
}

bool event_is_guarded(const struct event *event, const struct frame *outer,
                      const struct section *bounds) {
  for (const struct frame *frame = event->position.frame; !frame_holds(frame, outer);
       frame = frame->parent)
    EACH (guard, frame->guards)
      if (section_uses(&event->section, *guard) || section_uses(bounds, *guard))
        return true;
  return false;
}

bool transfer_is_harmless(struct transfer transfer, events all) {
  struct transfer back = transfer;
  back.to = other_side(transfer.to);
  events newer = transfer_dependents(back, all, FOR_WRITES);
  struct inquiry inquiry = inquiry_of(back, FOR_WRITES);
  bool is_harmless = true;
  EACH (write, newer)
    EACH (part, transfer.entry->parts[transfer.to])
      is_harmless &= !write->access ||
                     sweeps_are_apart(
                         (struct sweep){own_section(&inquiry, write), write->position.frame, NULL},
                         (struct sweep){subarray_section(part, transfer.instance),
                                        inquiry.position.frame, NULL});
  pool_free(newer.items);
  return is_harmless;
}
