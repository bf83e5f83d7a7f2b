#include "save.h"

#include "boxes.h"
#include "conflicts.h"
#include "objects.h"
#include "support/memory.h"
#include "uses.h"

#include <stdlib.h>

static struct field side_name(enum side side) {
  return text(side == HOST ? "host" : side == DEVICE ? "device" : NULL);
}

static void save_box(struct inserter *inserter, int64_t set, struct box box) {
  for (int i = box.axis_count; i < MOST_AXES; i++)
    box.axes[i] = (struct box_axis){0, 1};
  INSERT(inserter, "boxes", number(set), number(box.start), number(box.bytes),
         number(box.axes[0].count), number(box.axes[0].stride), number(box.axes[1].count),
         number(box.axes[1].stride), number(box.axes[2].count), number(box.axes[2].stride));
}

/* Null for an empty set. */
static struct field save_set(struct inserter *inserter, const struct byteset *set) {
  struct boxes boxes;
  boxes_describe(set, &boxes);
  if (!boxes.count)
    return reference(0);
  int64_t id = INSERT(inserter, "sets", reference(0), number(boxes.bytes), number(boxes.is_coarse));
  for (int i = 0; i < boxes.count; i++)
    save_box(inserter, id, boxes.items[i]);
  return reference(id);
}

static void save_signature(struct inserter *inserter, const struct signature *signature) {
  for (int64_t first = 0; first < signature->length; first++) {
    int32_t token = signature->tokens[first];
    int64_t other = 0;
    while (other < signature->length && (other == first || signature->tokens[other] != token))
      other++;
    if (other > first)
      INSERT(inserter, "passages", number(signature->id), number(first),
             number(other < signature->length ? other : first), number(token / EFFECTS),
             number(!!(token & CREATED)), number(!!(token & UPLOADED)),
             number(!!(token & DOWNLOADED)), number(!!(token & RELEASED)));
  }
}

static void save_flow(struct inserter *inserter, const struct flow *flow, bool *is_saved) {
  const struct signature *signature = flow->story.signature;
  struct field elements = save_set(inserter, &flow->elements);
  if (!elements.type)
    return;
  if (!is_saved[signature->id])
    save_signature(inserter, signature);
  is_saved[signature->id] = true;
  INSERT(inserter, "flows", reference(0), number(flow->story.array->id),
         side_name(flow->story.origin), reference(flow->story.writer),
         number_if(signature != &the_shadow.cohorts.signatures.forgotten, signature->id),
         side_name(flow->side), number(flow->reader), number(flow->is_stale), number(flow->bytes),
         elements);
}

static void save_target(struct inserter *inserter, const struct target *target, int64_t array) {
  json_t *list = json_array();
  for (int64_t i = 0; i < target->aim.stride_count; i++)
    json_array_append_new(list, json_integer(target->aim.strides[i]));
  char *strides = json_dumps(list, JSON_COMPACT);
  INSERT(inserter, "targets", number(target->site), text(target->name), number(array),
         number(target->aim.offset), text(strides), number(target->varies));
  free(strides);
  json_decref(list);
}

/* A routine is given only an address. The variable that was allocated serves then, or else the
 * first that led to it. */
static const char *name_of(const struct array *array) {
  const char *name = array->name;
  if (!name && array->site)
    name = fact_text(site_at(array->site)->facts, "name");
  const struct target *oldest = array->notes.targets;
  while (oldest && oldest->next)
    oldest = oldest->next;
  return name ? name : oldest ? oldest->name : array->storage;
}

static void save_array(struct inserter *inserter, const struct array *array, bool *is_saved) {
  INSERT(inserter, "arrays", number(array->id), text(name_of(array)), text(array->storage),
         reference(array->site), number(array->bytes), number(array->element_bytes),
         number(array->allocations), text(array->doubt));
  for (const struct flow *flow = array->flows; flow; flow = flow->next)
    save_flow(inserter, flow, is_saved);
  for (const struct touch *touch = array->notes.touches; touch; touch = touch->next) {
    struct field written = save_set(inserter, &touch->written);
    INSERT(inserter, "touches", number(array->id), side_name(touch->side), number(touch->site),
           number(touch->writes), number(touch->ticks.least), number(touch->ticks.most), written);
  }
  for (const struct target *target = array->notes.targets; target; target = target->next)
    save_target(inserter, target, array->id);
}

static bool is_first_for_its_array(const struct site *point, const struct usage *use) {
  const struct usage *first = point->uses;
  while (first->array != use->array)
    first = first->next;
  return first == use;
}

static void save_use(struct inserter *inserter, const struct site *point, const struct usage *use) {
  struct field named = save_set(inserter, &use->named), moved = save_set(inserter, &use->moved);
  int64_t id = INSERT(
      inserter, "uses", reference(0), number(point->id), number_if(use->clause >= 0, use->clause),
      number(use->array->id), text(use->kind), text(use->name ? use->name : name_of(use->array)),
      number(use->level), number_if(use->base.least == use->base.most, use->base.least),
      number(use->element_bytes), number(use->executions), number(use->creations),
      number(use->releases), number(use->copies[DEVICE]), number(use->bytes[DEVICE]),
      number(use->copies[HOST]), number(use->bytes[HOST]), number(use->ticks.least),
      number(use->ticks.most), named, moved);
  for (int64_t i = 0; i < use->dimension_count; i++) {
    const struct subscript *own = &use->subscripts[i];
    INSERT(inserter, "dimensions", number(id), number(i), number(own->lower.least),
           number(own->lower.most), number(own->length.least), number(own->length.most),
           number(own->stride.least), number(own->stride.most));
  }
  if (is_first_for_its_array(point, use))
    save_bindings(inserter, point, use->array->id, use->values);
}

static void save_conflict(struct inserter *inserter, const struct race *conflict) {
  INSERT(inserter, "conflicts", number(conflict->array->id), number(conflict->kernel),
         number(conflict->first.site), number(conflict->first.writes),
         number(conflict->second.site), number(conflict->second.writes), number(conflict->count),
         number(conflict->offset), text(conflict->first_indices), text(conflict->second_indices));
}

void save_arrays(struct inserter *inserter) {
  bool *is_saved = allocate(the_shadow.cohorts.signatures.count + 1, sizeof *is_saved);
  for (int32_t id = 1; id <= sites_count(); id++) {
    const struct site *point = site_at(id);
    for (const struct array *array = point->arrays; array; array = array->next)
      save_array(inserter, array, is_saved);
    for (const struct usage *use = point->uses; use; use = use->next)
      save_use(inserter, point, use);
  }
  for (const struct race *conflict = conflicts_first(); conflict; conflict = conflict->next)
    save_conflict(inserter, conflict);
  free(is_saved);
}
