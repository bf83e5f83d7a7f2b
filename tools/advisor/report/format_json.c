/* The report as JSON. docs/advisor.md describes it; a version only ever gains keys. */
#include "findings/wording.h"
#include "report/escape.h"
#include "report/format.h"

enum { REPORT_VERSION = 1 };

static json_t *number(int64_t value) { return json_integer(value); }

static json_t *place_json(struct place place) {
  if (!place.source)
    return json_null();
  return json_pack("{s:o, s:o, s:o}", "file", json_text(place.source->name), "line",
                   number(place.line), "column",
                   place.column > 0 ? number(shown_column(place)) : json_null());
}

static json_t *edit_json(const struct edit *edit) {
  return json_pack("{s:o, s:o, s:o, s:o}", "file", json_text(edit->source->name), "begin",
                   number((int64_t)edit->begin), "end", number((int64_t)edit->end), "text",
                   json_text(edit->text));
}

static json_t *finding_json(const struct finding *finding) {
  json_t *notes = json_array(), *edits = json_array();
  EACH (note, finding->notes)
    json_array_append_new(notes, json_pack("{s:o, s:o}", "place", place_json(note->place),
                                           "message", json_text(note->message)));
  EACH (edit, finding->edits)
    json_array_append_new(edits, edit_json(edit));
  json_t *saves = json_pack("{s:o, s:o, s:o, s:f}", "bytes", number(finding->bytes), "transfers",
                            number(finding->transfers), "between_ranks",
                            number(finding->between_ranks), "seconds", finding->seconds);
  return json_pack("{s:s, s:s, s:o, s:o, s:o, s:o, s:b, s:o, s:o, s:o, s:o}", "rule", finding->rule,
                   "level", level_name(finding->level), "place", place_json(finding->place),
                   "array", json_text(finding->array), "message", json_text(finding->message),
                   "notes", notes, "proved", finding->proved, "saves", saves, "edits", edits,
                   "fixed_with", place_json(finding->fixed_with), "withheld",
                   json_text(finding->withheld));
}

static json_t *direction_json(const struct picture *picture, enum side to) {
  return json_pack("{s:o, s:o, s:o}", "moved_bytes", number(picture->moved_bytes[to]),
                   "distinct_moved_bytes", number(ranges_bytes(&picture->moved[to])),
                   "distinct_needed_bytes", number(ranges_bytes(&picture->needed[to])));
}

static json_t *array_json(const struct picture *picture) {
  json_t *extents = json_array();
  EACH (extent, picture->extents)
    json_array_append_new(extents, number(*extent));
  return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "name", json_text(picture->name), "place",
                   place_json(picture->place), "element_bytes", number(picture->element_bytes),
                   "extents", extents, "to_device", direction_json(picture, DEVICE), "from_device",
                   direction_json(picture, HOST));
}

static json_t *distribution_json(const struct distribution *one) {
  return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:b, s:o, s:o}", "array", json_text(one->array),
                   "place", place_json(one->place), "message", json_text(one->text), "dimension",
                   one->dimension < 0 ? json_null() : number(one->dimension), "partition",
                   json_text(one->partition), "in_pattern", json_text(one->pattern), "proved",
                   one->proved, "bytes", number(one->bytes), "bytes_after",
                   number(one->bytes_after));
}

static json_t *forecast_json(const struct forecast *forecast) {
  json_t *arrays = json_array();
  EACH (one, forecast->distributions)
    json_array_append_new(arrays, distribution_json(one));
  return json_pack("{s:o, s:o, s:o, s:o, s:o}", "ranks", number(forecast->ranks), "bytes",
                   number(forecast->bytes), "bytes_after", number(forecast->bytes_after), "doubt",
                   json_text(forecast->doubt), "arrays", arrays);
}

void write_json(FILE *out, const struct report *report) {
  json_t *runs = json_array(), *findings = json_array(), *arrays = json_array();
  EACH (run, report->program->recordings)
    json_array_append_new(runs, json_pack("{s:o, s:o, s:o}", "database", json_text((*run)->path),
                                          "command", json_text((*run)->command), "ending",
                                          json_text((*run)->ending)));
  EACH (finding, report->findings)
    json_array_append_new(findings, finding_json(finding));
  EACH (picture, report->pictures)
    json_array_append_new(arrays, array_json(picture));
  struct saving saving = report_saving(report);
  json_t *moved =
      json_pack("{s:o, s:o, s:o, s:o}", "bytes", number(report->bytes), "transfers",
                number(report->transfers), "bytes_after", number(report->bytes - saving.bytes),
                "transfers_after", number(report->transfers - saving.transfers));
  put_json(out, json_pack("{s:i, s:o, s:o, s:o, s:o, s:o}", "version", REPORT_VERSION, "runs", runs,
                          "findings", findings, "host_and_device", moved, "between_ranks",
                          forecast_json(&report->forecast), "arrays", arrays));
}
