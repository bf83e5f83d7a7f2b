#include "input/survey.h"

#include "base/text.h"
#include "plan/footprint.h"

#include <jansson.h>
#include <stdlib.h>

_Static_assert(sizeof(json_int_t) == sizeof(int64_t), "integers are unpacked in place");

enum { SURVEY_VERSION = 1 };

void survey_fail(const struct survey *survey) {
  fail("%s is damaged: its itinerary makes no sense; record the run again", survey->path);
}

static void require(const struct survey *survey, bool holds) {
  if (!holds)
    survey_fail(survey);
}

static void unpack(const struct survey *survey, json_t *json, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  bool is_good = json && !json_vunpack_ex(json, NULL, 0, format, arguments);
  va_end(arguments);
  require(survey, is_good);
}

static bool is_below(int64_t number, int64_t count) { return 0 <= number && number < count; }
static const char *unless_empty(const char *text) { return *text ? text : NULL; }

#define EACH_JSON(item, array)                                                                     \
  for (size_t item##_number = 0; ((item) = json_array_get((array), item##_number)); item##_number++)

static void read_loops_and_arrays(struct surveyed *surveyed, json_t *json) {
  LIST(struct acc_loop) loops = {0};
  LIST(struct acc_array) arrays = {0};
  json_t *item = NULL;
  EACH_JSON (item, json_object_get(json, "loops")) {
    PUSH(loops, (struct acc_loop){.index_name = "", .flags = json_integer_value(item)});
  }
  EACH_JSON (item, json_object_get(json, "arrays")) {
    struct acc_array array = {0};
    unpack(surveyed->survey, item, "[sIIII]", &array.name, &array.flags, &array.element_bytes,
           &array.reducer, &array.type);
    require(surveyed->survey, array.element_bytes > 0 && is_below(array.reducer, ACC_OR + 1) &&
                                  is_below(array.type, ACC_COMPLEX_DOUBLE + 1));
    PUSH(arrays, array);
  }
  struct acc_kernel *kernel = &surveyed->kernel;
  kernel->loops = loops.items;
  kernel->loop_count = (int64_t)loops.count;
  kernel->arrays = arrays.items;
  kernel->array_count = (int64_t)arrays.count;
  require(surveyed->survey,
          is_below(kernel->loop_count - 1, ACC_MAX_LOOPS) &&
              is_below(kernel->scalar_count, 1 + ACC_MAX_WORDS -
                                                 kernel->loop_count * ACC_WORDS_PER_LOOP -
                                                 kernel->array_count * ACC_WORDS_PER_ARRAY));
}

static bool is_sound(const struct acc_kernel *kernel, struct acc_node node) {
  int operands = footprint_operand_count(node);
  bool wraps = node.operation == ACC_OP_SIGNED || node.operation == ACC_OP_UNSIGNED;
  return is_below(node.operation, ACC_OP_ELEMENT + 1) &&
         (operands < 1 || is_below(node.a, kernel->node_count)) &&
         (operands < 2 || is_below(node.b, kernel->node_count)) &&
         (node.operation != ACC_OP_SCALAR || is_below(node.a, kernel->scalar_count)) &&
         (node.operation != ACC_OP_INDEX || is_below(node.a, kernel->loop_count)) &&
         (node.operation != ACC_OP_ELEMENT || is_below(node.b, kernel->array_count)) &&
         (!wraps || is_below(node.b - 1, 64));
}

static void read_nodes(struct surveyed *surveyed, json_t *json) {
  struct acc_node *nodes = pool_allocate(json_array_size(json), sizeof *nodes);
  surveyed->kernel.nodes = nodes;
  json_t *item = NULL;
  EACH_JSON (item, json) {
    struct acc_node *node = &nodes[surveyed->kernel.node_count];
    unpack(surveyed->survey, item, "[III]", &node->operation, &node->a, &node->b);
    require(surveyed->survey, is_sound(&surveyed->kernel, *node));
    surveyed->kernel.node_count++;
  }
}

static struct acc_access *read_accesses(const struct surveyed *surveyed, json_t *json) {
  struct acc_access *accesses = pool_allocate(json_array_size(json), sizeof *accesses),
                    *next = accesses;
  json_t *item = NULL;
  EACH_JSON (item, json) {
    unpack(surveyed->survey, item, "[IIII]", &next->array, &next->offset, &next->bytes,
           &next->flags);
    require(surveyed->survey, is_below(next->array, surveyed->kernel.array_count) &&
                                  is_below(next->offset, surveyed->kernel.node_count) &&
                                  next->bytes > 0);
    next++;
  }
  return accesses;
}

static void read_offsets(struct halo *halo, json_t *json, json_t *readings) {
  const struct survey *survey = halo->kernel->survey;
  json_t *item = NULL;
  EACH_JSON (item, json_object_get(json, "given")) {
    PUSH(halo->given, json_integer_value(item));
  }
  EACH_JSON (item, json_object_get(json, "gauges")) {
    struct gauge gauge = {0};
    int64_t number = 0;
    unpack(survey, item, "[II]", &number, &gauge.line);
    unpack(survey, json_array_get(readings, number), "[IIIII]", &gauge.count, &gauge.offsets.low,
           &gauge.offsets.high, &gauge.outside, &gauge.example);
    PUSH(halo->gauges, gauge);
  }
  EACH_JSON (item, json_object_get(json, "known")) {
    struct known_offset offset = {0};
    int is_constant = 0;
    unpack(survey, item, "[IsbI]", &offset.sample, &offset.text, &is_constant, &offset.line);
    offset.is_constant = is_constant;
    PUSH(halo->known, offset);
  }
}

static struct halo read_halo(struct surveyed *surveyed, json_t *json, json_t *readings) {
  struct halo halo = {.kernel = surveyed};
  int writes = 0, is_list = 0, is_irregular = 0;
  int64_t begin = 0, end = 0;
  unpack(surveyed->survey, json, "{s:s, s:I, s:b, s:s, s:b, s:b, s:[II], s:[II]}", "array",
         &halo.array, "dimension", &halo.dimension, "writes", &writes, "hint", &halo.hint,
         "is_list", &is_list, "is_irregular", &is_irregular, "edit", &begin, &end, "ends",
         &halo.ends[0], &halo.ends[1]);
  require(surveyed->survey, is_below(halo.ends[0], surveyed->kernel.node_count) &&
                                is_below(halo.ends[1], surveyed->kernel.node_count));
  halo.hint = unless_empty(halo.hint);
  halo.writes = writes;
  halo.is_list = is_list;
  halo.is_irregular = is_irregular;
  const struct source *source = surveyed->place.source;
  halo.is_editable = source && is_below(begin, end + 1) && end <= (int64_t)source->bytes;
  halo.edit = (struct span){(size_t)begin, (size_t)end};
  read_offsets(&halo, json, readings);
  return halo;
}

static struct remark read_remark(const struct surveyed *surveyed, json_t *json) {
  struct remark remark = {0};
  unpack(surveyed->survey, json, "[IssIss]", &remark.array, &remark.name, &remark.text,
         &remark.dimension, &remark.partition, &remark.pattern);
  require(surveyed->survey, is_below(remark.array, surveyed->kernel.array_count));
  remark.partition = unless_empty(remark.partition);
  remark.pattern = unless_empty(remark.pattern);
  return remark;
}

static struct surveyed *read_kernel(const struct program *program, struct survey *survey,
                                    json_t *json) {
  struct surveyed *surveyed = pool_allocate(1, sizeof *surveyed);
  struct acc_kernel *kernel = &surveyed->kernel;
  json_t *accesses = NULL, *hinted = NULL, *item = NULL;
  surveyed->survey = survey;
  surveyed->number = survey->kernels.count;
  unpack(survey, json, "{s:s, s:I, s:I, s:o, s:o}", "file", &kernel->site.file, "line",
         &kernel->site.line, "scalars", &kernel->scalar_count, "accesses", &accesses,
         "hinted_accesses", &hinted);
  surveyed->place =
      (struct place){program_source(program, kernel->site.file), kernel->site.line, 0};
  read_loops_and_arrays(surveyed, json);
  read_nodes(surveyed, json_object_get(json, "nodes"));
  kernel->accesses = read_accesses(surveyed, accesses);
  kernel->access_count = (int64_t)json_array_size(accesses);
  surveyed->hinted.items = read_accesses(surveyed, hinted);
  surveyed->hinted.count = json_array_size(hinted);
  EACH_JSON (item, json_object_get(json, "halos")) {
    struct halo halo = read_halo(surveyed, item, json_object_get(json, "gauges"));
    PUSH(surveyed->halos, halo);
  }
  EACH_JSON (item, json_object_get(json, "remarks")) {
    struct remark remark = read_remark(surveyed, item);
    PUSH(surveyed->remarks, remark);
  }
  return surveyed;
}

static struct summary *read_indices(const struct survey *survey, json_t *json) {
  int64_t start = 0, size = 0;
  json_t *folded = NULL, *item = NULL;
  unpack(survey, json, "[IIo]", &start, &size, &folded);
  int64_t count = (int64_t)json_array_size(folded), value = 0;
  require(survey, is_below(start, INT64_MAX / 2) && is_below(size - 1, sizeof value) && count);
  struct summary *summary = summary_new(survey->indices.count + 1,
                                        (struct range){start, start + count * size}, size, true);
  EACH_JSON (item, folded) {
    value = (int64_t)((uint64_t)value + (uint64_t)json_integer_value(item));
    summary_add(summary, (struct range){start, start + size}, (const char *)&value);
    start += size;
  }
  summary_finish(summary);
  return summary;
}

static void read_survey(const struct program *program, struct survey *survey, json_t *json) {
  int64_t version = 0;
  unpack(survey, json, "{s:I}", "version", &version);
  if (version > SURVEY_VERSION)
    fail("%s has an itinerary from a newer acccluster; use that version's acc-advise",
         survey->path);
  unpack(survey, json, "{s:I, s:I}", "launches", &survey->launches, "kept_launches",
         &survey->kept_launches);
  json_t *item = NULL;
  EACH_JSON (item, json_object_get(json, "kernels")) {
    struct surveyed *kernel = read_kernel(program, survey, item);
    PUSH(survey->kernels, kernel);
  }
  EACH_JSON (item, json_object_get(json, "indices")) {
    struct summary *summary = read_indices(survey, item);
    PUSH(survey->indices, summary);
  }
  EACH_JSON (item, json_object_get(json, "events")) {
    PUSH(survey->events, json_integer_value(item));
  }
}

struct survey *survey_load(const struct program *program, sqlite3 *database, const char *path) {
  struct survey *survey = pool_allocate(1, sizeof *survey);
  survey->path = path;
  sqlite3_stmt *query = NULL;
  sqlite3_prepare_v2(database, "SELECT json FROM itineraries", -1, &query, NULL);
  int status = sqlite3_step(query);
  require(survey, status == SQLITE_ROW || status == SQLITE_DONE);
  if (status == SQLITE_ROW) {
    survey->json = json_loads((const char *)sqlite3_column_text(query, 0), 0, NULL);
    read_survey(program, survey, survey->json);
  }
  sqlite3_finalize(query);
  return survey;
}

/* An index that was read through a bounded subscript is no better known for that. */
bool *halo_nodes(const struct halo *halo) {
  const struct acc_kernel *kernel = &halo->kernel->kernel;
  bool *decided = allocate(kernel->node_count, sizeof *decided);
  for (int64_t i = 0; i < kernel->node_count; i++) {
    struct acc_node node = kernel->nodes[i];
    int operands = node.operation == ACC_OP_ELEMENT ? 0 : footprint_operand_count(node);
    decided[i] = i == halo->ends[0] || (operands > 0 && decided[node.a]) ||
                 (operands > 1 && decided[node.b]);
  }
  return decided;
}
