#include "points.h"

#include "guard.h"
#include "host.h"
#include "objects.h"
#include "support/integers.h"
#include "support/memory.h"

#include <string.h>

/* An array's or a pointer's words are its address, its bytes, and its strides. */
enum { WORDS_BEFORE_STRIDES = 2 };

/* Where a variable led when its point was last passed. */
struct sighting {
  const struct object *object;
  int64_t serial;
  int64_t words[WORDS_BEFORE_STRIDES + ACC_MAX_DIMENSIONS];
};

static _Thread_local struct statement *current;

struct statement *points_statement(void) { return current; }

void points_reach(struct site *point) {
  extremes_add(&point->ticks, the_shadow.cohorts.tick, !point->executions++);
  if (point->statement)
    statement_bind(point->statement, &point->values);
}

void points_pass(const struct site *point) {
  shadow_pass(&the_shadow, point->id);
  host_end_quiet();
}

static void sight(const struct site *point, const struct variable *variable, const int64_t *words,
                  struct sighting *last) {
  struct aim aim = {.stride_count =
                        smaller(variable->word_count - WORDS_BEFORE_STRIDES, ACC_MAX_DIMENSIONS)};
  size_t bytes = (WORDS_BEFORE_STRIDES + aim.stride_count) * sizeof *words;
  if (last->object && last->object->serial == last->serial && !memcmp(last->words, words, bytes))
    return;
  struct object *object = objects_at(words[0], NULL);
  if (!object)
    return;
  last->object = object;
  last->serial = object->serial;
  memcpy(last->words, words, bytes);
  aim.offset = words[0] - object->host.start;
  memcpy(aim.strides, words + WORDS_BEFORE_STRIDES, aim.stride_count * sizeof *words);
  notes_target(object->array ? &object->array->notes : &object->notes, point->id, variable->name,
               &aim);
}

static void read_values(struct site *point, const int64_t *values) {
  struct statement *statement = point->statement;
  if (!point->sightings)
    point->sightings = allocate(statement->variable_count, sizeof *point->sightings);
  for (size_t i = 0; i < statement->variable_count; i++) {
    const struct variable *variable = &statement->variables[i];
    if (variable->is_integer)
      statement->latest[i] = values[variable->first_word];
    else
      sight(point, variable, values + variable->first_word, &point->sightings[i]);
  }
}

void acccluster_v1_point(struct acc_unit *unit, int64_t statement, int64_t is_after,
                         const int64_t *values) {
  if (!guard_enter())
    return;
  struct site *point = &unit_of(unit)->statements[statement].points[is_after != 0];
  current = is_after ? NULL : point->statement;
  read_values(point, values);
  points_reach(point);
  points_pass(point);
  guard_leave();
}

void acccluster_v1_unit(struct acc_unit *unit) {
  if (!guard_enter())
    return;
  unit_of(unit);
  guard_leave();
}
