#include "editor.h"

#include "comm/cost.h"
#include "command.h"
#include "emit.h"
#include "input.h"
#include "report.h"
#include "save.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* More would only slow the page down. Exports are whole. */
enum { MOST_SHOWN_RANKS = 64, MOST_SHOWN_SENDS = 5000, MOST_SHOWN_STEPS = 1024 };
enum { MOST_SHOWN_CODE = 1 << 17 };

struct request {
  struct editor *editor;
  const json_t *json;
  struct document document;
  struct problem *problem;
};

struct text {
  char *bytes;
  size_t count;
};

static FILE *begin_text(struct text *text) {
  FILE *file = open_memstream(&text->bytes, &text->count);
  if (!file)
    abort();
  return file;
}

static const char *text_in(const struct request *request, const char *key) {
  const char *text = json_string_value(json_object_get(request->json, key));
  return text ? text : "";
}

static json_t *code_of(const struct request *request, const struct steps *steps, size_t most) {
  struct emit_options options = {text_in(request, "target"),
                                 json_is_true(json_object_get(request->json, "nonblocking")),
                                 json_is_true(json_object_get(request->json, "synchronous")),
                                 json_is_true(json_object_get(request->json, "in_steps"))};
  struct text text;
  FILE *file = begin_text(&text);
  bool is_written = emit(&request->document, steps, options, file, request->problem);
  fclose(file);
  json_t *code = NULL;
  if (is_written && text.count <= most)
    code = json_stringn(text.bytes, text.count);
  else if (is_written)
    code = json_sprintf("%.*s\n\n/* Export the code to see the rest. */\n", (int)most, text.bytes);
  free(text.bytes);
  return code;
}

static json_t *list_sends(const struct document *document, const struct steps *steps,
                          const struct passage *passages) {
  json_t *list = json_array();
  if (document->pattern.rank_count > MOST_SHOWN_RANKS || steps->send_count > MOST_SHOWN_SENDS)
    return list;
  for (int i = 0; i < steps->send_count; i++) {
    const struct send *send = &steps->sends[i];
    json_array_append_new(list,
                          json_pack("{s:i, s:i, s:i, s:i, s:f, s:f}", "step", send->step, "message",
                                    send->message, "from", send->from, "to", send->to, "start",
                                    passages[i].start, "end", passages[i].end));
  }
  return list;
}

static json_t *list_steps(const struct document *document, const struct steps *steps,
                          const struct passage *passages) {
  json_t *list = json_array();
  for (int i = 0; i < steps->send_count && json_array_size(list) < MOST_SHOWN_STEPS;) {
    struct step step = step_at(steps, i, document->pattern.rank_count);
    struct passage span = passages[i];
    for (int end = i + step.count; i < end; i++)
      span = (struct passage){fmin(span.start, passages[i].start), fmax(span.end, passages[i].end)};
    json_array_append_new(list, json_pack("{s:i, s:i, s:f, s:f}", "sends", step.count, "stride",
                                          step.stride, "start", span.start, "end", span.end));
  }
  return list;
}

static json_t *view(struct request *request) {
  const struct document *document = &request->document;
  struct network network = document->network;
  struct steps steps = checked_schedule(&document->pattern);
  struct passage *passages = allocate(steps.send_count, sizeof *passages);
  steps_time(&document->pattern, &steps, network, passages);
  json_t *code = code_of(request, &steps, MOST_SHOWN_CODE), *answer = NULL;
  if (code)
    answer = json_pack("{s:o, s:i, s:o, s:o, s:o, s:i, s:{s:f, s:f, s:f}}", "summary",
                       report_summary(document, &steps), "step_count", steps.count, "steps",
                       list_steps(document, &steps, passages), "sends",
                       list_sends(document, &steps, passages), "code", code, "most_file_bytes",
                       MOST_FILE_BYTES, "network", "latency", network.latency, "overhead",
                       network.overhead, "byte", network.byte);
  free(passages);
  free(steps.sends);
  return answer;
}

static json_t *type_command(struct request *request) {
  const json_t *bytes = json_object_get(request->json, "bytes");
  return command_apply(&request->document, text_in(request, "text"),
                       json_is_integer(bytes) ? json_integer_value(bytes) : DEFAULT_BYTES,
                       request->problem)
             ? json_incref(request->document.json)
             : NULL;
}

static struct text text_of(json_t *json) {
  struct text text;
  FILE *file = begin_text(&text);
  write_json(json, file);
  fclose(file);
  return text;
}

static json_t *export_text(struct request *request) {
  struct steps steps = checked_schedule(&request->document.pattern);
  json_t *answer;
  if (strcmp(text_in(request, "what"), "code") == 0) {
    answer = code_of(request, &steps, SIZE_MAX);
  } else {
    json_t *json = report_json(&request->document, &steps);
    struct text text = text_of(json);
    answer = json_stringn(text.bytes, text.count);
    free(text.bytes);
    json_decref(json);
  }
  free(steps.sends);
  return answer;
}

static json_t *save(struct request *request) {
  struct editor *editor = request->editor;
  struct text text = text_of(request->document.json);
  char *backup = NULL;
  json_t *answer = NULL;
  if (text.count > MOST_FILE_BYTES)
    refuse(request->problem, "the file would be over the limit of %d MiB", MOST_FILE_BYTES >> 20);
  else if (save_file(editor->save_path, text.bytes, text.count, &backup, request->problem))
    answer = json_pack("{s:o?}", "backup", backup ? json_string(backup) : NULL);
  if (answer) {
    json_object_set(editor->opened, "pattern", request->document.json);
    editor->has_edits = false;
  }
  free(backup);
  free(text.bytes);
  return answer;
}

static json_t *act_on_pattern(struct request *request, const char *action) {
  static const struct {
    const char *name;
    json_t *(*act)(struct request *);
  } actions[] = {
      {"view", view}, {"command", type_command}, {"export", export_text}, {"save", save}};
  for (size_t i = 0; i < sizeof actions / sizeof *actions; i++)
    if (strcmp(action, actions[i].name) == 0)
      return actions[i].act(request);
  refuse(request->problem, "there is no action '%s'", action);
  return NULL;
}

json_t *editor_answer(struct editor *editor, const char *action, const char *body, size_t bytes,
                      struct problem *problem) {
  if (strcmp(action, "start") == 0)
    return json_pack("{s:O, s:o?, s:b}", "opened", editor->opened, "path",
                     json_string(editor->save_path), "has_edits", editor->has_edits);
  if (strcmp(action, "open") == 0)
    return input_parse(body, bytes, problem);
  json_t *json = parse_json(body, bytes, problem), *answer = NULL;
  struct request request = {.editor = editor, .json = json, .problem = problem};
  if (json && document_read(&request.document, json_object_get(json, "pattern"), problem)) {
    answer = act_on_pattern(&request, action);
    pattern_free(&request.document.pattern);
  }
  json_decref(json);
  return answer;
}
