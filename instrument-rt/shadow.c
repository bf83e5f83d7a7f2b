#include "shadow.h"

#include "support/integers.h"
#include "support/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* Renumbering visits every cell, so it waits until there is a mark for so many of them. */
enum { SPARE_MARKS = 1024, CELLS_FOR_A_MARK = 256 };

enum { CELLS_AT_ONCE = 32 };

void shadow_start(struct shadow *shadow) {
  *shadow = (struct shadow){.spare_marks = SPARE_MARKS};
  cohorts_begin_epoch(&shadow->cohorts);
}

static int64_t cell_count(const struct object *object) {
  return divide_up(range_bytes(object->host), (int64_t)1 << object->shift);
}

static int32_t join(struct shadow *shadow, struct story story, int64_t bytes) {
  struct cohort *cohort = cohort_with(&shadow->cohorts, story);
  cohort->bytes += bytes;
  return cohort_tag(&shadow->cohorts, cohort, (struct handling){0});
}

static struct story leave(struct shadow *shadow, int32_t tag, int64_t bytes) {
  struct cohort *cohort = cohort_of(&shadow->cohorts, tag);
  cohort->bytes -= bytes;
  return cohort->story;
}

/* An object with no tags counts as one byte of its two cohorts. */
static int32_t join_early(struct shadow *shadow, int32_t writer, enum side origin) {
  return join(shadow,
              (struct story){NULL, &shadow->cohorts.signatures.empty, writer, origin,
                             origin == NOBODY ? 0 : 1 << origin, 0},
              1);
}

static void forget_early(struct shadow *shadow, struct object *object) {
  leave(shadow, object->birth_tag, 1);
  if (object->writer_tag)
    leave(shadow, object->writer_tag, 1);
  byteset_free(&object->written);
  object->birth_tag = object->writer_tag = object->writer = 0;
  object->run = (struct range){0};
}

static void settle_writer(struct shadow *shadow, struct object *object) {
  if (!object->writer)
    return;
  if (object->writer_tag)
    leave(shadow, object->writer_tag, 1);
  object->writer_tag = join_early(shadow, object->writer, HOST);
  object->writer = 0;
}

void shadow_start_run(struct shadow *shadow, struct object *object, int64_t offset) {
  byteset_add(&object->written, object->run);
  object->run.start = offset;
  if (object->awaits_point)
    return;
  object->awaits_point = true;
  shadow->unsettled = reserve(shadow->unsettled, &shadow->unsettled_capacity,
                              shadow->unsettled_count + 1, sizeof *shadow->unsettled);
  shadow->unsettled[shadow->unsettled_count++] = object;
}

void shadow_add(struct shadow *shadow, struct object *object, enum side origin) {
  object->birth_tag = join_early(shadow, 0, origin);
  object->previous = NULL;
  object->next = shadow->objects;
  if (object->next)
    object->next->previous = object;
  shadow->objects = object;
  shadow->cell_count++;
}

/* The bytes from `start` on, up to `end`, whose cells have the same tag. */
static struct range same_tag(const struct object *object, int64_t start, int64_t end) {
  int64_t cell = start >> object->shift, last = (end - 1) >> object->shift;
  const int32_t *tags = object->tags;
  while (last - cell >= CELLS_AT_ONCE &&
         !memcmp(tags + cell, tags + cell + 1, CELLS_AT_ONCE * sizeof *tags))
    cell += CELLS_AT_ONCE;
  while (cell < last && tags[cell + 1] == tags[cell])
    cell++;
  return (struct range){start, smaller(end, (cell + 1) << object->shift)};
}

static void set_tags(struct object *object, struct range range, int32_t tag) {
  int64_t first = range.start >> object->shift, last = (range.end - 1) >> object->shift;
  static_assert(sizeof(wchar_t) == sizeof tag, "wmemset can fill tags");
  wmemset((wchar_t *)object->tags + first, tag, last - first + 1);
}

static void forget_tags(struct shadow *shadow, struct object *object) {
  for (struct range run = {0}; run.end < range_bytes(object->host);) {
    run = same_tag(object, run.end, range_bytes(object->host));
    leave(shadow, object->tags[run.start >> object->shift], range_bytes(run));
  }
  shadow->cell_count -= cell_count(object);
  free(object->tags);
  free(object->stamps);
  object->tags = NULL;
  object->stamps = NULL;
  object->array = NULL;
}

void shadow_remove(struct shadow *shadow, struct object *object) {
  (object->tags ? forget_tags : forget_early)(shadow, object);
  notes_move(NULL, &object->notes);
  *(object->previous ? &object->previous->next : &shadow->objects) = object->next;
  if (object->next)
    object->next->previous = object->previous;
  shadow->cell_count--;
}

static void adopt(struct shadow *shadow, struct object *object, struct range range, int32_t tag) {
  if (range_is_empty(range))
    return;
  struct story story = cohort_of(&shadow->cohorts, tag)->story;
  story.array = object->array;
  set_tags(object, range, join(shadow, story, range_bytes(range)));
}

void shadow_track(struct shadow *shadow, struct object *object, struct array *array) {
  assert(!object->tags);
  settle_writer(shadow, object);
  byteset_add(&object->written, object->run);
  object->array = array;
  object->shift = byteset_shift(&object->written);
  object->tags = allocate_raw(cell_count(object) * sizeof *object->tags);
  shadow->cell_count += cell_count(object);
  int64_t done = 0;
  FOR_EACH_RUN (run, &object->written) {
    adopt(shadow, object, (struct range){done, run.start}, object->birth_tag);
    adopt(shadow, object, run, object->writer_tag);
    done = run.end;
  }
  adopt(shadow, object, (struct range){done, range_bytes(object->host)}, object->birth_tag);
  forget_early(shadow, object);
  notes_move(&array->notes, &object->notes);
}

static void *repeated(const void *words, int64_t count, int doublings) {
  uint32_t *result = allocate_raw(count * sizeof *result);
  for (int64_t i = 0; i < count; i++)
    result[i] = ((const uint32_t *)words)[i >> doublings];
  return result;
}

/* A kernel that still looks at them finds nothing quiet, and so calls its hooks. */
static void retire(struct shadow *shadow, int32_t *tags, int64_t count) {
  shadow->retired = reserve(shadow->retired, &shadow->retired_capacity, shadow->retired_count + 1,
                            sizeof *shadow->retired);
  shadow->retired[shadow->retired_count++] = memset(tags, 0, count * sizeof *tags);
}

void shadow_narrow(struct shadow *shadow, struct object *object, int64_t edges) {
  int doublings = object->shift - __builtin_ctzll(edges | (int64_t)1 << object->shift);
  if (!doublings)
    return;
  int64_t old_count = cell_count(object);
  int32_t *old_tags = object->tags;
  uint32_t *old_stamps = object->stamps;
  object->shift -= doublings;
  shadow->cell_count += cell_count(object) - old_count;
  object->tags = repeated(old_tags, cell_count(object), doublings);
  object->stamps = old_stamps ? repeated(old_stamps, cell_count(object), doublings) : NULL;
  retire(shadow, old_tags, old_count);
  free(old_stamps);
}

void shadow_need_stamps(struct object *object) {
  if (!object->stamps)
    object->stamps = allocate(cell_count(object), sizeof *object->stamps);
}

static void fit_cells(struct shadow *shadow, struct object *object, struct range range) {
  assert(0 <= range.start && range.end <= range_bytes(object->host));
  shadow_narrow(shadow, object,
                range.start | (range.end == range_bytes(object->host) ? 0 : range.end));
}

static void access_early(struct shadow *shadow, struct object *object, struct range range,
                         int32_t site, int way) {
  if (way & READS)
    notes_touch(&object->notes, site, HOST, false, shadow->cohorts.tick);
  if (way & WRITES) {
    notes_touch(&object->notes, site, HOST, true, shadow->cohorts.tick);
    shadow_write_early(shadow, object, range, site);
  }
}

void shadow_access(struct shadow *shadow, struct object *object, struct range range, int32_t site,
                   int way) {
  if (range_is_empty(range))
    return;
  if (!object->tags) {
    access_early(shadow, object, range, site, way);
    return;
  }
  fit_cells(shadow, object, range);
  for (struct range run = {0, range.start}; run.end < range.end;) {
    run = same_tag(object, run.end, range.end);
    const struct step *step =
        shadow_step(shadow, object, run.start, range_bytes(run), step_key(site, way));
    if (!step->is_idle)
      set_tags(object, run, step->tag);
  }
}

/* A copy of what does not have the value overwrites one that has. */
static uint8_t holders_after(uint8_t holders, enum effect effect) {
  if (effect == CREATED || effect == RELEASED)
    return holders & 1 << HOST;
  return holders >> (effect == UPLOADED ? HOST : DEVICE) & 1 ? 1 << HOST | 1 << DEVICE : 0;
}

void shadow_affect(struct shadow *shadow, struct object *object, struct range range,
                   enum effect effect) {
  if (range_is_empty(range))
    return;
  fit_cells(shadow, object, range);
  for (struct range run = {0, range.start}; run.end < range.end;) {
    run = same_tag(object, run.end, range.end);
    struct story story = leave(shadow, object->tags[run.start >> object->shift], range_bytes(run));
    story.holders = holders_after(story.holders, effect);
    story.effects |= effect;
    set_tags(object, run, join(shadow, story, range_bytes(run)));
  }
}

void shadow_end_epoch(struct shadow *shadow) {
  for (struct step *step; (step = shadow->steps);) {
    step_count(step, 0);
    cohorts_mark(&shadow->cohorts, step->old_tag)->steps = NULL;
    shadow->steps = step->next;
    step->next = shadow->spare_steps;
    shadow->spare_steps = step;
  }
  while (shadow->retired_count)
    free(shadow->retired[--shadow->retired_count]);
  cohorts_begin_epoch(&shadow->cohorts);
}

static void renumber(struct shadow *shadow) {
  int32_t *tags = cohorts_renumber(&shadow->cohorts);
  for (struct object *object = shadow->objects; object; object = object->next) {
    object->birth_tag = tags[abs(object->birth_tag)];
    object->writer_tag = tags[abs(object->writer_tag)];
    for (int64_t cell = object->tags ? cell_count(object) : 0; cell-- > 0;)
      object->tags[cell] = tags[abs(object->tags[cell])];
  }
  free(tags);
}

void shadow_pass(struct shadow *shadow, int32_t point) {
  while (shadow->unsettled_count) {
    struct object *object = shadow->unsettled[--shadow->unsettled_count];
    object->awaits_point = false;
    settle_writer(shadow, object);
  }
  shadow_end_epoch(shadow);
  struct cohorts *cohorts = &shadow->cohorts;
  cohorts_pass(cohorts, point);
  if (cohorts->mark_count - 2 * (int64_t)cohorts->live_count >
      shadow->spare_marks + shadow->cell_count / CELLS_FOR_A_MARK)
    renumber(shadow);
}
