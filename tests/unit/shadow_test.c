/* The shadow against a model that keeps every byte's whole history, and every iteration that has
 * touched it. */
#include "unit.h"

#include "shadow.h"
#include "support/integers.h"
#include "support/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { OBJECTS = 3, BYTES = 44, SITES = 4, POINTS = 3, MOVES = 300, MOST_READS = 1 << 15 };
enum { MOST_TOKENS = 2 * POINTS * EFFECTS };

enum fault { NO_FAULT, LOSES_AN_UPLOAD, SKIPS_A_POINT, HIDES_A_CHANGE };

struct byte {
  enum side origin;
  int32_t writer, effects;
  bool holds[2], is_touched;
  int history_count;
  int32_t history[MOVES];
  /* A bit for each iteration of this launch. */
  uint32_t touchers, changers;
  bool is_in_conflict, was_reported;
};

/* It is compared byte for byte. */
struct reading {
  int32_t object, offset, origin, writer, side, reader, is_stale, tokens[MOST_TOKENS];
};

struct readings {
  struct reading items[MOST_READS];
  size_t count;
};

static struct trial {
  uint64_t seed;
  enum fault fault;
  bool has_wrong_conflict;
  struct shadow shadow;
  struct object objects[OBJECTS];
  struct array arrays[OBJECTS];
  struct byte bytes[OBJECTS][BYTES];
} trial;
static struct readings expected, recorded;

static struct byte *byte_at(int number) { return &trial.bytes[number / BYTES][number % BYTES]; }

static struct reading *add_reading(struct readings *readings, struct reading reading) {
  assert(readings->count < MOST_READS);
  readings->items[readings->count] = reading;
  return &readings->items[readings->count++];
}

static bool has_token(const struct byte *byte, int first, int end, int32_t token) {
  while (first < end && byte->history[first] != token)
    first++;
  return first < end;
}

static void model_read(int object, int offset, int32_t site, enum side side) {
  const struct byte *byte = &trial.bytes[object][offset];
  int32_t *token =
      add_reading(&expected, (struct reading){object,
                                              offset,
                                              byte->origin,
                                              byte->writer,
                                              side,
                                              site,
                                              !byte->holds[side] && byte->origin != NOBODY,
                                              {0}})
          ->tokens;
  for (int i = 0; i < byte->history_count; i++)
    if (!has_token(byte, 0, i, byte->history[i]) ||
        !has_token(byte, i + 1, byte->history_count, byte->history[i]))
      *token++ = byte->history[i];
}

static void model_access(int object, struct range range, int32_t site, int way) {
  enum side side = way & ON_DEVICE ? DEVICE : HOST;
  for (int offset = (int)range.start; offset < range.end; offset++) {
    struct byte *byte = &trial.bytes[object][offset];
    if ((way & PERHAPS) && !byte->holds[side])
      continue;
    if ((way & READS) && !byte->is_touched)
      model_read(object, offset, site, side);
    byte->is_touched = true;
    if (!(way & WRITES))
      continue;
    byte->origin = side;
    byte->writer = site;
    byte->holds[side] = true;
    byte->holds[!side] = false;
    byte->history_count = 0;
  }
}

static void model_end_epoch(void) {
  for (int i = 0; i < OBJECTS * BYTES; i++) {
    struct byte *byte = byte_at(i);
    trial.has_wrong_conflict |= byte->is_in_conflict != byte->was_reported;
    byte->is_touched = byte->is_in_conflict = byte->was_reported = false;
    byte->touchers = byte->changers = 0;
  }
}

static bool is_faulty(enum fault fault) { return trial.fault == fault && !pick(&trial.seed, 0, 3); }

static void pass(void) {
  int32_t point = (int32_t)pick(&trial.seed, 1, POINTS);
  if (is_faulty(SKIPS_A_POINT))
    shadow_end_epoch(&trial.shadow);
  else
    shadow_pass(&trial.shadow, point);
  model_end_epoch();
  for (int i = 0; i < OBJECTS * BYTES; i++) {
    struct byte *byte = byte_at(i);
    byte->history[byte->history_count++] = point * EFFECTS + byte->effects;
    byte->effects = 0;
  }
}

/* Later objects get narrower cells. */
static struct range some_range(int object) {
  int64_t unit = 8 >> pick(&trial.seed, 0, object + !!object);
  int64_t start = pick(&trial.seed, 0, (BYTES - 1) / unit) * unit;
  int64_t most = pick(&trial.seed, 0, 7) ? 4 : BYTES;
  return (struct range){start, smaller(BYTES, start + unit * pick(&trial.seed, 1, most))};
}

static void affect(int object, enum effect effect) {
  struct range range = some_range(object);
  if (effect != UPLOADED || !is_faulty(LOSES_AN_UPLOAD))
    shadow_affect(&trial.shadow, &trial.objects[object], range, effect);
  for (int64_t offset = range.start; offset < range.end; offset++) {
    struct byte *byte = &trial.bytes[object][offset];
    byte->effects |= effect;
    if (effect == DOWNLOADED)
      byte->holds[HOST] = byte->holds[DEVICE];
    else
      byte->holds[DEVICE] = effect == UPLOADED && byte->holds[HOST];
  }
}

static void access_on_host(int object) {
  static const int ways[] = {READS, READS, WRITES, READS | WRITES, READS | PERHAPS};
  struct range range = some_range(object);
  int32_t site = (int32_t)pick(&trial.seed, 1, SITES);
  int way = ways[pick(&trial.seed, 0, COUNT(ways) - 1)];
  shadow_access(&trial.shadow, &trial.objects[object], range, site, way);
  model_access(object, range, site, way);
}

static void model_contend(struct byte *byte, int way, uint32_t iteration, bool is_reported) {
  uint32_t own = 1u << iteration;
  byte->is_in_conflict |=
      ((way & CHANGES) && (byte->touchers & ~own)) || ((way & READS) && (byte->changers & ~own));
  byte->was_reported |= is_reported;
  byte->touchers |= own;
  byte->changers |= way & CHANGES ? own : 0;
}

/* As a kernel does it, with the inline test for a read that has nothing to add. */
static void access_in_kernel(int number, uint32_t iteration) {
  static const int ways[] = {READS, READS, WRITES, WRITES | CHANGES, READS | WRITES | CHANGES};
  struct object *object = &trial.objects[number];
  int64_t offset = some_range(number).start >> object->shift << object->shift;
  struct range cell = {offset, smaller(BYTES, offset + (1 << object->shift))};
  int32_t site = (int32_t)pick(&trial.seed, 1, SITES);
  int way = ways[pick(&trial.seed, 0, COUNT(ways) - 1)];
  bool is_reported = false;
  if (way != READS || object->tags[offset >> object->shift] < trial.shadow.cohorts.first_mark) {
    int told = is_faulty(HIDES_A_CHANGE) ? way & ~CHANGES : way;
    const struct step *step = shadow_step(&trial.shadow, object, offset, range_bytes(cell),
                                          step_key(site, told | ON_DEVICE | CONTENDS));
    is_reported = shadow_contend(object, offset, step, iteration, &(uint32_t){0});
  }
  model_access(number, cell, site, way | ON_DEVICE);
  for (; offset < cell.end; offset++)
    model_contend(&trial.bytes[number][offset], way, iteration, is_reported);
}

static void launch(void) {
  pass();
  for (uint32_t iteration = 0; iteration < 6; iteration++)
    for (int64_t count = pick(&trial.seed, 0, 3); count > 0; count--)
      access_in_kernel((int)pick(&trial.seed, 0, OBJECTS - 1), iteration);
  shadow_end_epoch(&trial.shadow);
  model_end_epoch();
}

/* Before the first mapping, each write takes the credit for the earlier ones too. */
static void write_early(int object) {
  struct range range = some_range(object);
  int32_t site = (int32_t)pick(&trial.seed, 1, SITES);
  shadow_access(&trial.shadow, &trial.objects[object], range, site, WRITES);
  model_access(object, range, site, WRITES);
  for (int offset = 0; offset < BYTES; offset++)
    if (trial.bytes[object][offset].writer)
      model_access(object, (struct range){offset, offset + 1}, site, WRITES);
}

static void start(void) {
  shadow_start(&trial.shadow);
  trial.shadow.spare_marks = (int32_t)pick(&trial.seed, 0, 40);
  for (int i = 0; i < OBJECTS; i++) {
    enum side origin = pick(&trial.seed, 0, 1) ? HOST : NOBODY;
    trial.objects[i].host = (struct range){0, BYTES};
    shadow_add(&trial.shadow, &trial.objects[i], origin);
    for (int offset = 0; offset < BYTES; offset++)
      trial.bytes[i][offset] = (struct byte){.origin = origin, .holds = {origin == HOST}};
  }
  for (int i = 0; i < 6; i++) {
    write_early((int)pick(&trial.seed, 0, OBJECTS - 1));
    if (i == 5 || pick(&trial.seed, 0, 1))
      pass();
  }
  for (int i = 0; i < OBJECTS; i++) {
    shadow_track(&trial.shadow, &trial.objects[i], &trial.arrays[i]);
    shadow_need_stamps(&trial.objects[i]);
  }
}

static void move(void) {
  int object = (int)pick(&trial.seed, 0, OBJECTS - 1);
  int64_t choice = pick(&trial.seed, 0, 5);
  if (choice == 0) {
    launch();
  } else if (choice < 3) {
    for (int64_t count = pick(&trial.seed, 0, 3); count > 0; count--)
      affect(object, 1 << pick(&trial.seed, 0, 3));
    pass();
  } else {
    access_on_host(object);
  }
}

static void collect(int object, const struct flow *flow) {
  const struct story *story = &flow->story;
  FOR_EACH_RUN (run, &flow->elements)
    for (int32_t offset = (int32_t)run.start; offset < run.end; offset++) {
      struct reading *reading = add_reading(&recorded, (struct reading){object,
                                                                        offset,
                                                                        story->origin,
                                                                        story->writer,
                                                                        flow->side,
                                                                        flow->reader,
                                                                        flow->is_stale,
                                                                        {0}});
      for (int64_t i = 0; i < story->signature->length; i++)
        reading->tokens[i] = story->signature->tokens[i];
    }
}

static int compare_readings(const void *a, const void *b) {
  return memcmp(a, b, sizeof(struct reading));
}

static void sort_distinct(struct readings *readings) {
  qsort(readings->items, readings->count, sizeof *readings->items, compare_readings);
  size_t kept = 0;
  for (size_t i = 0; i < readings->count; i++)
    if (!kept || compare_readings(&readings->items[kept - 1], &readings->items[i]))
      readings->items[kept++] = readings->items[i];
  readings->count = kept;
}

/* A shadow has no end but its process's, so those of earlier trials are kept. */
static void clear_trial(void) {
  static struct earlier {
    struct earlier *next;
    struct shadow shadow;
    struct object objects[OBJECTS];
    struct array arrays[OBJECTS];
  } *volatile latest;
  latest = duplicate(&(struct earlier){latest, .shadow = trial.shadow}, sizeof *latest);
  memcpy(latest->objects, trial.objects, sizeof trial.objects);
  memcpy(latest->arrays, trial.arrays, sizeof trial.arrays);
  memset(&trial, 0, sizeof trial);
}

static bool agrees(uint64_t seed, enum fault fault) {
  clear_trial();
  trial.seed = seed;
  trial.fault = fault;
  expected.count = recorded.count = 0;
  start();
  for (int i = 0; i < MOVES - 6; i++)
    move();
  shadow_count(&trial.shadow);
  int64_t bytes_read = 0;
  for (int i = 0; i < OBJECTS; i++)
    for (const struct flow *flow = trial.arrays[i].flows; flow; flow = flow->next) {
      collect(i, flow);
      bytes_read += flow->bytes;
    }
  bool counts_agree = bytes_read == (int64_t)expected.count;
  sort_distinct(&expected);
  sort_distinct(&recorded);
  return counts_agree && !trial.has_wrong_conflict && expected.count == recorded.count &&
         !memcmp(expected.items, recorded.items, expected.count * sizeof *expected.items);
}

TEST(flows_and_conflicts_are_those_of_the_model) {
  for (uint64_t seed = 1; seed <= 150; seed++)
    if (!agrees(seed, NO_FAULT))
      fail_msg("seed %d", (int)seed);
  assert_true(expected.count > 100);
}

TEST(each_planted_fault_is_found) {
  for (enum fault fault = LOSES_AN_UPLOAD; fault <= HIDES_A_CHANGE; fault++)
    assert_false(agrees(1, fault));
}

TEST(removed_objects_leave_no_cohorts) {
  agrees(1, NO_FAULT);
  for (int i = 0; i < OBJECTS; i++)
    shadow_remove(&trial.shadow, &trial.objects[i]);
  shadow_pass(&trial.shadow, 1);
  assert_int_equal(trial.shadow.cohorts.live_count, 0);
}

/* Each step writes, uploads and reads another element, so each leaves a value of another age. */
TEST(nothing_grows_with_the_steps) {
  enum { STEPS = 20000 };
  static struct shadow shadow;
  static struct object object = {.host = {0, (int64_t)8 * STEPS}};
  static struct array array;
  shadow_start(&shadow);
  shadow_add(&shadow, &object, HOST);
  shadow_track(&shadow, &object, &array);
  for (int64_t step = 0; step < STEPS; step++) {
    struct range element = {8 * step, 8 * step + 8};
    shadow_access(&shadow, &object, element, 1, WRITES);
    shadow_affect(&shadow, &object, element, UPLOADED);
    shadow_pass(&shadow, 2);
    shadow_access(&shadow, &object, (struct range){step / 2 * 8, step / 2 * 8 + 8}, 3,
                  READS | ON_DEVICE);
    shadow_pass(&shadow, 4);
  }
  assert_in_range(array.flow_count, 1, 8);
  assert_in_range(shadow.cohorts.signatures.count, 1, 32);
  assert_in_range(shadow.cohorts.live_count, 1, 8);
  assert_in_range(shadow.cohorts.mark_count, 1, STEPS / 10);
}

TEST(too_many_histories_give_a_doubt_and_a_bounded_number_of_flows) {
  static struct shadow shadow;
  static struct object object = {.host = {0, 8}};
  static struct array array;
  uint64_t seed = 1;
  shadow_start(&shadow);
  shadow_add(&shadow, &object, HOST);
  shadow_track(&shadow, &object, &array);
  for (int step = 0; step < 20000; step++) {
    shadow_pass(&shadow, (int32_t)pick(&seed, 1, 12));
    shadow_access(&shadow, &object, object.host, 13, READS);
  }
  assert_non_null(array.doubt);
  assert_in_range(array.flow_count, 1, 2049);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(flows_and_conflicts_are_those_of_the_model),
      cmocka_unit_test(each_planted_fault_is_found),
      cmocka_unit_test(removed_objects_leave_no_cohorts),
      cmocka_unit_test(nothing_grows_with_the_steps),
      cmocka_unit_test(too_many_histories_give_a_doubt_and_a_bounded_number_of_flows),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
