/* acc-comm: edits, schedules and generates code for communication patterns. */
#include "command.h"
#include "input.h"
#include "options.h"
#include "report.h"
#include "save.h"
#include "server.h"
#include "support/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RANKS_OF_A_NEW_PAGE = 8 };

static struct problem problem;

static _Noreturn void fail_in(const char *path) {
  if (path)
    fail("%s: %s", strcmp(path, "-") == 0 ? "standard input" : path, problem.text);
  fail("%s", problem.text);
}

static bool is_new_file(const char *path) {
  return strcmp(path, "-") != 0 && access(path, F_OK) != 0 && errno == ENOENT;
}

static json_t *open_input(const struct options *options) {
  if (options->input && !(options->verb == EDIT && is_new_file(options->input))) {
    json_t *input = input_read(options->input, &problem);
    if (!input)
      fail_in(options->input);
    return input;
  }
  if (options->verb == EXCHANGES)
    fail("name a trace; record one with ACCCLUSTER_TRACE=PATH");
  if (options->verb != EDIT && !options->ranks)
    fail("name a file, or give --ranks and --command; see acc-comm --help");
  return json_pack("{s:o}", "pattern", document_blank(RANKS_OF_A_NEW_PAGE));
}

static json_t *choose_pattern(const struct options *options, const json_t *input) {
  const json_t *exchanges = json_object_get(input, "exchanges");
  size_t count = json_array_size(exchanges), number = options->exchange;
  if (!exchanges && number)
    fail("--exchange is for a trace, and this is a pattern");
  if (!exchanges)
    return json_object_get(input, "pattern");
  if (number > count || (!number && count != 1))
    fail("%s has %zu exchanges; list them with 'acc-comm exchanges', and choose with --exchange",
         options->input, count);
  return json_object_get(json_array_get(exchanges, number ? number - 1 : 0), "pattern");
}

static struct document read_document(const struct options *options, json_t *json) {
  struct document document;
  if (!document_read(&document, json, &problem))
    fail_in(options->input);
  return document;
}

/* A tab or a line's end would part the text from the mark under it. */
static _Noreturn void fail_at_column(const char *text) {
  char *shown = format_text("%s", text);
  for (char *letter = shown; *letter; letter++)
    if ((unsigned char)*letter < ' ')
      *letter = ' ';
  fail("%s\n  %s\n  %*s", problem.text, shown, problem.column, "^");
}

static void type_command(const struct options *options, json_t *json, const char *text) {
  struct document document = read_document(options, json);
  if (!command_apply(&document, text, DEFAULT_BYTES, &problem))
    fail_at_column(text);
  pattern_free(&document.pattern);
}

/* The pattern with all that the command line adds to it. */
static struct document make_document(const struct options *options, const json_t *input) {
  json_t *json = choose_pattern(options, input);
  if (options->ranks)
    json_object_set_new(json, "ranks", json_integer(options->ranks));
  if (json_object_size(options->network) && !json_object_get(json, "network"))
    json_object_set_new(json, "network", json_object());
  json_object_update(json_object_get(json, "network"), options->network);
  for (int i = 0; i < options->command_count; i++)
    type_command(options, json, options->commands[i]);
  return read_document(options, json);
}

static void edit(const struct options *options, json_t *input) {
  bool is_trace = json_object_get(input, "exchanges");
  bool has_file = options->input && !is_trace && strcmp(options->input, "-") != 0;
  struct editor editor = {.opened = input,
                          .save_path = has_file ? options->input : "pattern.json",
                          .has_edits =
                              options->command_count || json_object_size(options->network) ||
                              (options->ranks && options->input && !is_new_file(options->input))};
  if (options->output)
    editor.save_path = options->output;
  if (!is_trace || options->exchange || editor.has_edits) {
    /* The trace's list goes on showing what the run did. */
    json_t *copy = editor.has_edits ? json_deep_copy(input) : json_incref(input);
    struct document document = make_document(options, copy);
    json_object_set(input, "pattern", document.json);
    pattern_free(&document.pattern);
    json_decref(copy);
  }
  if (!serve(&editor, options->port, &problem))
    fail_in(NULL);
}

static int verify(const struct pattern *pattern, const char *path, FILE *file) {
  size_t bytes = 0;
  char *text = input_text(path, &bytes, &problem);
  if (bytes > MOST_FILE_BYTES)
    fail("%s is over the limit of %d MiB", path, MOST_FILE_BYTES >> 20);
  json_t *json = text ? parse_json(text, bytes, &problem) : NULL;
  struct steps steps;
  if (!json || !report_read(json, &steps, &problem))
    fail_in(path);
  char *fault = steps_verify(pattern, &steps);
  int status = fault ? EXIT_UNSOUND : EXIT_SUCCESS;
  if (fault)
    fprintf(file, "wrong: %s\n", fault);
  else
    fprintf(file, "sound; steps: %d, lower bound: %d\n", steps.count, steps_lower_bound(pattern));
  free(fault);
  free(steps.sends);
  json_decref(json);
  free(text);
  return status;
}

static void print_schedule(const struct options *options, const struct document *document,
                           FILE *file) {
  struct steps steps = checked_schedule(&document->pattern);
  if (options->verb == EMIT) {
    if (!emit(document, &steps, options->emit, file, &problem))
      fail_in(NULL);
  } else if (options->as_json) {
    json_t *report = report_json(document, &steps);
    write_json(report, file);
    json_decref(report);
  } else {
    report_text(document, &steps, file);
  }
  free(steps.sends);
}

static int print(const struct options *options, const json_t *input, FILE *file) {
  if (options->verb == EXCHANGES) {
    if (!json_object_get(input, "exchanges"))
      fail("this is a pattern, not a trace; record one with ACCCLUSTER_TRACE=PATH");
    report_exchanges(input, file);
    return EXIT_SUCCESS;
  }
  struct document document = make_document(options, input);
  int status = EXIT_SUCCESS;
  if (options->verb == VERIFY)
    status = verify(&document.pattern, options->schedule, file);
  else if (options->verb == PATTERN)
    write_json(document.json, file);
  else
    print_schedule(options, &document, file);
  pattern_free(&document.pattern);
  return status;
}

/* A device or a pipe holds nothing to lose, and must not be replaced. */
static bool is_stream(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && (S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode));
}

static int print_to_output(const struct options *options, const json_t *input) {
  char *text = NULL, *backup = NULL;
  size_t bytes = 0;
  bool saves = options->output && !is_stream(options->output);
  FILE *file = saves             ? open_memstream(&text, &bytes)
               : options->output ? fopen(options->output, "w")
                                 : stdout;
  int status = file ? print(options, input, file) : EXIT_TROUBLE;
  if (!file || ferror(file) || fclose(file) != 0)
    fail("cannot write the output: %s", strerror(errno));
  if (saves && !save_file(options->output, text, bytes, &backup, &problem))
    fail_in(NULL);
  if (backup)
    fprintf(stderr, "acc-comm: the earlier %s is now %s\n", options->output, backup);
  free(backup);
  free(text);
  return status;
}

int main(int argc, char **argv) {
  const struct options *options = options_read(argc, argv);
  json_t *input = open_input(options);
  int status = EXIT_SUCCESS;
  if (options->verb == EDIT)
    edit(options, input);
  else
    status = print_to_output(options, input);
  json_decref(input);
  return status;
}
