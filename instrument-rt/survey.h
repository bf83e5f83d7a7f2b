/* What acc-advise needs to judge hints: each kernel's survey, its gauges, and the itinerary. */
#ifndef ACCCLUSTER_INSTRUMENT_SURVEY_H
#define ACCCLUSTER_INSTRUMENT_SURVEY_H

void survey_start(void);

/* All of it so far, as docs/advisor.md describes it. The caller frees the result. */
char *survey_json(void);

#endif
