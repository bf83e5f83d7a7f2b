#include "findings/correctness.h"

#include "base/text.h"
#include "findings/wording.h"

#include <inttypes.h>
#include <string.h>

static int64_t other_line(const struct finding *finding) {
  return finding->notes.count ? finding->notes.items[0].place.line : 0;
}

/* Several recordings, and several accesses of one pair of lines, show the same fault. */
static void add_once(struct report *report, const struct finding *finding) {
  int64_t line = finding->place.line, other = other_line(finding);
  EACH (known, report->findings)
    if (text_is(known->rule, finding->rule) && text_is(known->array, finding->array) &&
        known->place.source == finding->place.source &&
        ((known->place.line == line && other_line(known) == other) ||
         (known->place.line == other && other_line(known) == line)))
      return;
  PUSH(report->findings, *finding);
}

static bool has_fixed_strides(const struct use *use) {
  EACH (subscript, use->subscripts)
    if (subscript->stride.least <= 0 || subscript->stride.least != subscript->stride.most)
      return false;
  return use->subscripts.count && !use->level && !use->base_varies;
}

/* The element at an offset, as a clause that names the array would subscript it. */
static const char *element_at(const struct array *array, int64_t offset) {
  EACH (use, array->uses) {
    if (!has_fixed_strides(use) || offset < use->base)
      continue;
    const char *text = use->name;
    offset -= use->base;
    EACH (subscript, use->subscripts) {
      text = text_format("%s[%" PRId64 "]", text, offset / subscript->stride.least);
      offset %= subscript->stride.least;
    }
    return text_format("'%s'", text);
  }
  return array->bytes <= array->element_bytes
             ? text_format("'%s'", array->name)
             : text_format("byte %" PRId64 " of '%s'", offset, array->name);
}

static const struct use *creation_of(const struct array *array) {
  EACH (use, array->uses)
    if (use->creations && use->item)
      return use;
  return NULL;
}

static void add_uninitialised(struct report *report, const struct array *array,
                              const struct site *reader, const struct ranges *bytes) {
  int64_t size = array->element_bytes > 0 ? array->element_bytes : 1;
  int64_t count = (ranges_bytes(bytes) + size - 1) / size;
  const char *first = element_at(array, ranges_hull(bytes).start);
  const char *who = reader->side == DEVICE ? "a kernel" : "the host";
  struct finding finding = {
      .rule = "uninitialised-read",
      .level = LEVEL_ERROR,
      .place = reader->place,
      .array = array->name,
      .message = count == 1
                     ? text_format("%s reads %s, which nothing has written", who, first)
                     : text_format("%s reads %s of '%s' that nothing has written; the first "
                                   "is %s",
                                   who, words_for_count(count, "element"), array->name, first)};
  if (array->site)
    PUSH(finding.notes,
         (struct note){array->site->place,
                       text_format("'%s' is allocated here, with no values; write them before "
                                   "they are read",
                                   array->name)});
  const struct use *creation = creation_of(array);
  if (creation)
    PUSH(finding.notes,
         (struct note){place_at(creation->item->directive->source, creation->item->span.begin),
                       text_format("'%s' puts it on the device here", creation->kind)});
  add_once(report, &finding);
}

/* A face of a grid takes its corners along. */
static bool is_message(const struct site *site) {
  const char *callee = text_is(site->kind, "routine") ? site->name : site->callee;
  return callee && strncmp(callee, "MPI_", strlen("MPI_")) == 0;
}

/* Code that is not instrumented only may read, and a copy of a block may take padding along. */
static bool uses_values(const struct flow *flow) {
  return !flow->is_written && flow->reader && !text_is(flow->reader->kind, "escape") &&
         !text_among(flow->reader->callee, "memcpy memmove") && !is_message(flow->reader) &&
         flow->elements.count;
}

static void find_uninitialised(struct report *report, const struct array *array) {
  EACH (flow, array->flows) {
    if (!uses_values(flow))
      continue;
    struct ranges bytes = {0};
    EACH (other, array->flows)
      if (other->reader == flow->reader && uses_values(other))
        ranges_add(&bytes, &other->elements);
    add_uninitialised(report, array, flow->reader, &bytes);
    ranges_free(&bytes);
  }
}

struct party {
  const struct site *site;
  bool writes;
  const char *iteration;
};

static const char *deed(struct party party) { return party.writes ? "writes" : "reads"; }

static void add_conflict(struct report *report, const struct array *array, int64_t offset,
                         struct party first, struct party second) {
  const char *element = element_at(array, offset);
  struct finding finding = {
      .rule = "conflicting-iterations",
      .level = LEVEL_ERROR,
      .place = second.site->place,
      .array = array->name,
      .message = text_format("iterations of this parallel loop conflict: (%s) %s %s, which (%s) %s",
                             second.iteration, deed(second), element, first.iteration,
                             first.writes == second.writes ? "writes too" : deed(first))};
  PUSH(finding.notes, (struct note){first.site->place,
                                    text_format("(%s) %s it here", first.iteration, deed(first))});
  if (second.site->statement)
    PUSH(finding.notes,
         (struct note){statement_place(second.site->statement),
                       "their order is not defined here; use 'atomic', a reduction, a private or "
                       "second array, or 'seq'"});
  add_once(report, &finding);
}

static _Noreturn void fail_on_conflicts(const struct recording *recording) {
  fail("%s is damaged: its conflicts cannot be read; record the run again", recording->path);
}

static struct party party_at(const struct recording *recording, sqlite3_stmt *row, int column) {
  uint64_t id = (uint64_t)sqlite3_column_int64(row, column);
  const unsigned char *iteration = sqlite3_column_text(row, column + 2);
  if (id >= recording->sites.count || !recording->sites.items[id] || !iteration)
    fail_on_conflicts(recording);
  return (struct party){recording->sites.items[id], sqlite3_column_int(row, column + 1),
                        text_format("%s", (const char *)iteration)};
}

static void find_conflicts(struct report *report, const struct recording *recording) {
  sqlite3_stmt *row = NULL;
  sqlite3_prepare_v2(
      recording->database,
      "SELECT array, offset, first_site, first_writes, first_iteration, second_site, "
      "second_writes, second_iteration FROM conflicts ORDER BY count DESC",
      -1, &row, NULL);
  int status = 0;
  while ((status = sqlite3_step(row)) == SQLITE_ROW)
    EACH (array, recording->arrays)
      if ((*array)->id == sqlite3_column_int64(row, 0))
        add_conflict(report, *array, sqlite3_column_int64(row, 1), party_at(recording, row, 2),
                     party_at(recording, row, 5));
  if (status != SQLITE_DONE)
    fail_on_conflicts(recording);
  sqlite3_finalize(row);
}

void advise_correctness(struct report *report) {
  EACH (recording, report->program->recordings) {
    find_conflicts(report, *recording);
    /* With a doubt, a write may have gone unseen. */
    EACH (array, (*recording)->arrays)
      if (!(*array)->doubt)
        find_uninitialised(report, *array);
  }
}
