/* The forms of a report. */
#ifndef ACCCLUSTER_ADVISOR_FORMAT_H
#define ACCCLUSTER_ADVISOR_FORMAT_H

#include "findings/finding.h"

#include <stdio.h>

#define FORMAT_NAMES "text json sarif html"

/* `format` is one of FORMAT_NAMES. The caller checks the stream for errors. */
void report_write(FILE *out, const char *format, const struct report *report);

void write_text(FILE *out, const struct report *report);
void write_json(FILE *out, const struct report *report);
void write_sarif(FILE *out, const struct report *report);
void write_page(FILE *out, const struct report *report);

#endif
