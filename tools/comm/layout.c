#include "layout.h"

#include "support/integers.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

struct packer {
  struct buffer_layout layout;
  int rank_count;
  int64_t *used[MOST_BUFFERS + 3]; /* by buffer and rank */
  json_t *sums;                    /* offsets, by rank, buffer and size */
};

static int buffer_named(struct packer *packer, const char *name) {
  struct buffer_layout *layout = &packer->layout;
  for (int buffer = 0; buffer < layout->count; buffer++)
    if (strcmp(layout->names[buffer], name) == 0)
      return buffer;
  layout->names[layout->count] = name;
  packer->used[layout->count] = allocate(packer->rank_count, sizeof(int64_t));
  return layout->count++;
}

static struct spot place(struct packer *packer, const char *name, int rank,
                         const struct message *message) {
  int buffer = buffer_named(packer, name);
  int64_t *used = &packer->used[buffer][rank];
  struct spot spot = {buffer, round_up(*used, message->is_addend ? sizeof(double) : 1)};
  *used = spot.offset + message->bytes;
  packer->layout.sizes[buffer] = larger(packer->layout.sizes[buffer], *used);
  return spot;
}

static struct spot place_sum(struct packer *packer, const char *name, int rank,
                             const struct message *message) {
  char *key = format_text("%d %s %lld", rank, name, (long long)message->bytes);
  if (!json_object_get(packer->sums, key))
    json_object_set_new(packer->sums, key, json_integer(place(packer, name, rank, message).offset));
  struct spot spot = {buffer_named(packer, name),
                      json_integer_value(json_object_get(packer->sums, key))};
  free(key);
  return spot;
}

static void place_message(struct packer *packer, const struct document *document, int number) {
  struct buffer_layout *layout = &packer->layout;
  const struct message *message = &document->pattern.messages[number];
  const char *name = document_buffer(document, number, RECEIVING);
  layout->sources[number] =
      place(packer, document_buffer(document, number, SENDING), message->from, message);
  for (int i = message->first; i < message->first + message->count; i++) {
    int rank = document->pattern.receivers[i];
    layout->targets[i] = (message->is_addend ? place_sum : place)(packer, name, rank, message);
    layout->landings[i] =
        message->is_addend ? place(packer, "addends", rank, message) : layout->targets[i];
  }
}

struct buffer_layout layout_make(const struct document *document) {
  const struct pattern *pattern = &document->pattern;
  struct packer packer = {
      .layout = {.sources = allocate(pattern->message_count, sizeof(struct spot)),
                 .targets = allocate(pattern->delivery_count, sizeof(struct spot)),
                 .landings = allocate(pattern->delivery_count, sizeof(struct spot))},
      .rank_count = pattern->rank_count,
      .sums = json_object()};
  for (int number = 0; number < pattern->message_count; number++)
    place_message(&packer, document, number);
  if (!pattern->message_count) /* C has no empty arrays */
    buffer_named(&packer, document_buffer(document, 0, SENDING));
  for (int buffer = 0; buffer < packer.layout.count; buffer++)
    free(packer.used[buffer]);
  json_decref(packer.sums);
  return packer.layout;
}

void layout_free(struct buffer_layout *layout) {
  free(layout->sources);
  free(layout->targets);
  free(layout->landings);
}
