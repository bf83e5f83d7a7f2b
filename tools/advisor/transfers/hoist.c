/* Puts a data region round a loop whose every step copies an array. Inside it the device's copy is
 * always current: an update goes before each host statement that reads the array, and after each
 * that writes it. The clauses in the loop stay, and find the array present. */
#include "base/text.h"
#include "findings/rewrite.h"
#include "findings/wording.h"
#include "transfers/steps.h"
#include "transfers/validate.h"

#include <stdlib.h>

struct hoisting {
  struct family *family;
  const struct moment *loop;
  struct symbol *class;
  struct section section;
  size_t pattern;
  LIST(const char *) names;
  bool is_swapped, is_certain;
};

static bool is_inside(const struct moment *loop, struct position position) {
  return loop->before.order < position.order && position.order < loop->after.order;
}

/* A pointer that the loop swaps has the name of the variable that brought it in. */
static bool add_name(struct hoisting *hoisting, struct symbol *base) {
  bool is_swapped = base->frame && frame_holds(hoisting->loop->body, base->frame);
  const char *name = is_swapped ? NULL : scope_name(hoisting->loop, base);
  if (is_swapped && base->frame == hoisting->loop->body && !base->owner &&
      statement_variable(hoisting->loop->statement, base->name))
    name = base->name;
  hoisting->is_swapped |= is_swapped;
  EACH (known, hoisting->names)
    if (text_is(*known, name))
      return true;
  PUSH(hoisting->names, name);
  return name;
}

static bool add_instance(struct hoisting *hoisting, const struct entry *entry,
                         const struct instance *instance) {
  const struct statement *statement = entry->statement;
  if (entry->is_new || entry->form == FORM_ENTER || entry->form == FORM_EXIT ||
      entry->form == FORM_UPDATE || entry->is_idle || statement_clause(statement, "if") ||
      (entry->item && entry->item->clause->modified) ||
      enclosing_region(hoisting->family, entry, instance, true) ||
      !add_name(hoisting, instance->base))
    return false;
  const struct frame *frame = instance->moment->before.frame;
  struct section own = sweep_hull((struct sweep){subarray_section(&entry->whole, instance), frame,
                                                 hoisting->loop->before.frame});
  if (!own.rank || (hoisting->section.rank && own.rank != hoisting->section.rank))
    return false;
  bool is_certain = frame_is_certain(frame, hoisting->loop->body);
  if (hoisting->section.rank && section_holds(hoisting->section, own)) {
    hoisting->is_certain |= is_certain && section_equal(&hoisting->section, &own);
    return true;
  }
  if (hoisting->section.rank && !section_holds(own, hoisting->section) &&
      !section_merge(&own, &hoisting->section, 0))
    return false;
  hoisting->section = own;
  hoisting->is_certain = is_certain;
  hoisting->pattern = (size_t)(entry - hoisting->family->entries.items);
  return true;
}

static bool examine(struct hoisting *hoisting) {
  EACH (entry, hoisting->family->entries)
    EACH (instance, entry->instances)
      if (symbol_class(instance->base) == hoisting->class && instance->moment != hoisting->loop &&
          moment_holds(hoisting->loop, instance->moment) &&
          !add_instance(hoisting, entry, instance))
        return false;
  EACH (renewal, hoisting->family->model->renewals)
    if (symbol_class(renewal->pointer) == hoisting->class &&
        is_inside(hoisting->loop, renewal->position))
      return false;
  return hoisting->names.count && (hoisting->is_swapped || hoisting->names.count == 1);
}

static bool has_directives(const struct model *model, const struct moment *outer) {
  EACH (moment, model->moments)
    if ((*moment)->statement->directive && moment_holds(outer, *moment))
      return true;
  return false;
}

static bool add_update(struct hoisting *hoisting, const struct access *access, enum side to,
                       size_t owner) {
  struct entry *update =
      update_beside(hoisting->family, access, hoisting->pattern, to, to == DEVICE);
  if (!update || update->instances.count > 1)
    return false;
  update->owner = owner;
  return !update->obstacle;
}

static bool serve_host(struct hoisting *hoisting, size_t owner) {
  events all = family_events(hoisting->family);
  bool is_served = true, is_host_current = true;
  EACH (event, all)
    is_host_current &=
        !(event->side == DEVICE && event->writes && is_inside(hoisting->loop, event->position));
  EACH (event, all) {
    const struct access *access = event->access;
    if (!access || event->side != HOST || !is_inside(hoisting->loop, event->position) ||
        symbol_class(event->base) != hoisting->class)
      continue;
    /* A construct that has not run is served by the new region. */
    if (access->construct && !statement_clause(access->construct->statement, "if"))
      continue;
    is_served = is_served && !hoisting->is_swapped && !access->construct &&
                !has_directives(hoisting->family->model, access->moment) &&
                (is_host_current || (!access->reads && access_fills(access)) ||
                 add_update(hoisting, access, HOST, owner)) &&
                (!access->writes || add_update(hoisting, access, DEVICE, owner));
  }
  pool_free(all.items);
  return is_served;
}

static bool add_region(struct hoisting *hoisting, const char *name, size_t owner) {
  struct entry *region =
      family_add(hoisting->family, FORM_REGION, hoisting->loop->statement, name, hoisting->pattern);
  if (!region)
    return false;
  region->whole = subarray_restate(&hoisting->family->entries.items[hoisting->pattern].whole,
                                   hoisting->section, hoisting->loop);
  region->parts[HOST] = region->parts[DEVICE] = subarrays_of(region->whole);
  region->owner = owner;
  return region->whole.rank;
}

/* Each other call of the loop's function must allow the same region. */
static bool suits_other_calls(const struct hoisting *first, plan before, size_t owner) {
  const struct entry region = first->family->entries.items[owner];
  struct family earlier = *first->family;
  earlier.entries = before;
  EACH (instance, region.instances) {
    struct hoisting hoisting = {&earlier, instance->moment, .class = symbol_class(instance->base)};
    struct section own = subarray_section(&region.whole, instance);
    if (!examine(&hoisting) || !section_equal(&own, &hoisting.section))
      return false;
    size_t count = first->family->entries.count;
    hoisting.family = first->family;
    if (!serve_host(&hoisting, owner))
      return false;
    if (count != first->family->entries.count)
      return region.instances.count == 1;
  }
  return true;
}

static bool hoist(struct family *family, const struct moment *loop, struct symbol *class,
                  bool careful) {
  struct hoisting hoisting = {family, loop, .class = class};
  if (!examine(&hoisting) || family_has_routine_in(family, loop))
    return false;
  const struct statement *statement = loop->statement;
  const char *objection =
      statement->jumps ? "a return, goto or label leads out of the loop or "
                         "into it, which a data region does not allow"
      : family->is_queued
          ? "the array is used on a queue, which must be waited for before the region ends"
      : !hoisting.is_certain ? "the loop may not use the array in every run"
                             : statement_obstacle(statement);
  if (careful && objection)
    return false;
  plan before = plan_copy(family);
  size_t owner = family->entries.count;
  bool is_possible = true;
  EACH (name, hoisting.names)
    is_possible = is_possible && add_region(&hoisting, *name, owner);
  if (!is_possible || !suits_other_calls(&hoisting, before, owner)) {
    family->entries = before;
    return false;
  }
  family->entries.items[owner].advice =
      (struct advice){.rule = "copies-in-loop",
                      .message = text_format("'%s' is copied in every iteration of this loop",
                                             hoisting.names.items[0]),
                      .withheld = objection};
  struct note note = {statement_place(family->entries.items[hoisting.pattern].statement),
                      "this directive will find it present"};
  PUSH(family->entries.items[owner].advice.notes, note);
  return family_accept(family, before, owner, true);
}

/* Moments are in order, so an outer loop is tried first. */
bool hoist_region(struct family *family, bool careful) {
  EACH (moment, family->model->moments)
    EACH (class, family->classes)
      if ((*moment)->body && hoist(family, *moment, *class, careful))
        return true;
  return false;
}
