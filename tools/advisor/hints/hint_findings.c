#include "hints/hint_findings.h"

#include "base/text.h"

#include <inttypes.h>

static struct place on_line(const struct hint *hint, int64_t line) {
  return (struct place){hint->model->kernel->place.source, line, 0};
}

static struct finding begin(const struct hint *hint, const char *rule, enum level level,
                            const char *message) {
  const struct halo *halo = hint->model;
  struct place loop = halo->kernel->place;
  return (struct finding){.rule = rule,
                          .level = level,
                          .place =
                              halo->is_editable ? place_at(loop.source, halo->edit.begin) : loop,
                          .message = message,
                          .array = halo->array,
                          .proved = !hint->has_gauges};
}

static void add_edit(struct finding *finding, const struct hint *hint, const char *text) {
  const struct halo *halo = hint->model;
  if (halo->is_editable)
    PUSH(finding->edits,
         (struct edit){halo->kernel->place.source, halo->edit.begin, halo->edit.end, text});
  else if (halo->hint)
    finding->withheld = "the hint comes from a macro";
  else
    finding->withheld =
        halo->writes ? "no data clause round the loop can take the hint as it stands"
                     : "the directive is from a macro, has a device_type, or has other loops too";
  if (hint->doubt && !halo->writes)
    PUSH(finding->notes, (struct note){finding->place, hint->doubt});
}

/* A tighter hint turns a subscript that it did not foresee into an error. */
static void check_evidence(struct finding *finding, const struct hint *hint) {
  if (hint->example)
    PUSH(finding->notes,
         (struct note){on_line(hint, hint->example->line),
                       "this subscript depends on data; the kernel will check it, and one outside "
                       "the hint ends the program with an error"});
  if (hint->unseen)
    finding->withheld =
        text_format("the subscript on line %" PRId64 " ran in no recording", hint->unseen->line);
  else if (!hint->fits)
    finding->withheld = "the offsets differ between the recordings, and follow no variable";
}

static void drop_partition(struct finding *finding, const struct hint *hint,
                           const struct item *item) {
  const struct halo *halo = hint->model;
  if (item->macro || (size_t)halo->dimension >= item->dimensions.count ||
      item->dimensions.items[0].span.end != halo->edit.end + 1)
    return;
  const struct dimension *dimension = &item->dimensions.items[halo->dimension];
  finding->withheld = NULL;
  PUSH(finding->edits,
       (struct edit){halo->kernel->place.source, dimension->span.begin, dimension->span.end,
                     text_format("[%s:%s]", dimension->lower, dimension->length)});
}

static struct finding for_stray_write(const struct program *program, const struct hint *hint) {
  const struct halo *halo = hint->model;
  struct finding finding =
      begin(hint, "narrow-hint", LEVEL_ERROR,
            text_format("{partition} says that each iteration writes only its own part of '%s', "
                        "which is not so; remove it",
                        halo->array));
  finding.withheld = "the hint comes from a macro";
  EACH (statement, program->statements)
    EACH (clause, (*statement)->clauses)
      EACH (item, (*clause)->items)
        if (halo->is_editable && (*statement)->source == halo->kernel->place.source)
          drop_partition(&finding, hint, *item);
  return finding;
}

struct finding finding_for_narrow_hint(const struct program *program, const struct hint *hint) {
  const struct halo *halo = hint->model;
  struct finding finding =
      halo->writes
          ? for_stray_write(program, hint)
          : begin(hint, "narrow-hint", LEVEL_ERROR,
                  text_format("%s is too narrow; write %s", halo->hint, hint_bracket(hint)));
  if (hint->outside)
    PUSH(finding.notes,
         (struct note){on_line(hint, hint->outside->line),
                       text_format("this %s offset %" PRId64 ", which ends an ordinary run with an "
                                   "error",
                                   halo->writes ? "writes" : "reads", hint->outside->example)});
  else
    PUSH(finding.notes, (struct note){on_line(hint, hint->omitted->line),
                                      text_format("this reads offset %s", hint->omitted->text)});
  if (!halo->writes)
    add_edit(&finding, hint, hint_bracket(hint));
  return finding;
}

struct finding finding_for_wide_hint(const struct hint *hint) {
  struct finding finding = begin(
      hint, "wide-hint", hint->has_gauges ? LEVEL_WARNING : LEVEL_NOTE,
      text_format("%s is too wide: the loop reads only %s%s", hint->model->hint, hint_bracket(hint),
                  hint->has_gauges ? "" : ", and the compiler moves no more than that"));
  add_edit(&finding, hint, hint_bracket(hint));
  check_evidence(&finding, hint);
  return finding;
}

struct finding finding_for_missing_hint(const struct hint *hint) {
  const struct halo *halo = hint->model;
  struct finding finding = begin(
      hint, "missing-hint", LEVEL_WARNING,
      halo->writes
          ? text_format("each iteration writes only its own part of '%s'; say so with {partition}",
                        halo->array)
          : text_format("each iteration reads '%s' only near its own part; say so with %s",
                        halo->array, hint_clause(hint)));
  add_edit(&finding, hint, halo->writes ? "{partition}" : text_format(" %s", hint_clause(hint)));
  check_evidence(&finding, hint);
  return finding;
}
