/* The report as a compiler's diagnostics. */
#include "base/text.h"
#include "findings/wording.h"
#include "input/ranks.h"
#include "report/escape.h"
#include "report/format.h"

#include <inttypes.h>

static void put_diagnostic(FILE *out, struct place place, const char *level, const char *message) {
  put_visible_text(out, text_format("%s: %s: %s", words_for_place(place), level, message));
  fputc('\n', out);
}

static void put_excerpt(FILE *out, struct place place) {
  struct span line = line_span(place.source, place.line);
  if (!place.source || line.begin == line.end)
    return;
  const char *text = place.source->text + line.begin;
  fprintf(out, "%5" PRId64 " | ", place.line);
  put_visible(out, text, line.end - line.begin);
  fputc('\n', out);
  size_t caret = place_offset(place);
  if (caret <= line.begin || caret >= line.end)
    return;
  fputs("      | ", out);
  put_blanks(out, text, caret - line.begin);
  fputs("^\n", out);
}

static void put_lines(FILE *out, char sign, int64_t number, lines texts) {
  EACH (text, texts) {
    fprintf(out, "%5" PRId64 " %c ", number++, sign);
    put_visible_text(out, *text);
    fputc('\n', out);
  }
}

static void put_remark(FILE *out, const char *text) {
  fputs("      = ", out);
  put_visible_text(out, text);
  fputc('\n', out);
}

static void put_finding(FILE *out, const struct report *report, const struct finding *finding) {
  put_diagnostic(out, finding->place, level_name(finding->level),
                 text_format("%s [%s]", finding->message, finding->rule));
  put_excerpt(out, finding->place);
  struct place shown = finding->place;
  EACH (note, finding->notes) {
    put_diagnostic(out, note->place.source ? note->place : finding->place, "note", note->message);
    if (note->place.source != shown.source || note->place.line != shown.line ||
        note->place.column != shown.column)
      put_excerpt(out, note->place);
    shown = note->place.source ? note->place : shown;
  }
  put_remark(out, words_for_evidence(report, finding));
  const char *fix = words_for_fix(finding);
  if (fix)
    put_remark(out, fix);
  hunks changes = finding_hunks(finding);
  EACH (hunk, changes) {
    if (hunk->place.source != finding->place.source)
      put_remark(out, text_format("in %s", hunk->place.source->name));
    put_lines(out, '-', hunk->place.line, hunk->removed);
    put_lines(out, '+', hunk->place.line, hunk->added);
  }
  fputc('\n', out);
}

static void put_forecast(FILE *out, const struct forecast *forecast) {
  EACH (one, forecast->distributions)
    put_diagnostic(out, one->place, "remark",
                   one->bytes || one->bytes_after
                       ? text_format("%s; between ranks: %s", one->text,
                                     words_for_traffic(one->bytes, one->bytes_after))
                       : one->text);
  if (!forecast->distributions.count)
    return;
  fprintf(out, "\nPredicted between %s: %s", words_for_count(forecast->ranks, "rank"),
          words_for_traffic(forecast->bytes, forecast->bytes_after));
  if (forecast->doubt)
    put_visible_text(out, text_format(" (%s)", forecast->doubt));
  fputs(".\n", out);
}

void write_text(FILE *out, const struct report *report) {
  EACH (finding, report->findings)
    put_finding(out, report, finding);
  put_forecast(out, &report->forecast);
  fprintf(out, "Between host and device: %s in %s", words_for_bytes(report->bytes),
          words_for_count(report->transfers, "transfer"));
  struct saving saving = report_saving(report);
  if (saving.bytes || saving.transfers)
    fprintf(out, "; after --fix, %s in %" PRId64, words_for_bytes(report->bytes - saving.bytes),
            report->transfers - saving.transfers);
  fprintf(out, ".\nacc-advise: %s in %s.\n", words_for_levels(report),
          words_for_count(ranks_count_runs(report->program), "run"));
}
