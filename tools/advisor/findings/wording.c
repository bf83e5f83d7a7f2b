#include "findings/wording.h"

#include "base/text.h"
#include "input/ranks.h"
#include "support/integers.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *level_name(enum level level) {
  return level == LEVEL_ERROR ? "error" : level == LEVEL_WARNING ? "warning" : "note";
}

const char *rule_description(const char *rule) {
  static const char *const rules[][2] = {
      {"stale-read", "One side reads elements whose newer values only the other side has."},
      {"possibly-stale-read",
       "Unknown code is given an array whose newer values are on the device."},
      {"needless-transfer", "A transfer carries nothing that is needed."},
      {"wide-transfer", "A transfer carries more elements than are needed."},
      {"copies-in-loop", "A loop copies an array in each iteration; a data region would keep it."},
      {"unbatched-updates", "A loop updates an array piece by piece."},
      {"frequent-update", "An update runs more often than its values change or are read."},
      {"uninitialised-read", "The program reads elements that nothing has written."},
      {"conflicting-iterations",
       "Two iterations of a parallel loop touch an element that one writes."},
      {"narrow-hint", "A loop touches elements that its hint rules out."},
      {"wide-hint", "An in_pattern names offsets that the loop does not read."},
      {"missing-hint", "A hint would spare traffic between ranks, or let a loop be split."}};
  for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
    if (text_is(rules[i][0], rule))
      return rules[i][1];
  return rule;
}

const char *words_for_count(int64_t count, const char *thing) {
  return text_format("%" PRId64 " %s%s", count, thing, count == 1 ? "" : "s");
}

static const char *scaled(double amount, const char *const *units) {
  for (; amount >= 999.5 && units[1]; units++)
    amount /= 1000;
  return text_format(amount >= 999.5 ? "%.0f %s" : "%.3g %s", amount, *units);
}

const char *words_for_bytes(int64_t bytes) {
  return bytes < 1000
             ? words_for_count(bytes, "byte")
             : scaled((double)bytes / 1000, (const char *[]){"kB", "MB", "GB", "TB", NULL});
}

static const char *words_for_seconds(double seconds) {
  return scaled(seconds * 1e6, (const char *[]){"µs", "ms", "s", NULL});
}

int64_t shown_column(struct place place) {
  int64_t mark = place.line == 1 ? (int64_t)line_span(place.source, 1).begin : 0;
  return place.column > mark ? place.column - mark : 1;
}

const char *words_for_place(struct place place) {
  if (!place.source)
    return "acc-advise";
  const char *line = text_format("%s:%" PRId64, place.source->name, place.line);
  return place.column > 0 ? text_format("%s:%" PRId64, line, shown_column(place)) : line;
}

static const char *joined(const char *left, const char *link, const char *right) {
  return left ? text_format("%s%s%s", left, link, right) : right;
}

/* Those of the finding's figures that have this sign. */
static const char *amounts(const struct report *report, const struct finding *finding, int sign) {
  const char *text = NULL;
  if (sign * finding->bytes > 0)
    text = words_for_bytes(sign * finding->bytes);
  if (sign * finding->transfers > 0)
    text = joined(text, " and ", words_for_count(sign * finding->transfers, "transfer"));
  if (sign * finding->between_ranks > 0)
    text = joined(text, " and ",
                  text_format("%s between %s", words_for_bytes(sign * finding->between_ranks),
                              words_for_count(report->forecast.ranks, "rank")));
  if (text && sign * finding->seconds > 0)
    text = joined(text, ", about ", words_for_seconds(fabs(finding->seconds)));
  return text;
}

const char *words_for_evidence(const struct report *report, const struct finding *finding) {
  const char *text =
      finding->proved
          ? "proved for all sizes"
          : joined("observed in", " ", words_for_count(ranks_count_runs(report->program), "run"));
  const char *saved = amounts(report, finding, 1), *added = amounts(report, finding, -1);
  text = saved ? joined(text, "; saves ", saved) : text;
  return added ? joined(text, "; adds ", added) : text;
}

const char *words_for_fix(const struct finding *finding) {
  if (finding->withheld)
    return joined("--fix leaves this to you", ": ", finding->withheld);
  if (finding->edits.count)
    return "--fix makes this change";
  return finding->fixed_with.source ? joined("--fix changes this with the finding at", " ",
                                             words_for_place(finding->fixed_with))
                                    : NULL;
}

const char *words_for_levels(const struct report *report) {
  const char *text = NULL;
  for (int level = LEVEL_ERROR, left = (int)report->findings.count; level >= LEVEL_NOTE; level--) {
    int count = 0;
    EACH (finding, report->findings)
      count += finding->level == (enum level)level;
    left -= count;
    if (count)
      text = joined(text, left ? ", " : " and ", words_for_count(count, level_name(level)));
  }
  return text ? text : "no findings";
}

const char *words_for_traffic(int64_t bytes, int64_t bytes_after) {
  return bytes == bytes_after ? words_for_bytes(bytes)
                              : text_format("%s, or %s after --fix", words_for_bytes(bytes),
                                            words_for_bytes(bytes_after));
}

struct saving report_saving(const struct report *report) {
  struct saving saving = {0};
  EACH (finding, report->findings)
    if (!finding->withheld && (finding->edits.count || finding->fixed_with.source)) {
      saving.bytes += finding->bytes;
      saving.transfers += finding->transfers;
      saving.seconds += finding->seconds;
    }
  return saving;
}

struct span line_span(const struct source *source, int64_t line) {
  if (!source || line < 1 || line > (int64_t)source->lines.count)
    return (struct span){0};
  struct span span = {source->lines.items[line - 1], line < (int64_t)source->lines.count
                                                         ? source->lines.items[line]
                                                         : source->bytes};
  if (line == 1 && span.end >= 3 && !memcmp(source->text, "\xef\xbb\xbf", 3))
    span.begin = 3;
  while (span.end > span.begin &&
         (source->text[span.end - 1] == '\n' || source->text[span.end - 1] == '\r'))
    span.end--;
  return span;
}

static lines split_lines(const char *text) {
  lines found = {0};
  for (size_t length = 0; *text; text += length + (text[length] == '\n')) {
    length = strcspn(text, "\n");
    PUSH(found, text_of(text, length - (length && text[length - 1] == '\r')));
  }
  return found;
}

/* Leaves out the lines at each end that do not change. */
static struct hunk hunk_of(struct place place, const char *before, const char *after) {
  struct hunk hunk = {place, split_lines(before), split_lines(after)};
  lines *old = &hunk.removed, *new = &hunk.added;
  for (; old->count && new->count && text_is(LAST(*old), LAST(*new)); old->count--)
    new->count--;
  for (; old->count && new->count && text_is(*old->items, *new->items); hunk.place.line++) {
    *old = (lines){old->items + 1, old->count - 1, 0};
    *new = (lines){new->items + 1, new->count - 1, 0};
  }
  return hunk;
}

static int compare_edits(const void *left, const void *right) {
  const struct edit *a = left, *b = right;
  if (a->source != b->source)
    return strcmp(a->source->name, b->source->name);
  return a->begin != b->begin ? (a->begin > b->begin) - (a->begin < b->begin)
                              : (a->end > b->end) - (a->end < b->end);
}

static size_t end_of_line(const struct source *source, size_t offset) {
  size_t line = (size_t)place_at(source, offset).line;
  return line < source->lines.count ? source->lines.items[line] : source->bytes;
}

hunks finding_hunks(const struct finding *finding) {
  hunks found = {0};
  size_t count = finding->edits.count;
  if (!count)
    return found;
  struct edit *edits = duplicate(finding->edits.items, count * sizeof *edits);
  qsort(edits, count, sizeof *edits, compare_edits);
  for (const struct edit *edit = edits; edit < edits + count;) {
    const struct source *source = edit->source;
    struct place place = {source, place_at(source, edit->begin).line, 0};
    size_t start =
        (size_t)smaller((int64_t)line_span(source, place.line).begin, (int64_t)edit->begin);
    size_t done = start;
    const char *after = "";
    do {
      after = text_format("%s%s%s", after, span_text(source, (struct span){done, edit->begin}),
                          edit->text);
      done = edit++->end;
    } while (edit < edits + count && edit->source == source &&
             edit->begin < end_of_line(source, done));
    struct span rest = {done, end_of_line(source, done)};
    struct hunk hunk = hunk_of(place, span_text(source, (struct span){start, rest.end}),
                               text_format("%s%s", after, span_text(source, rest)));
    PUSH(found, hunk);
  }
  free(edits);
  return found;
}
