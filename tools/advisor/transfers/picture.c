#include "transfers/picture.h"

#include "base/text.h"

#include <assert.h>

static void find_extents(struct picture *picture, const struct array *array) {
  const struct use *deepest = array->uses.items;
  assert(deepest);
  EACH (use, array->uses)
    deepest = use->subscripts.count > deepest->subscripts.count && !use->level ? use : deepest;
  int64_t bytes = array->bytes;
  EACH (subscript, deepest->subscripts) {
    int64_t stride = subscript->stride.least;
    if (deepest->level || stride <= picture->element_bytes || bytes % stride)
      break;
    PUSH(picture->extents, bytes / stride);
    bytes = stride;
  }
  PUSH(picture->extents, bytes / picture->element_bytes);
}

static struct place first_place(const struct array *array) {
  struct place place = {0};
  EACH (use, array->uses)
    if (!place.source && use->point.statement)
      place = statement_place(use->point.statement);
  return place;
}

static struct picture picture_of(const struct array *array) {
  struct picture picture = {array->name, first_place(array), .bytes = array->bytes,
                            .element_bytes = array->element_bytes};
  find_extents(&picture, array);
  EACH (use, array->uses)
    for (enum side to = HOST; to < SIDES; to++) {
      picture.moved_bytes[to] += use->bytes[to];
      if (use->bytes[to])
        ranges_add(&picture.moved[to], &use->moved);
    }
  EACH (flow, array->flows)
    if (flow->is_written && flow->from != flow->to)
      ranges_add(&picture.needed[flow->to], &flow->elements);
  return picture;
}

static bool is_pictured(const struct report *report, const struct array *array) {
  struct place place = first_place(array);
  EACH (known, report->pictures)
    if (text_is(known->name, array->name) && known->place.source == place.source &&
        known->place.line == place.line)
      return true;
  return false;
}

void add_pictures(struct report *report) {
  EACH (recording, report->program->recordings)
    EACH (array, (*recording)->arrays) {
      EACH (use, (*array)->uses) {
        report->bytes += use->bytes[HOST] + use->bytes[DEVICE];
        report->transfers += use->copies[HOST] + use->copies[DEVICE];
      }
      if ((*array)->uses.count && !is_pictured(report, *array))
        PUSH(report->pictures, picture_of(*array));
    }
}
