#include "chosen.h"

#include "device/device.h"
#include "options.h"

#include <stdlib.h>
#include <unistd.h>

static struct settings own_settings(void) {
  struct settings settings;
  if (!settings_parse(&settings, environ, stderr))
    exit(EXIT_FAILURE);
  return settings;
}

struct device_report chosen_describe(void) {
  struct settings settings = own_settings();
  struct device_report report = {0};
  if (settings.device_type != DEVICE_HOST)
    device_describe((struct device_choice){settings.device_type, .number = settings.device_number},
                    &report);
  if (!*report.name)
    fail("there is no OpenCL device to share; install a driver such as pocl-opencl-icd, and check "
         "ACC_DEVICE_TYPE and ACC_DEVICE_NUM");
  return report;
}

static bool is_of_type(int64_t actual, int64_t asked) {
  return asked <= DEVICE_NOT_HOST || asked == actual ||
         (asked == DEVICE_GPU && (actual == DEVICE_NVIDIA || actual == DEVICE_RADEON));
}

const char *chosen_vet(const struct command *command) {
  if (command_header(command).kind != COMMAND_OPEN)
    return NULL;
  struct reader operands = command_operands(command);
  reader_text(&operands);
  int64_t asked = reader_word(&operands);
  return is_of_type(chosen_describe().type, asked)
             ? NULL
             : "its device is not of the type in the client's ACC_DEVICE_TYPE; unset that variable";
}

static bool open_chosen(struct executor *executor, struct reader theirs,
                        struct device_report *report) {
  enum { CHOICE_WORDS = 3, KEPT_WORDS = 3 };
  struct settings settings = own_settings();
  struct command ours = {0};
  command_begin(&ours, COMMAND_OPEN, 0, sizeof *report);
  command_put_text(&ours, reader_text(&theirs));
  reader_bytes(&theirs, CHOICE_WORDS * sizeof(int64_t));
  command_put(&ours, settings.device_type);
  command_put(&ours, settings.device_number);
  command_put(&ours, 0);
  for (int i = 0; i < KEPT_WORDS; i++)
    command_put(&ours, reader_word(&theirs));
  command_put_text(&ours, settings.cache ? settings.cache : "");
  bool sound = executor_run(executor, &ours, NULL, report);
  free(ours.words);
  return sound;
}

bool chosen_run(struct executor *executor, const struct command *command, int64_t budget,
                struct device_report *report) {
  struct reader operands = command_operands(command);
  bool opens = command_header(command).kind == COMMAND_OPEN;
  bool sound = !opens || open_chosen(executor, operands, report);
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
