/* Schedules as text and as JSON. */
#ifndef ACCCLUSTER_TOOL_REPORT_H
#define ACCCLUSTER_TOOL_REPORT_H

#include "comm/steps.h"
#include "document.h"

/* The schedule, verified. The caller frees its sends. */
struct steps checked_schedule(const struct pattern *pattern);

/* All but the steps. The caller owns each result. */
json_t *report_summary(const struct document *document, const struct steps *steps);
json_t *report_json(const struct document *document, const struct steps *steps);

void report_text(const struct document *document, const struct steps *steps, FILE *file);
void report_exchanges(const json_t *trace, FILE *file);

/* Reads what report_json writes. The caller frees the sends, even if it fails. */
bool report_read(const json_t *json, struct steps *steps, struct problem *problem);

/* The sends from `first` to the end of its step. */
struct step {
  const struct send *sends;
  int count;
  int stride; /* that all of them have, the shorter way round the ring; or 0 */
};
struct step step_at(const struct steps *steps, int first, int rank_count);

#endif
