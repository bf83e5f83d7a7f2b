#include "data/stats.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>

static const char *device_name(const struct rank *rank) {
  return *rank->device.name ? rank->device.name : "none";
}

/* Null if every launch was split. */
static const char *reason_of(const struct kernel_record *record) {
  if (*record->not_split_because)
    return record->not_split_because;
  return record->split_launches ? NULL : "it has no iterations";
}

/* JSON must be UTF-8, and a file's name need not be. */
static json_t *text_json(const char *text) {
  json_t *valid = json_string(text);
  if (valid)
    return valid;
  char plain[PLACE_BYTES];
  snprintf(plain, sizeof plain, "%s", text);
  for (char *letter = plain; *letter; letter++)
    if ((unsigned char)*letter > 127)
      *letter = '?';
  return json_string(plain);
}

static json_t *ranks_json(const struct runtime *runtime) {
  json_t *ranks = json_array();
  for (const struct rank *rank = runtime->ranks; rank < runtime->ranks + runtime->link.rank_count;
       rank++)
    json_array_append_new(ranks, json_pack("{s:o, s:I}", "device", text_json(device_name(rank)),
                                           "peak_bytes", (json_int_t)rank->peak_bytes));
  return ranks;
}

static json_t *kernel_json(const struct kernel_record *record, int rank_count) {
  json_t *iterations = json_array();
  for (int rank = 0; rank < rank_count; rank++)
    json_array_append_new(iterations, json_integer(record->iterations[rank]));
  return json_pack("{s:o, s:I, s:s, s:I, s:I, s:o, s:o}", "file", text_json(record->site.file),
                   "line", (json_int_t)record->site.line, "on", record->on_host ? "host" : "device",
                   "launches", (json_int_t)record->launches, "split_launches",
                   (json_int_t)record->split_launches, "iterations", iterations,
                   "not_split_because",
                   reason_of(record) ? text_json(reason_of(record)) : json_null());
}

bool stats_write_json(const struct runtime *runtime, const char *path) {
  json_t *kernels = json_array();
  for (size_t i = 0; i < runtime->kernels.count; i++)
    json_array_append_new(kernels,
                          kernel_json(runtime->kernels.records[i], runtime->link.rank_count));
  json_t *bytes = json_pack("{s:I, s:I, s:I}", "to_device", (json_int_t)runtime->to_device.bytes,
                            "from_device", (json_int_t)runtime->from_device.bytes, "between_ranks",
                            (json_int_t)runtime->bytes_between_ranks);
  json_t *transfers = json_pack("{s:I, s:I}", "to_device", (json_int_t)runtime->to_device.transfers,
                                "from_device", (json_int_t)runtime->from_device.transfers);
  json_t *all = json_pack("{s:i, s:o, s:o, s:o, s:o}", "version", 1, "ranks", ranks_json(runtime),
                          "bytes", bytes, "transfers", transfers, "kernels", kernels);
  bool written = json_dump_file(all, path, JSON_INDENT(1)) == 0;
  json_decref(all);
  return written;
}

static void print_kernel(const struct kernel_record *record, int rank_count, int width, FILE *out) {
  char place[PLACE_BYTES];
  write_place(place, &record->site);
  fprintf(out, "%-*s %9" PRId64 " %9" PRId64 " ", width, place, record->launches,
          record->split_launches);
  for (int rank = 0; rank < rank_count; rank++)
    fprintf(out, " %" PRId64, record->iterations[rank]);
  if (reason_of(record))
    fprintf(out, "  (not split because %s)", reason_of(record));
  fputc('\n', out);
}

static void print_kernels(const struct runtime *runtime, FILE *out) {
  size_t width = strlen("kernel");
  for (size_t i = 0; i < runtime->kernels.count; i++) {
    char place[PLACE_BYTES];
    write_place(place, &runtime->kernels.records[i]->site);
    width = strlen(place) > width ? strlen(place) : width;
  }
  fprintf(out, "\n%-*s %9s %9s  %s\n", (int)width, "kernel", "launches", "split",
          "iterations on each rank");
  for (size_t i = 0; i < runtime->kernels.count; i++)
    print_kernel(runtime->kernels.records[i], runtime->link.rank_count, (int)width, out);
}

void stats_print_table(const struct runtime *runtime, FILE *out) {
  fprintf(out, "acccluster statistics\n\n%-13s %15s  %s\n", "rank", "peak bytes", "device");
  for (int rank = 0; rank < runtime->link.rank_count; rank++)
    fprintf(out, "%-13d %15" PRId64 "  %s\n", rank, runtime->ranks[rank].peak_bytes,
            device_name(&runtime->ranks[rank]));
  fprintf(out, "\n%-13s %15s %10s\n", "data", "bytes", "transfers");
  fprintf(out, "%-13s %15" PRId64 " %10" PRId64 "\n", "to device", runtime->to_device.bytes,
          runtime->to_device.transfers);
  fprintf(out, "%-13s %15" PRId64 " %10" PRId64 "\n", "from device", runtime->from_device.bytes,
          runtime->from_device.transfers);
  fprintf(out, "%-13s %15" PRId64 "\n", "between ranks", runtime->bytes_between_ranks);
  print_kernels(runtime, out);
}
