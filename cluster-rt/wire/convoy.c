#include "wire/convoy.h"

#include "support/memory.h"
#include "wire/protocol.h"

#include <stdlib.h>

enum { MOST_PARCELS = 1 << 24 };

/* A convoy's parcels lie in one piece of memory, and those with the same bytes share a place. */
struct manifest {
  int64_t count, manner, root, sound, area_bytes;
};

struct label {
  int64_t peer, outgoing, offset, bytes, awaited;
};

/* A parcel that is passed on has no bytes yet. */
static bool is_packed(const struct convoy *convoy, size_t i) {
  return convoy->parcels[i].outgoing && !(convoy->awaited && convoy->awaited[i]);
}

static void put_parcels(struct stream *stream, const struct convoy *convoy, bool is_result) {
  for (size_t i = 0; i < convoy->count; i++)
    if (is_result ? !convoy->parcels[i].outgoing : is_packed(convoy, i))
      stream_put(stream, convoy->parcels[i].data, convoy->parcels[i].bytes);
  stream_flush(stream);
}

static void get_parcels(struct stream *stream, const struct convoy *convoy, bool is_result) {
  for (size_t i = 0; i < convoy->count; i++)
    if (is_result ? !convoy->parcels[i].outgoing : is_packed(convoy, i))
      stream_get(stream, convoy->parcels[i].data, convoy->parcels[i].bytes);
}

bool convoy_hand_over(struct stream *stream, const struct convoy *convoy, bool sound) {
  const struct parcel *parcels = convoy->parcels;
  const char *start = parcels->data, *end = start;
  for (size_t i = 0; i < convoy->count; i++) {
    start = parcels[i].data < start ? parcels[i].data : start;
    end = parcels[i].data + parcels[i].bytes > end ? parcels[i].data + parcels[i].bytes : end;
  }
  struct manifest manifest = {(int64_t)convoy->count, convoy->manner, convoy->root, sound,
                              end - start};
  stream_put_word(stream, MESSAGE_CONVOY);
  stream_put(stream, &manifest, sizeof manifest);
  for (size_t i = 0; i < convoy->count; i++) {
    struct label label = {parcels[i].peer, parcels[i].outgoing, parcels[i].data - start,
                          parcels[i].bytes, convoy->awaited ? (int64_t)convoy->awaited[i] : 0};
    stream_put(stream, &label, sizeof label);
  }
  put_parcels(stream, convoy, false);
  bool came_sound = stream_get_word(stream);
  get_parcels(stream, convoy, true);
  return came_sound && !stream->has_ended;
}

static bool get_labels(struct stream *stream, const struct manifest *manifest, char *area,
                       struct parcel *parcels, size_t *awaited) {
  for (int64_t i = 0; i < manifest->count; i++) {
    struct label label;
    if (!stream_get(stream, &label, sizeof label) || label.offset < 0 || label.bytes < 0 ||
        label.bytes > manifest->area_bytes - label.offset)
      return false;
    parcels[i] = (struct parcel){(int)label.peer, label.outgoing, area + label.offset, label.bytes};
    awaited[i] = label.awaited;
  }
  return true;
}

bool convoy_take_over(struct stream *stream, parcel_exchange *carry) {
  struct manifest manifest;
  if (!stream_get(stream, &manifest, sizeof manifest) || manifest.count < 1 ||
      manifest.count > MOST_PARCELS || manifest.area_bytes < 0)
    return false;
  char *area = allocate_raw((size_t)manifest.area_bytes + 1);
  struct parcel *parcels = allocate(manifest.count, sizeof *parcels);
  size_t *awaited = allocate(manifest.count, sizeof *awaited);
  struct convoy convoy = {parcels, awaited, manifest.count, manifest.manner, (int)manifest.root};
  bool is_valid = get_labels(stream, &manifest, area, parcels, awaited);
  if (is_valid)
    get_parcels(stream, &convoy, false);
  if (is_valid && !stream->has_ended) {
    stream_put_word(stream, carry(&convoy, manifest.sound));
    put_parcels(stream, &convoy, true);
  }
  free(awaited);
  free(parcels);
  free(area);
  return is_valid;
}
