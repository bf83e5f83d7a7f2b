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

static struct picture picture_of(const struct array *array) {
  struct picture picture = {array->name, .bytes = array->bytes,
                            .element_bytes = array->element_bytes};
  find_extents(&picture, array);
  EACH (use, array->uses) {
    if (!picture.place.source && use->point.statement)
      picture.place = statement_place(use->point.statement);
    for (enum side to = HOST; to < SIDES; to++) {
      picture.moved_bytes[to] += use->bytes[to];
      if (use->bytes[to])
        ranges_add(&picture.moved[to], &use->moved);
    }
  }
  EACH (flow, array->flows)
    if (flow->is_written && flow->from != flow->to)
      ranges_add(&picture.needed[flow->to], &flow->elements);
  return picture;
}

static bool is_pictured(const struct report *report, const struct picture *picture) {
  EACH (known, report->pictures)
    if (text_is(known->name, picture->name) && known->place.source == picture->place.source &&
        known->place.line == picture->place.line)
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
      if (!(*array)->uses.count)
        continue;
      struct picture picture = picture_of(*array);
      if (!is_pictured(report, &picture))
        PUSH(report->pictures, picture);
    }
}
