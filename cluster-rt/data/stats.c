#include "data/stats.h"

#include "data/json.h"
#include "support/clock.h"
#include "support/columns.h"
#include "support/memory.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The activities before this one belong to kernels. */
enum { KERNEL_ACTIVITIES = ACTIVITY_UPLOAD };

struct costs stats_costs(const struct runtime *runtime) {
  return (struct costs){nanoseconds(), runtime->to_device.bytes, runtime->from_device.bytes,
                        runtime->bytes_between_ranks};
}

void stats_fetch(struct runtime *runtime) {
  if (!runtime->opened)
    return;
  int64_t words = 1 + (int64_t)runtime->kernels.count * ACTIVITY_COUNT;
  command_begin(&runtime->command, COMMAND_TOTALS, 0, words * (int64_t)sizeof(int64_t));
  command_put(&runtime->command, (int64_t)runtime->kernels.count);
  for (int rank = runtime->planner.rank_count - 1; rank >= 0; rank--) {
    runtime->ranks[rank].totals = allocate(words, sizeof(int64_t));
    runtime_send(runtime, rank, NULL, runtime->ranks[rank].totals);
  }
  runtime_settle(runtime);
}

static double seconds_of(const struct rank *rank, const struct kernel_record *record,
                         enum activity activity) {
  return rank->totals
             ? (double)rank->totals[1 + record->number * ACTIVITY_COUNT + activity] / SECOND
             : 0;
}

/* The part of a split loop that falls to the rank. */
static double weight_of(const struct runtime *runtime, int rank) {
  const int64_t *sums = runtime->planner.tuning.weight_sums;
  int count = runtime->planner.rank_count;
  if (rank >= count)
    return 0;
  return sums ? (double)(sums[rank + 1] - sums[rank]) / (double)sums[count] : 1.0 / count;
}

static const char *device_name(const struct rank *rank) {
  return *rank->device.name ? rank->device.name : "none";
}

/* Null if every launch was split. */
static const char *reason_of(const struct kernel_record *record) {
  if (*record->not_split_because)
    return record->not_split_because;
  return record->split_launches ? NULL : "it has no iterations";
}

static json_t *ranks_json(const struct runtime *runtime) {
  json_t *ranks = json_array();
  for (const struct rank *rank = runtime->ranks; rank < runtime->ranks + runtime->link.rank_count;
       rank++)
    json_array_append_new(ranks,
                          json_pack("{s:o, s:I, s:f}", "device", text_json(device_name(rank)),
                                    "peak_bytes", (json_int_t)rank->peak_bytes, "weight",
                                    weight_of(runtime, (int)(rank - runtime->ranks))));
  return ranks;
}

static json_t *seconds_json(const struct runtime *runtime, const struct kernel_record *record) {
  json_t *seconds = json_object();
  for (int activity = 0; activity < KERNEL_ACTIVITIES; activity++) {
    json_t *ranks = json_array();
    for (int rank = 0; rank < runtime->link.rank_count; rank++)
      json_array_append_new(ranks, json_real(seconds_of(&runtime->ranks[rank], record, activity)));
    json_object_set_new(seconds, activity_name(activity), ranks);
  }
  return seconds;
}

static json_t *bytes_json(struct costs costs) {
  return json_pack("{s:I, s:I, s:I}", "to_device", (json_int_t)costs.to_device, "from_device",
                   (json_int_t)costs.from_device, "between_ranks", (json_int_t)costs.between_ranks);
}

static json_t *lines_json(const struct ledger *ledger) {
  json_t *lines = json_array();
  for (size_t i = 0; i < ledger->count; i++) {
    const struct line *line = ledger->lines[i];
    json_array_append_new(
        lines,
        json_pack("{s:o, s:I, s:I, s:f, s:o}", "file", text_json(line->site.file), "line",
                  (json_int_t)line->site.line, "calls", (json_int_t)line_runs(line), "seconds",
                  (double)line->costs.nanoseconds / SECOND, "bytes", bytes_json(line->costs)));
  }
  return lines;
}

static json_t *kernel_json(const struct runtime *runtime, const struct kernel_record *record) {
  json_t *iterations = json_array();
  for (int rank = 0; rank < runtime->link.rank_count; rank++)
    json_array_append_new(iterations, json_integer(record->iterations[rank]));
  return json_pack("{s:o, s:I, s:s, s:I, s:I, s:I, s:o, s:o, s:o}", "file",
                   text_json(record->site.file), "line", (json_int_t)record->site.line, "on",
                   record->on_host ? "host" : "device", "launches", (json_int_t)record->launches,
                   "split_launches", (json_int_t)record->split_launches, "chunk",
                   (json_int_t)record->chunk, "iterations", iterations, "not_split_because",
                   reason_of(record) ? text_json(reason_of(record)) : json_null(), "seconds",
                   seconds_json(runtime, record));
}

void stats_print_json(struct runtime *runtime, FILE *out) {
  json_t *kernels = json_array();
  for (size_t i = 0; i < runtime->kernels.count; i++)
    json_array_append_new(kernels, kernel_json(runtime, runtime->kernels.records[i]));
  json_t *bytes = bytes_json(stats_costs(runtime));
  json_t *transfers = json_pack("{s:I, s:I}", "to_device", (json_int_t)runtime->to_device.transfers,
                                "from_device", (json_int_t)runtime->from_device.transfers);
  json_t *all = json_pack("{s:i, s:o, s:o, s:o, s:o, s:o}", "version", 1, "ranks",
                          ranks_json(runtime), "bytes", bytes, "transfers", transfers, "kernels",
                          kernels, "lines", lines_json(&runtime->ledger));
  json_dumpf(all, out, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
  json_decref(all);
}

static void print_place(const struct acc_site *site, int width, FILE *out) {
  char place[PLACE_BYTES];
  write_place(place, site);
  fprintf(out, "%s%*s", place, width - columns_of(place, strlen(place)), "");
}

static void print_kernel(const struct kernel_record *record, int rank_count, int width, FILE *out) {
  print_place(&record->site, width, out);
  fprintf(out, " %9" PRId64 " %9" PRId64 " ", record->launches, record->split_launches);
  for (int rank = 0; rank < rank_count; rank++)
    fprintf(out, " %" PRId64, record->iterations[rank]);
  if (reason_of(record))
    fprintf(out, "  (not split because %s)", reason_of(record));
  fputc('\n', out);
}

static int widen(int width, const struct acc_site *site) {
  char place[PLACE_BYTES];
  write_place(place, site);
  int columns = columns_of(place, strlen(place));
  return columns > width ? columns : width;
}

static int place_width(const struct runtime *runtime) {
  int width = strlen("most seconds");
  for (size_t i = 0; i < runtime->kernels.count; i++)
    width = widen(width, &runtime->kernels.records[i]->site);
  for (size_t i = 0; i < runtime->ledger.count; i++)
    width = widen(width, &runtime->ledger.lines[i]->site);
  return width;
}

static void print_kernels(const struct runtime *runtime, int width, FILE *out) {
  fprintf(out, "\n%-*s %9s %9s  %s\n", width, "kernel", "launches", "split",
          "iterations on each rank");
  for (size_t i = 0; i < runtime->kernels.count; i++)
    print_kernel(runtime->kernels.records[i], runtime->link.rank_count, width, out);
}

static void print_kernel_times(const struct runtime *runtime, const struct kernel_record *record,
                               int width, FILE *out) {
  print_place(&record->site, width, out);
  for (int activity = 0; activity < KERNEL_ACTIVITIES; activity++) {
    double most = 0;
    for (int rank = 0; rank < runtime->link.rank_count; rank++)
      most = fmax(most, seconds_of(&runtime->ranks[rank], record, activity));
    fprintf(out, " %9.4f", most);
  }
  fputc('\n', out);
}

static void print_times(const struct runtime *runtime, int width, FILE *out) {
  fprintf(out, "\n%-*s", width, "most seconds");
  for (int activity = 0; activity < KERNEL_ACTIVITIES; activity++)
    fprintf(out, " %9s", activity_name(activity));
  fputc('\n', out);
  for (size_t i = 0; i < runtime->kernels.count; i++)
    if (!runtime->kernels.records[i]->on_host)
      print_kernel_times(runtime, runtime->kernels.records[i], width, out);
}

static void print_lines(const struct ledger *ledger, int width, FILE *out) {
  fprintf(out, "\n%-*s %9s %9s %14s %14s %14s\n", width, "line", "calls", "seconds", "to device",
          "from device", "between ranks");
  for (size_t i = 0; i < ledger->count; i++) {
    const struct line *line = ledger->lines[i];
    print_place(&line->site, width, out);
    fprintf(out, " %9" PRId64 " %9.4f %14" PRId64 " %14" PRId64 " %14" PRId64 "\n", line_runs(line),
            (double)line->costs.nanoseconds / SECOND, line->costs.to_device,
            line->costs.from_device, line->costs.between_ranks);
  }
}

void stats_print_table(const struct runtime *runtime, FILE *out) {
  fprintf(out, "acccluster statistics\n\n%-13s %15s  %s\n", "rank", "peak bytes", "device");
  for (int rank = 0; rank < runtime->link.rank_count; rank++)
    fprintf(out, "%-13d %15" PRId64 "  %s\n", runtime->membership.rank + rank,
            runtime->ranks[rank].peak_bytes, device_name(&runtime->ranks[rank]));
  fprintf(out, "\n%-13s %15s %10s\n", "data", "bytes", "transfers");
  fprintf(out, "%-13s %15" PRId64 " %10" PRId64 "\n", "to device", runtime->to_device.bytes,
          runtime->to_device.transfers);
  fprintf(out, "%-13s %15" PRId64 " %10" PRId64 "\n", "from device", runtime->from_device.bytes,
          runtime->from_device.transfers);
  fprintf(out, "%-13s %15" PRId64 "\n", "between ranks", runtime->bytes_between_ranks);
  int width = place_width(runtime);
  print_kernels(runtime, width, out);
  print_times(runtime, width, out);
  print_lines(&runtime->ledger, width, out);
}
