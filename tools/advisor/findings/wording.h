/* What several formats say alike. */
#ifndef ACCCLUSTER_ADVISOR_WORDING_H
#define ACCCLUSTER_ADVISOR_WORDING_H

#include "findings/finding.h"

const char *level_name(enum level level);

/* One sentence. A rule that has none stands for itself. */
const char *rule_description(const char *rule);

const char *words_for_bytes(int64_t bytes);                    /* "1.28 MB" */
const char *words_for_count(int64_t count, const char *thing); /* "2 errors" */
const char *words_for_place(struct place place);               /* "heat.c:31:5" */

/* In bytes, less those of a byte-order mark. */
int64_t shown_column(struct place place);

/* Whether it is proved or observed, and what it saves or costs. */
const char *words_for_evidence(const struct report *report, const struct finding *finding);

/* What --fix does about it; null if there is no edit to speak of. */
const char *words_for_fix(const struct finding *finding);

const char *words_for_levels(const struct report *report); /* "1 error and 2 warnings" */
const char *words_for_traffic(int64_t bytes, int64_t bytes_after);

/* Of the findings that --fix applies. */
struct saving {
  int64_t bytes, transfers;
  double seconds;
};
struct saving report_saving(const struct report *report);

/* A line without its ending, or the file's byte order mark. Empty if there is no such line. */
struct span line_span(const struct source *source, int64_t line);

typedef LIST(const char *) lines;

/* Whole lines that a finding's edits remove, and those that take their place. Each list has its
 * lines without their endings. */
struct hunk {
  struct place place;
  lines removed, added;
};
typedef LIST(struct hunk) hunks;
hunks finding_hunks(const struct finding *finding);

#endif
