/* JSON as people save it, and as they can read it. */
#ifndef ACCCLUSTER_TOOL_JSON_TEXT_H
#define ACCCLUSTER_TOOL_JSON_TEXT_H

#include "problem.h"

#include <jansson.h>

/* The length of the one that the text starts with, or 0. */
size_t byte_order_mark(const char *text, size_t bytes);

/* Takes UTF-8, or UTF-16 by its byte-order mark. The caller owns the result, which is null for
 * malformed text. */
json_t *parse_json(const char *text, size_t bytes, struct problem *problem);

/* An object, with each item of its lists on a line. */
void write_json(json_t *json, FILE *file);

#endif
