/* Text, in the pool. */
#ifndef ACCCLUSTER_ADVISOR_TEXT_H
#define ACCCLUSTER_ADVISOR_TEXT_H

#include "common/fail.h"

#include <stdbool.h>
#include <stddef.h>

const char *text_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *text_of(const char *bytes, size_t count);

/* Either may be null, which equals nothing. */
bool text_is(const char *a, const char *b);
/* Whether `word` is one of `words`, which have a space between each two. */
bool text_among(const char *word, const char *words);

#endif
