/* The pattern file. Its JSON is what the editor changes and saves, so keys that mean nothing here
 * are kept. */
#ifndef ACCCLUSTER_TOOL_DOCUMENT_H
#define ACCCLUSTER_TOOL_DOCUMENT_H

#include "comm/network.h"
#include "comm/pattern.h"
#include "json_text.h"

enum { FORMAT_VERSION = 1 };
enum { MOST_RANKS = 1 << 16, MOST_DELIVERIES = 1 << 18, MOST_FILE_BYTES = 32 << 20 };
enum { MOST_MESSAGE_BYTES = INT32_MAX, LONGEST_BUFFER_NAME = 48, MOST_BUFFERS = 64 };
#define MOST_COST 1e12 /* in nanoseconds */

struct document {
  json_t *json; /* borrowed */
  struct pattern pattern;
  struct network network;
};

/* Checks the "version" of any of the formats. */
bool check_version(const json_t *json, struct problem *problem);

bool read_rank_count(const json_t *json, int *rank_count, struct problem *problem);

/* If it succeeds, the caller frees the pattern. A problem's text starts with its place, such as
 * messages[2].to[0]. */
bool document_read(struct document *document, json_t *json, struct problem *problem);

enum side { SENDING, RECEIVING, SIDES };
const char *document_buffer(const struct document *document, int message, enum side side);

json_t *document_blank(int rank_count);

#endif
