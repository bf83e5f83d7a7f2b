#include "data/runtime.h"

#include "data/tune.h"
#include "support/integers.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

void write_place(char place[PLACE_BYTES], const struct acc_site *site) {
  if (site->line)
    snprintf(place, PLACE_BYTES, "%s:%" PRId64, site->file, site->line);
  else
    snprintf(place, PLACE_BYTES, "%s", site->file);
}

/* One write, after the program's own output, so that the line stays whole and in its place. */
__attribute__((format(printf, 3, 0))) static void
report(const struct acc_site *site, const char *level, const char *format, va_list arguments) {
  char text[2048], place[PLACE_BYTES];
  write_place(place, site);
  vsnprintf(text, sizeof text, format, arguments);
  fflush(stdout);
  fprintf(stderr, "%s: %s: %s\n", place, level, text);
}

void report_error(const struct acc_site *site, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(site, "error", format, arguments);
  va_end(arguments);
}

void report_note(const struct acc_site *site, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(site, "note", format, arguments);
  va_end(arguments);
}

/* Not exit(): the program's handlers might call the runtime again, or run under a live kernel. */
void runtime_abort(struct runtime *runtime) {
  fflush(NULL);
  runtime->link.stop();
  if (runtime->membership.abandon)
    runtime->membership.abandon();
  _exit(EXIT_FAILURE);
}

void runtime_start(struct runtime *runtime, char *const *environment) {
  if (!settings_parse(&runtime->settings, environment, stderr))
    runtime_abort(runtime);
  runtime->on_host = runtime->starts_on_host = runtime->settings.device_type == DEVICE_HOST;
  if (runtime->on_host)
    runtime->settings.device_type = DEVICE_DEFAULT;
  runtime->ranks = allocate(runtime->link.rank_count, sizeof *runtime->ranks);
  runtime->planner.mode = runtime->settings.split;
  runtime->planner.rank_count =
      runtime->settings.split == SPLIT_NEVER ? 1 : runtime->link.rank_count;
  runtime->ledger.detail = runtime->settings.trace   ? DETAIL_SPANS
                           : runtime->settings.stats ? DETAIL_TOTALS
                                                     : DETAIL_NONE;
  tune_from_settings(runtime);
}

void runtime_send(struct runtime *runtime, int rank, const void *payload, void *reply) {
  runtime->busy = true;
  runtime->failed |= !runtime->link.send(rank, &runtime->command, payload, reply);
}

/* Several ranks may have failed alike, or through another's fault. The first reason is printed. */
void runtime_check(struct runtime *runtime) {
  if (!runtime->failed)
    return;
  char *text = allocate(FAILURE_TEXT_BYTES, 1);
  command_begin(&runtime->command, COMMAND_EXPLAIN, 0, FAILURE_TEXT_BYTES);
  for (int rank = 0; rank < runtime->link.rank_count && !*text; rank++) {
    runtime_send(runtime, rank, NULL, text);
    runtime->link.wait_for(runtime->link.then(NULL, NULL));
  }
  fflush(stdout);
  fprintf(stderr, "%s\n", text);
  free(text);
  runtime_abort(runtime);
}

void runtime_borrow(struct runtime *runtime, struct range written) {
  enum { MOST_PIECES = 64 };
  runtime->has_borrowed = runtime->must_settle = true;
  if (runtime->landing.count >= MOST_PIECES) {
    written = range_hull(written, ranges_hull(&runtime->landing));
    runtime->landing.count = 0;
  }
  ranges_push(&runtime->landing, written);
  ranges_sort(&runtime->landing);
}

bool runtime_will_write(const struct runtime *runtime, struct range host) {
  for (size_t i = 0; i < runtime->landing.count; i++)
    if (range_overlaps(runtime->landing.items[i], host))
      return true;
  return false;
}

void runtime_wait_for(struct runtime *runtime, uint64_t ticket) {
  runtime->failed |= !runtime->link.wait_for(ticket);
  runtime_check(runtime);
}

void runtime_settle(struct runtime *runtime) {
  runtime_wait_for(runtime, runtime->link.then(NULL, NULL));
  runtime->has_borrowed = false;
  runtime->landing.count = 0;
}

static uint64_t ask_when_idle(struct runtime *runtime) {
  int64_t *replies = allocate(runtime->planner.rank_count, sizeof *replies);
  command_begin(&runtime->command, COMMAND_FINISH, 0, sizeof *replies);
  for (int rank = runtime->planner.rank_count - 1; rank >= 0; rank--)
    runtime_send(runtime, rank, NULL, &replies[rank]);
  runtime->has_launched = false;
  return runtime->link.then(free, replies);
}

uint64_t runtime_fence(struct runtime *runtime) {
  return runtime->has_launched ? ask_when_idle(runtime) : runtime->link.then(NULL, NULL);
}

void runtime_finish(struct runtime *runtime) {
  if (runtime->busy && runtime->opened)
    ask_when_idle(runtime);
  if (runtime->busy)
    runtime_settle(runtime);
  runtime->busy = false;
}

void runtime_open(struct runtime *runtime, const struct acc_site *site) {
  if (runtime->opened)
    return;
  char place[PLACE_BYTES];
  write_place(place, site);
  command_begin(&runtime->command, COMMAND_OPEN, 0, sizeof(struct device_report));
  command_put_text(&runtime->command, place);
  command_put(&runtime->command, runtime->settings.device_type);
  command_put(&runtime->command, runtime->settings.device_number);
  command_put(&runtime->command, runtime->membership.turn);
  command_put(&runtime->command, runtime->settings.schedule);
  command_put(&runtime->command, runtime->ledger.detail);
  command_put(&runtime->command, runtime->settings.specialise == SPECIALISE_ALWAYS);
  command_put_text(&runtime->command, runtime->settings.cache ? runtime->settings.cache : "");
  for (int rank = runtime->planner.rank_count - 1; rank >= 0; rank--)
    runtime_send(runtime, rank, NULL, &runtime->ranks[rank].device);
  runtime_settle(runtime);
  int64_t limit = runtime->settings.device_memory ? runtime->settings.device_memory : INT64_MAX;
  for (int rank = 0; rank < runtime->planner.rank_count; rank++) {
    struct device_report *device = &runtime->ranks[rank].device;
    device->memory_bytes = smaller(device->memory_bytes, limit);
    runtime->ranks[rank].room_bytes = device->spills ? limit : device->memory_bytes;
  }
  runtime->opened = runtime->has_drivers = true;
  tune_from_devices(runtime);
}
