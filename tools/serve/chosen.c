#include "chosen.h"

#include "options.h"
#include "support/settings.h"

#include <stdlib.h>
#include <unistd.h>

static struct settings own_settings(void) {
  struct settings settings;
  if (!settings_parse(&settings, environ, stderr))
    exit(EXIT_FAILURE);
  return settings;
}

static void put_choice(struct command *command, const struct settings *settings) {
  command_put(command, settings->device_type);
  command_put(command, settings->device_number);
  command_put(command, 0);
}

struct device_report chosen_describe(void) {
  static struct executor *scout; /* it opens nothing */
  if (!scout)
    scout = executor_new(0, NULL, NULL);
  struct device_report report = {0};
  struct settings settings = own_settings();
  struct command command = {0};
  command_begin(&command, COMMAND_DESCRIBE, 0, sizeof report);
  put_choice(&command, &settings);
  if (settings.device_type != DEVICE_HOST)
    executor_run(scout, &command, NULL, &report);
  free(command.words);
  if (!*report.name)
    fail("there is no OpenCL device to share; install a driver such as pocl-opencl-icd, and check "
         "ACC_DEVICE_TYPE and ACC_DEVICE_NUM");
  return report;
}

static bool is_of_type(int64_t actual, int64_t asked) {
  return asked <= DEVICE_NOT_HOST || asked == actual ||
         (asked == DEVICE_GPU && (actual == DEVICE_NVIDIA || actual == DEVICE_RADEON));
}

static bool open_chosen(struct executor *executor, struct reader theirs,
                        struct device_report *report, const char **refusal) {
  enum { PLACE_WORDS = 2, KEPT_WORDS = 3 };
  struct settings settings = own_settings();
  struct command ours = {0};
  command_begin(&ours, COMMAND_OPEN, 0, sizeof *report);
  command_put_text(&ours, reader_text(&theirs));
  int64_t asked = reader_word(&theirs);
  reader_bytes(&theirs, PLACE_WORDS * sizeof(int64_t));
  put_choice(&ours, &settings);
  for (int i = 0; i < KEPT_WORDS; i++)
    command_put(&ours, reader_word(&theirs));
  command_put_text(&ours, settings.cache ? settings.cache : "");
  bool sound = executor_run(executor, &ours, NULL, report);
  free(ours.words);
  if (sound && !is_of_type(report->type, asked))
    *refusal = "its device is not of the type in the client's ACC_DEVICE_TYPE; unset that variable";
  return sound;
}

bool chosen_run(struct executor *executor, const struct command *command, int64_t budget,
                struct device_report *report, const char **refusal) {
  struct reader operands = command_operands(command);
  bool opens = command_header(command).kind == COMMAND_OPEN;
  bool sound = !opens || open_chosen(executor, operands, report, refusal);
  if (!opens)
    *report = chosen_describe();
  report->memory_bytes = budget;
  report->spills = true;
  report->number = 0;
  report->count = 1;
  if (!opens && !is_of_type(report->type, reader_word(&operands)))
    *report = (struct device_report){0};
  return sound;
}
