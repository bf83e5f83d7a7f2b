/* For libFuzzer: gives each input to acc-comm as a file, and each of its lines as a command. */
#include "command.h"
#include "input.h"
#include "support/memory.h"

#include <assert.h>
#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COMMANDS = 4, MOST_TYPED_RANKS = 13 };

static void check_message(const struct problem *problem) {
  static const char pattern[] =
      "^((line [0-9]+, )?column -?[0-9]+|byte [0-9]+|version|ranks|exchanges\\[[0-9]+\\]|"
      "(messages|network|commands)[].a-z_0-9[]*): [^[:cntrl:]]+$|^this trace ";
  static regex_t placed;
  if (!placed.re_nsub)
    regcomp(&placed, pattern, REG_EXTENDED);
  json_t *as_utf8 = json_string(problem->text);
  assert(as_utf8 && regexec(&placed, problem->text, 0, NULL, 0) == 0);
  json_decref(as_utf8);
}

/* It is sound, and saving and opening it changes nothing. Returns its deliveries. */
static int check_accepted(json_t *json) {
  struct problem problem;
  struct document document;
  bool is_sound = document_read(&document, json, &problem);
  assert(is_sound);
  const struct pattern *pattern = &document.pattern;
  for (int i = 0; i < pattern->message_count; i++) {
    struct message message = pattern->messages[i];
    assert(message.count > 0 && message.bytes >= 0 && message.from < pattern->rank_count);
    for (const int *to = pattern->receivers + message.first; message.count--; to++)
      assert(0 <= *to && *to < pattern->rank_count && *to != message.from);
  }
  int deliveries = pattern->delivery_count;
  pattern_free(&document.pattern);

  char *text = NULL;
  size_t bytes = 0;
  FILE *file = open_memstream(&text, &bytes);
  write_json(json, file);
  fclose(file);
  json_t *opened = input_parse(text, bytes, &problem);
  assert(json_equal(json_object_get(opened, "pattern"), json));
  json_decref(opened);
  free(text);
  return deliveries;
}

static void open_as_file(const char *text, size_t bytes) {
  struct problem problem = {0};
  json_t *input = input_parse(text, bytes, &problem);
  json_t *exchanges = json_object_get(input, "exchanges");
  if (!input)
    check_message(&problem);
  else if (!exchanges)
    check_accepted(json_object_get(input, "pattern"));
  for (size_t i = 0; i < json_array_size(exchanges); i++)
    check_accepted(json_object_get(json_array_get(exchanges, i), "pattern"));
  json_decref(input);
}

static bool type(json_t *json, const char *command) {
  struct problem problem = {0};
  struct document document;
  bool is_sound = document_read(&document, json, &problem);
  assert(is_sound);
  json_t *before = json_deep_copy(json);
  bool is_taken = command_apply(&document, command, DEFAULT_BYTES, &problem);
  if (is_taken) {
    assert(check_accepted(json) > document.pattern.delivery_count);
  } else {
    check_message(&problem);
    assert(1 <= problem.column && problem.column <= (int)strlen(command) + 1);
    assert(json_equal(before, json));
  }
  json_decref(before);
  pattern_free(&document.pattern);
  return is_taken;
}

/* What the file notes of its last command gives the same messages anywhere, in capitals too. */
static void check_replay(const json_t *json, int ranks, size_t earlier_messages) {
  const json_t *notes = json_object_get(json, "commands");
  const json_t *note = json_array_get(notes, json_array_size(notes) - 1);
  char *command = format_text("%s seed %lld", json_string_value(json_object_get(note, "text")),
                              json_integer_value(json_object_get(note, "seed")));
  for (char *letter = command; *letter; letter++)
    *letter = (char)toupper((unsigned char)*letter);
  json_t *fresh = document_blank(ranks);
  bool is_taken = type(fresh, command);
  const json_t *first = json_object_get(json, "messages");
  const json_t *second = json_object_get(fresh, "messages");
  assert(is_taken && json_array_size(first) == earlier_messages + json_array_size(second));
  for (size_t i = 0; i < json_array_size(second); i++)
    assert(json_equal(json_array_get(first, earlier_messages + i), json_array_get(second, i)));
  json_decref(fresh);
  free(command);
}

static void type_lines(const char *text, size_t bytes) {
  int ranks = 1 + (int)(bytes % MOST_TYPED_RANKS);
  json_t *json = document_blank(ranks);
  char *lines = strndup(text, bytes), *rest = lines;
  for (int i = 0; rest && i < MOST_COMMANDS; i++) {
    char *command = duplicate_text(strsep(&rest, "\n")); /* so that ASan guards its end */
    size_t earlier_messages = json_array_size(json_object_get(json, "messages"));
    if (type(json, command))
      check_replay(json, ranks, earlier_messages);
    free(command);
  }
  free(lines);
  json_decref(json);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
  open_as_file((const char *)data, bytes);
  type_lines((const char *)data, bytes);
  return 0;
}
