/* What the statistics and the trace write alike. */
#ifndef ACCCLUSTER_DATA_JSON_H
#define ACCCLUSTER_DATA_JSON_H

#include "data/runtime.h"

#include <jansson.h>

static inline const char *activity_name(enum activity activity) {
  static const char *const names[ACTIVITY_COUNT] = {"run",    "build",  "exchange", "merge",
                                                    "window", "upload", "download"};
  return names[activity];
}

/* JSON must be UTF-8, and a file's name need not be. */
static inline json_t *text_json(const char *text) {
  json_t *valid = json_string(text);
  if (valid)
    return valid;
  char plain[2 * PLACE_BYTES];
  snprintf(plain, sizeof plain, "%s", text);
  for (char *letter = plain; *letter; letter++)
    if ((unsigned char)*letter > 127)
      *letter = '?';
  return json_string(plain);
}

#endif
