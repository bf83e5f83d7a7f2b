/* The findings as SARIF 2.1.0, which code review tools show beside the source. */
#include "base/text.h"
#include "findings/wording.h"
#include "report/escape.h"
#include "report/format.h"
#include "support/integers.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SCHEMA                                                                                     \
  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

/* In SARIF's plain text, [a](b) is a link and {0} is a placeholder. */
static json_t *message_json(const char *text) {
  char *literal = allocate(2 * strlen(text) + 1, 1), *next = literal;
  bool has_link = strstr(text, "](");
  for (; *text; *next++ = *text++)
    if (*text == '{' || *text == '}')
      *next++ = *text;
    else if (has_link && strchr("[]\\", *text))
      *next++ = '\\';
  json_t *json = json_pack("{s:o}", "text", json_text(literal));
  free(literal);
  return json;
}

/* A viewer finds a file under the working directory in its own copy of the sources. */
static json_t *artifact_json(const struct source *source) {
  const char *path = source->path ? source->path : source->name;
  char *directory = getcwd(NULL, 0);
  size_t length = directory ? strlen(directory) : 0;
  if (length && !strncmp(path, directory, length) && path[length] == '/')
    path += length + 1;
  free(directory);
  return json_pack("{s:s}", "uri", uri_of(path));
}

static json_t *column_json(struct place place) {
  size_t start = line_span(place.source, place.line).begin, at = place_offset(place);
  return json_integer(
      1 + (at > start ? (json_int_t)count_characters(place.source->text + start, at - start) : 0));
}

static json_t *location_json(struct place place) {
  json_t *region = json_pack("{s:I}", "startLine", (json_int_t)larger(place.line, 1));
  if (place.column > 0 && place.line <= (int64_t)place.source->lines.count)
    json_object_set_new(region, "startColumn", column_json(place));
  return json_pack("{s:{s:o, s:o}}", "physicalLocation", "artifactLocation",
                   artifact_json(place.source), "region", region);
}

static json_t *replacement_json(const struct edit *edit) {
  struct place begin = place_at(edit->source, edit->begin), end = place_at(edit->source, edit->end);
  return json_pack("{s:{s:I, s:o, s:I, s:o}, s:{s:o}}", "deletedRegion", "startLine",
                   (json_int_t)begin.line, "startColumn", column_json(begin), "endLine",
                   (json_int_t)end.line, "endColumn", column_json(end), "insertedContent", "text",
                   json_text(edit->text));
}

static json_t *fixes_json(const struct report *report, const struct finding *finding) {
  json_t *changes = json_array();
  EACH (source, report->program->sources) {
    json_t *replacements = json_array();
    EACH (edit, finding->edits)
      if (edit->source == *source)
        json_array_append_new(replacements, replacement_json(edit));
    if (json_array_size(replacements))
      json_array_append_new(changes,
                            json_pack("{s:o, s:O}", "artifactLocation", artifact_json(*source),
                                      "replacements", replacements));
    json_decref(replacements);
  }
  return json_pack("[{s:o, s:o}]", "description", message_json(words_for_fix(finding)),
                   "artifactChanges", changes);
}

static json_t *related_json(const struct finding *finding) {
  json_t *related = json_array();
  EACH (note, finding->notes) {
    json_t *location = note->place.source ? location_json(note->place) : json_object();
    json_object_set_new(location, "id", json_integer((json_int_t)json_array_size(related)));
    json_object_set_new(location, "message", message_json(note->message));
    json_array_append_new(related, location);
  }
  return related;
}

/* Adds the rule to the list if it is new. */
static json_int_t rule_index(json_t *rules, const char *rule) {
  size_t index = 0;
  while (index < json_array_size(rules) &&
         !text_is(json_string_value(json_object_get(json_array_get(rules, index), "id")), rule))
    index++;
  if (index == json_array_size(rules))
    json_array_append_new(rules, json_pack("{s:s, s:o}", "id", rule, "shortDescription",
                                           message_json(rule_description(rule))));
  return (json_int_t)index;
}

static json_t *result_json(const struct report *report, const struct finding *finding,
                           json_t *rules) {
  const char *text = text_format("%s (%s).", finding->message, words_for_evidence(report, finding));
  if (finding->withheld)
    text = text_format("%s %s.", text, words_for_fix(finding));
  json_t *properties =
      json_pack("{s:b, s:I, s:I, s:I, s:f}", "proved", finding->proved, "savedBytes",
                (json_int_t)finding->bytes, "savedTransfers", (json_int_t)finding->transfers,
                "savedBytesBetweenRanks", (json_int_t)finding->between_ranks, "savedSeconds",
                finding->seconds);
  bool has_fix = finding->edits.count && !finding->withheld;
  return json_pack("{s:s, s:I, s:s, s:o, s:o, s:o, s:o*, s:o}", "ruleId", finding->rule,
                   "ruleIndex", rule_index(rules, finding->rule), "level",
                   level_name(finding->level), "message", message_json(text), "locations",
                   finding->place.source ? json_pack("[o]", location_json(finding->place))
                                         : json_array(),
                   "relatedLocations", related_json(finding), "fixes",
                   has_fix ? fixes_json(report, finding) : NULL, "properties", properties);
}

void write_sarif(FILE *out, const struct report *report) {
  json_t *rules = json_array(), *results = json_array();
  EACH (finding, report->findings)
    json_array_append_new(results, result_json(report, finding, rules));
  put_json(out, json_pack("{s:s, s:s, s:[{s:{s:{s:s, s:o}}, s:s, s:o}]}", "$schema", SCHEMA,
                          "version", "2.1.0", "runs", "tool", "driver", "name", "acc-advise",
                          "rules", rules, "columnKind", "unicodeCodePoints", "results", results));
}
