#include "data/trace.h"

#include "data/exchanges.h"
#include "data/json.h"
#include "support/clock.h"
#include "support/memory.h"

#include <stdlib.h>

/* Each rank is a process of the format, and these are its threads. */
enum track { TRACK_PROGRAM, TRACK_EXECUTOR, TRACK_DEVICE };

/* Events are written one by one, since there may be millions. */
struct writer {
  FILE *file;
  int64_t origin; /* the time of the program's first call */
  bool has_begun;
  int first_rank; /* in the job, of the runtime's rank 0 */
};

static void put_event(struct writer *writer, json_t *event) {
  fputs(writer->has_begun ? ",\n" : "{\"traceEvents\": [\n", writer->file);
  writer->has_begun = true;
  json_dumpf(event, writer->file, JSON_COMPACT | JSON_REAL_PRECISION(15));
  json_decref(event);
}

static void put_name(struct writer *writer, const char *kind, int rank, enum track track,
                     json_t *name) {
  put_event(writer, json_pack("{s:s, s:s, s:i, s:i, s:{s:o}}", "ph", "M", "name", kind, "pid",
                              writer->first_rank + rank, "tid", (int)track, "args", "name", name));
}

static void put_span(struct writer *writer, int rank, enum track track, const char *category,
                     const struct acc_site *site, struct span span) {
  char place[PLACE_BYTES] = "", name[2 * PLACE_BYTES];
  if (site)
    write_place(place, site);
  snprintf(name, sizeof name, "%s%s%s", category, site ? " " : "", place);
  put_event(writer,
            json_pack("{s:s, s:o, s:s, s:i, s:i, s:f, s:f}", "ph", "X", "name", text_json(name),
                      "cat", category, "pid", writer->first_rank + rank, "tid", (int)track, "ts",
                      (double)(span.start - writer->origin) / MICROSECOND, "dur",
                      (double)span.length / MICROSECOND));
}

static void warn_if_full(int rank, size_t span_count) {
  if (span_count == MOST_SPANS)
    fprintf(
        stderr,
        "acccluster: warning: ACCCLUSTER_TRACE has only the first %d events of a track on rank %d; "
        "trace a shorter run\n",
        MOST_SPANS, rank);
}

static void put_program(struct writer *writer, const struct ledger *ledger) {
  put_name(writer, "thread_name", 0, TRACK_PROGRAM, json_string("program"));
  for (const struct span *span = ledger->spans; span < ledger->spans + ledger->span_count; span++)
    put_span(writer, 0, TRACK_PROGRAM, "call", &ledger->lines[span->subject]->site, *span);
  warn_if_full(0, ledger->span_count);
}

static void put_rank(struct writer *writer, struct runtime *runtime, int rank) {
  const struct rank *state = &runtime->ranks[rank];
  int64_t count = state->totals ? state->totals[0] : 0;
  put_name(writer, "process_name", rank, TRACK_PROGRAM,
           json_sprintf("rank %d", writer->first_rank + rank));
  if (!count)
    return;
  put_name(writer, "thread_name", rank, TRACK_EXECUTOR, json_string("executor"));
  put_name(writer, "thread_name", rank, TRACK_DEVICE, text_json(state->device.name));
  struct span *spans = allocate(count, sizeof *spans);
  command_begin(&runtime->command, COMMAND_SPANS, 0, count * (int64_t)sizeof *spans);
  runtime_send(runtime, rank, NULL, spans);
  runtime_settle(runtime);
  for (const struct span *span = spans; span < spans + count; span++)
    put_span(writer, rank, span->activity == ACTIVITY_RUN ? TRACK_DEVICE : TRACK_EXECUTOR,
             activity_name(span->activity),
             span->subject < 0 ? NULL : &runtime->kernels.records[span->subject]->site, *span);
  warn_if_full(rank, count);
  free(spans);
}

void trace_print(struct runtime *runtime, FILE *out) {
  const struct ledger *ledger = &runtime->ledger;
  struct writer writer = {out, ledger->span_count ? ledger->spans[0].start : 0, false,
                          runtime->membership.rank};
  /* It comes first, so that acc-comm need not read the rest. */
  put_event(&writer,
            json_pack("{s:s, s:s, s:i, s:i, s:o}", "ph", "M", "name", "acccluster_exchanges", "pid",
                      0, "tid", 0, "args", exchanges_json(runtime)));
  put_program(&writer, ledger);
  for (int rank = 0; rank < runtime->link.rank_count; rank++)
    put_rank(&writer, runtime, rank);
  fputs("\n]}\n", out);
}
