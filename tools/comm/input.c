#include "input.h"

#include "support/memory.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char TRACE_START[] = "{\"traceEvents\": [";

static bool is_sound(json_t *pattern, struct problem *problem) {
  struct document document;
  if (!document_read(&document, pattern, problem))
    return false;
  pattern_free(&document.pattern);
  return true;
}

/* A message goes from an array to the same array, which is its buffer on both sides. */
static void name_buffers(json_t *message) {
  const char *array = json_string_value(json_object_get(message, "array"));
  char name[LONGEST_BUFFER_NAME + 1];
  snprintf(name, sizeof name, "%s", array && *array ? array : "array");
  for (char *letter = name; *letter; letter++)
    if (!isalnum((unsigned char)*letter))
      *letter = '_';
  json_object_set_new(message, "send_buffer", json_string(name));
  json_object_set_new(message, "receive_buffer", json_string(name));
}

static bool give_pattern(json_t *exchange, json_t *ranks, struct problem *problem) {
  const char *text;
  json_int_t number;
  json_t *messages;
  if (json_unpack(exchange, "{s:s, s:I, s:s, s:s, s:I, s:o}", "file", &text, "line", &number,
                  "kind", &text, "manner", &text, "runs", &number, "messages", &messages))
    return refuse(problem, "expected a file, line, kind, manner, runs and messages");
  for (size_t i = 0; i < json_array_size(messages); i++)
    name_buffers(json_array_get(messages, i));
  json_object_set_new(exchange, "pattern",
                      json_pack("{s:i, s:O?, s:O}", "version", FORMAT_VERSION, "ranks", ranks,
                                "messages", messages));
  json_object_del(exchange, "messages");
  return is_sound(json_object_get(exchange, "pattern"), problem);
}

static json_t *exchanges_in(json_t *event) {
  const char *name = json_string_value(json_object_get(event, "name"));
  return name && strcmp(name, "acccluster_exchanges") == 0 ? json_object_get(event, "args") : NULL;
}

static json_t *open_trace(json_t *events, struct problem *problem) {
  json_t *found = NULL;
  for (size_t i = 0; !found && i < json_array_size(events); i++)
    found = exchanges_in(json_array_get(events, i));
  json_t *exchanges = json_object_get(found, "exchanges");
  if (!json_is_array(exchanges)) {
    refuse(problem, "this trace lists no exchanges; record one with ACCCLUSTER_TRACE=PATH");
    return NULL;
  }
  json_t *ranks = json_object_get(found, "ranks");
  int rank_count = 0;
  if (!check_version(found, problem) || !read_rank_count(ranks, &rank_count, problem))
    return NULL;
  for (size_t i = 0; i < json_array_size(exchanges); i++) {
    struct problem inner;
    if (!give_pattern(json_array_get(exchanges, i), ranks, &inner)) {
      refuse(problem, "exchanges[%zu]: %s", i, inner.text);
      return NULL;
    }
  }
  return json_pack("{s:O, s:i, s:I}", "exchanges", exchanges, "ranks", rank_count, "runs_left_out",
                   json_integer_value(json_object_get(found, "runs_left_out")));
}

/* A trace as the runtime writes it may have millions of events, and only its first matters. */
static json_t *parse_trace_start(const char *text, size_t bytes) {
  size_t start = byte_order_mark(text, bytes) + strlen(TRACE_START);
  if (bytes < start || memcmp(text + start - strlen(TRACE_START), TRACE_START, strlen(TRACE_START)))
    return NULL;
  json_t *event = json_loadb(text + start, bytes - start, JSON_DISABLE_EOF_CHECK, NULL);
  json_t *trace = exchanges_in(event) ? json_pack("{s:[O]}", "traceEvents", event) : NULL;
  json_decref(event);
  return trace;
}

json_t *input_parse(const char *text, size_t bytes, struct problem *problem) {
  json_t *json = parse_trace_start(text, bytes);
  if (!json && bytes > MOST_FILE_BYTES)
    refuse(problem, "the file is over the limit of %d MiB", MOST_FILE_BYTES >> 20);
  else if (!json)
    json = parse_json(text, bytes, problem);
  if (!json)
    return NULL;
  /* The Trace Event format also allows the list of events alone. */
  bool is_list = json_object_get(json_array_get(json, 0), "ph");
  json_t *events = is_list ? json : json_object_get(json, "traceEvents"), *input = NULL;
  if (events)
    input = open_trace(events, problem);
  else if (is_sound(json, problem))
    input = json_pack("{s:O}", "pattern", json);
  json_decref(json);
  return input;
}

char *input_text(const char *path, size_t *bytes, struct problem *problem) {
  bool is_stdin = strcmp(path, "-") == 0;
  FILE *file = is_stdin ? stdin : fopen(path, "rb");
  if (!file) {
    refuse(problem, "%s", strerror(errno));
    return NULL;
  }
  char *text = allocate_raw(MOST_FILE_BYTES + 1);
  *bytes = fread(text, 1, MOST_FILE_BYTES + 1, file);
  if (ferror(file)) {
    refuse(problem, "%s", strerror(errno));
    free(text);
    text = NULL;
  }
  if (!is_stdin)
    fclose(file);
  return text;
}

json_t *input_read(const char *path, struct problem *problem) {
  size_t bytes = 0;
  char *text = input_text(path, &bytes, problem);
  json_t *input = text ? input_parse(text, bytes, problem) : NULL;
  free(text);
  return input;
}
