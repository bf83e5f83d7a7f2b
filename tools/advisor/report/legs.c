#include "report/legs.h"

#include "base/text.h"

#include <stdlib.h>

static const struct array *array_of(const struct program *program, const struct picture *picture) {
  EACH (recording, program->recordings)
    EACH (array, (*recording)->arrays)
      if (text_is((*array)->name, picture->name) && (*array)->bytes == picture->bytes)
        return *array;
  return NULL;
}

static struct leg *find_leg(legs *all, struct point point, enum side to, bool is_missing) {
  EACH (leg, *all)
    if (same_point(leg->point, point) && leg->to == to && !leg->copies == is_missing)
      return leg;
  return NULL;
}

static const char *kind_of(const struct use *use) {
  if (text_among(use->kind, "self device"))
    return text_format("update %s", use->kind);
  return text_is(use->kind, "kernel") ? "implicit copy" : use->kind;
}

static void add_use(legs *all, const struct use *use, enum side to) {
  if (!find_leg(all, use->point, to, false)) {
    const struct statement *statement = use->point.statement;
    PUSH(*all, (struct leg){.point = use->point,
                            .place = statement ? statement_place(statement) : (struct place){0},
                            .kind = kind_of(use),
                            .to = to,
                            .copies = use->copies[to]});
  } else {
    find_leg(all, use->point, to, false)->copies += use->copies[to];
  }
  struct leg *leg = find_leg(all, use->point, to, false);
  leg->bytes += use->bytes[to];
  ranges_add(&leg->moved, &use->moved);
}

static struct leg *carrier_of(legs *all, const struct flow *flow) {
  const struct passage *carrier = NULL;
  EACH (passage, flow->signature->passages)
    if (flow->to == HOST ? passage->downloaded : passage->uploaded && !carrier)
      carrier = passage;
  return carrier ? find_leg(all, carrier->point, flow->to, false) : NULL;
}

static struct leg *missing_leg(legs *all, const struct flow *flow) {
  struct point point = {flow->reader->statement, STAGE_BEFORE};
  if (!find_leg(all, point, flow->to, true))
    PUSH(*all,
         (struct leg){
             .point = point, .place = flow->reader->place, .kind = "missing", .to = flow->to});
  return find_leg(all, point, flow->to, true);
}

static size_t order_of(const struct leg *leg) {
  const struct statement *statement = leg->point.statement;
  return !statement                       ? 0
         : leg->point.stage == STAGE_EXIT ? statement->span.end
                                          : statement->span.begin;
}

static int compare_legs(const void *left, const void *right) {
  size_t a = order_of(left), b = order_of(right);
  return a != b ? (a > b) - (a < b)
                : (int)((const struct leg *)right)->to - (int)((const struct leg *)left)->to;
}

legs legs_of(const struct program *program, const struct picture *picture) {
  legs all = {0};
  const struct array *array = array_of(program, picture);
  if (!array)
    return all;
  EACH (use, array->uses)
    for (enum side to = HOST; to < SIDES; to++)
      if (use->copies[to] && use->bytes[to])
        add_use(&all, use, to);
  EACH (flow, array->flows) {
    if (!flow->is_written || flow->from == flow->to || !flow->signature)
      continue;
    struct leg *leg = flow->is_stale ? missing_leg(&all, flow) : carrier_of(&all, flow);
    if (leg)
      ranges_add(&leg->needed, &flow->elements);
  }
  if (all.count)
    qsort(all.items, all.count, sizeof *all.items, compare_legs);
  return all;
}
