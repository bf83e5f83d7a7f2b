/* Hints are tried one at a time, each on top of those that were worth having, so no saving counts
 * twice. */
#include "hints/hints.h"

#include "base/text.h"
#include "hints/hint_findings.h"
#include "hints/replay.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Only to rank a hint among other findings: a link of 25 Gbit/s. */
static const double link_bytes_per_second = 3e9;

/* A hint must save one part in so many of its array's traffic. A new one is a new way to fail. */
enum { NEW_HINT_PARTS = 2, NARROWED_HINT_PARTS = 10 };

struct outlook {
  struct prediction *runs; /* one a survey */
  int64_t bytes, split_launches;
};

struct adviser {
  struct report *report;
  surveys surveys;
  hints hints;
  struct outlook now;
};

static struct outlook predict(const struct adviser *adviser) {
  struct outlook outlook = {.runs = pool_allocate(adviser->surveys.count, sizeof *outlook.runs)};
  for (size_t i = 0; i < adviser->surveys.count; i++) {
    outlook.runs[i] = replay(adviser->surveys.items[i], (int)adviser->report->forecast.ranks);
    outlook.bytes += outlook.runs[i].bytes;
    outlook.split_launches += outlook.runs[i].split_launches;
  }
  return outlook;
}

static const struct kernel_traffic *traffic_of(struct outlook outlook,
                                               const struct surveyed *kernel) {
  return &outlook.runs[kernel->survey->number].kernels[kernel->number];
}

static bool governs(const struct halo *halo, int64_t array) {
  bool *decided = halo_nodes(halo), found = false;
  EACH (access, halo->kernel->hinted)
    found |= access->array == array && decided[access->offset];
  free(decided);
  return found;
}

static void assume(const struct hint *hint, bool is_assumed) {
  EACH (halo, hint->halos)
    (*halo)->is_assumed = is_assumed && (*halo)->gauges.count;
}

static bool is_worth_trying(const struct adviser *adviser, const struct hint *hint) {
  if (!hint->example || hint_is_narrow(hint))
    return false;
  if (hint->model->writes)
    return !hint->model->hint && !hint->offsets.low && !hint->offsets.high;
  /* The runtime may do as well without a hint, from indices that were not kept. */
  EACH (halo, hint->halos)
    if (!hint->model->hint && traffic_of(adviser->now, (*halo)->kernel)->lacks_indices)
      return false;
  return !hint->is_irregular;
}

static int64_t bytes_at_stake(const struct adviser *adviser, const struct hint *hint) {
  int64_t bytes = 0;
  EACH (halo, hint->halos)
    for (int64_t array = 0; array < (*halo)->kernel->kernel.array_count; array++)
      if (governs(*halo, array))
        bytes += traffic_of(adviser->now, (*halo)->kernel)->bytes[array];
  return bytes;
}

static void try_hint(struct adviser *adviser, const struct hint *hint) {
  assume(hint, true);
  struct outlook then = predict(adviser);
  int64_t saved = adviser->now.bytes - then.bytes;
  int64_t parts = hint->model->hint ? NARROWED_HINT_PARTS : NEW_HINT_PARTS;
  bool splits_more = then.split_launches > adviser->now.split_launches;
  if (!splits_more && (saved <= 0 || saved < bytes_at_stake(adviser, hint) / parts)) {
    assume(hint, false);
    return;
  }
  struct finding finding =
      hint->model->hint ? finding_for_wide_hint(hint) : finding_for_missing_hint(hint);
  finding.between_ranks = saved;
  finding.seconds = (double)saved / link_bytes_per_second;
  if (splits_more)
    PUSH(finding.notes, (struct note){hint->model->kernel->place,
                                      "with the hint, this loop no longer stays on one rank"});
  PUSH(adviser->report->findings, finding);
  if (finding.withheld)
    assume(hint, false);
  else
    adviser->now = then;
}

/* Of a bracket whose subscripts are all known. */
static bool is_plainly_wide(const struct hint *hint) {
  bool is_wide = false;
  EACH (offset, hint->model->given)
    is_wide |= *offset < hint->offsets.low || *offset > hint->offsets.high;
  return is_wide && !hint->has_gauges && !hint->is_irregular && !hint_is_narrow(hint);
}

/* A run with a hint that is too narrow would not end, so its traffic is that of the right one. */
static void judge_given(struct adviser *adviser, const struct hint *hint) {
  struct report *report = adviser->report;
  if (hint_is_narrow(hint)) {
    PUSH(report->findings, finding_for_narrow_hint(report->program, hint));
    assume(hint, true);
    EACH (halo, hint->halos)
      (*halo)->is_dropped = (*halo)->writes;
    if (hint->model->writes)
      report->forecast.doubt = "at most, until a run without the false {partition} is recorded";
  } else if (is_plainly_wide(hint)) {
    PUSH(report->findings, finding_for_wide_hint(hint));
  }
}

/* The compiler could only guess that a hint might help. */
static const char *without_guess(const char *remark) {
  const char *guess = strstr(remark, "; if they stay near");
  return guess ? text_of(remark, (size_t)(guess - remark)) : remark;
}

static struct distribution distribution_of(const struct adviser *adviser,
                                           const struct surveyed *kernel,
                                           const struct remark *remark) {
  struct distribution one = {.place = kernel->place,
                             .array = remark->name,
                             .text = remark->text,
                             .dimension = remark->dimension,
                             .partition = remark->partition,
                             .pattern = remark->pattern,
                             .proved = true};
  EACH (hint, adviser->hints)
    EACH (entry, (*hint)->halos) {
      const struct halo *halo = *entry;
      if (halo->kernel != kernel || halo->writes || !(*hint)->example ||
          !governs(halo, remark->array))
        continue;
      one.pattern = hint_clause(*hint);
      one.dimension = halo->dimension;
      one.proved = false;
      one.text = text_format("%s; its reads kept to %s", without_guess(remark->text), one.pattern);
    }
  return one;
}

/* The same loop of another recording adds to its figures. */
static struct distribution *entry_for(struct forecast *forecast, struct distribution one) {
  EACH (known, forecast->distributions)
    if (known->place.source == one.place.source && known->place.line == one.place.line &&
        text_is(known->array, one.array))
      return known;
  PUSH(forecast->distributions, one);
  return &LAST(forecast->distributions);
}

static void forecast_kernel(const struct adviser *adviser, struct outlook before,
                            const struct surveyed *kernel) {
  struct forecast *forecast = &adviser->report->forecast;
  const struct kernel_traffic *traffic = traffic_of(before, kernel);
  if (traffic->lacks_indices && !forecast->doubt)
    forecast->doubt =
        "at most, since some index arrays were too large or changed too often to keep";
  if (!traffic->launches)
    return;
  EACH (remark, kernel->remarks) {
    struct distribution *one = entry_for(forecast, distribution_of(adviser, kernel, remark));
    one->bytes += traffic->bytes[remark->array];
    one->bytes_after += traffic_of(adviser->now, kernel)->bytes[remark->array];
  }
}

void advise_hints(struct report *report, int64_t ranks) {
  struct adviser adviser = {.report = report};
  struct forecast *forecast = &report->forecast;
  forecast->ranks = ranks;
  EACH (recording, report->program->recordings) {
    PUSH(adviser.surveys, survey_load(report->program, (*recording)->database, (*recording)->path));
    LAST(adviser.surveys)->recording = *recording;
    LAST(adviser.surveys)->number = adviser.surveys.count - 1;
  }
  adviser.hints = hints_measure(report->program, adviser.surveys);
  EACH (hint, adviser.hints)
    judge_given(&adviser, *hint);
  /* Such a program's loops are never split. */
  if (report->program->recordings.items[0]->starts_mpi)
    return;
  struct outlook before = adviser.now = predict(&adviser);
  EACH (hint, adviser.hints)
    if (is_worth_trying(&adviser, *hint))
      try_hint(&adviser, *hint);
  forecast->bytes = before.bytes;
  forecast->bytes_after = adviser.now.bytes;
  EACH (survey, adviser.surveys) {
    if ((*survey)->kept_launches < (*survey)->launches)
      forecast->doubt =
          text_format("only %" PRId64 " of the %" PRId64 " launches in %s are counted",
                      (*survey)->kept_launches, (*survey)->launches, (*survey)->path);
    EACH (kernel, (*survey)->kernels)
      forecast_kernel(&adviser, before, *kernel);
  }
}
