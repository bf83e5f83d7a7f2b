#include "plan/layout.h"

#include "plan/footprint.h"
#include "support/integers.h"
#include "support/memory.h"

#include <assert.h>
#include <stdlib.h>

static size_t layout_bytes(int rank_count) {
  return sizeof(struct layout) + rank_count * sizeof(struct part);
}

static struct ranges dealt_to(struct deal deal, const int64_t *sums, int rank_count, int rank) {
  struct ranges set = {0};
  int64_t units = divide_up(deal.period, deal.unit);
  int64_t first = weighted_start(units, sums, rank_count, rank) * deal.unit;
  int64_t end = smaller(weighted_start(units, sums, rank_count, rank + 1) * deal.unit, deal.period);
  for (int64_t start = 0; start < deal.size; start += deal.period)
    ranges_append(&set, (struct range){start + first, smaller(start + end, deal.size)});
  return set;
}

struct layout *layout_draft_new(struct deal deal, int rank_count) {
  return layout_draft_weighted(deal, rank_count, NULL);
}

struct layout *layout_draft_weighted(struct deal deal, int rank_count, const int64_t *weight_sums) {
  assert(deal.size > 0 && deal.unit > 0 && deal.period > 0);
  if (rank_count == 1 || deal.size / deal.period > FOOTPRINT_MAX_PIECES)
    deal.period = deal.size;
  struct layout *layout = allocate(1, layout_bytes(rank_count));
  layout->size = deal.size;
  layout->misalignment = deal.misalignment;
  layout->hint = deal.hint;
  layout->rank_count = rank_count;
  for (int rank = 0; rank < rank_count; rank++)
    layout->parts[rank].owned = dealt_to(deal, weight_sums, rank_count, rank);
  return layout;
}

struct layout *layout_draft(const struct layout *layout) {
  struct layout *draft = duplicate(layout, layout_bytes(layout->rank_count));
  for (struct part *part = draft->parts; part < draft->parts + draft->rank_count; part++) {
    part->held = ranges_copy(&part->held);
    part->owned = ranges_copy(&part->owned);
  }
  return draft;
}

static void destroy(struct layout *layout) {
  for (int rank = 0; rank < layout->rank_count; rank++) {
    ranges_free(&layout->parts[rank].held);
    ranges_free(&layout->parts[rank].owned);
  }
  free(layout);
}

static uint64_t hash_of(const struct layout *layout) {
  uint64_t hash = hash_word(layout->size, layout->settled);
  for (const struct part *part = layout->parts; part < layout->parts + layout->rank_count; part++) {
    hash = ranges_hash(ranges_hash(hash, &part->held), &part->owned);
    hash = hash_word(hash_word(hash, part->window.start), part->window.width);
  }
  return hash;
}

static bool same_part(const struct part *a, const struct part *b) {
  return window_equal(a->window, b->window) && a->growths == b->growths &&
         ranges_equal(&a->held, &b->held) && ranges_equal(&a->owned, &b->owned);
}

static bool same_layout(const struct layout *a, const struct layout *b) {
  bool same = a->hash == b->hash && a->size == b->size && a->misalignment == b->misalignment &&
              a->hint == b->hint && a->settled == b->settled && a->rank_count == b->rank_count;
  for (int rank = 0; same && rank < a->rank_count; rank++)
    same = same_part(&a->parts[rank], &b->parts[rank]);
  return same;
}

struct layout *layout_intern(struct layout_pool *pool, struct layout *draft) {
  draft->hash = hash_of(draft);
  struct layout **bucket = &pool->buckets[draft->hash % LAYOUT_BUCKETS];
  for (struct layout *known = *bucket; known; known = known->next)
    if (same_layout(known, draft)) {
      destroy(draft);
      return layout_retain(known);
    }
  draft->references = 1;
  draft->next = *bucket;
  return *bucket = draft;
}

struct layout *layout_retain(struct layout *layout) {
  layout->references++;
  return layout;
}

void layout_release(struct layout_pool *pool, struct layout *layout) {
  assert(layout->references > 0);
  if (--layout->references)
    return;
  struct layout **link = &pool->buckets[layout->hash % LAYOUT_BUCKETS];
  while (*link != layout)
    link = &(*link)->next;
  *link = layout->next;
  destroy(layout);
}

size_t layout_pieces(const struct layout *layout) {
  size_t pieces = 0;
  for (int rank = 0; rank < layout->rank_count; rank++)
    pieces += layout->parts[rank].held.count + layout->parts[rank].owned.count;
  return pieces;
}

struct ranges layout_defined(const struct layout *layout) {
  struct ranges defined = {0};
  for (int rank = 0; rank < layout->rank_count; rank++)
    ranges_push_all(&defined, &layout->parts[rank].held);
  ranges_sort(&defined);
  return defined;
}

void layout_sources(const struct layout *layout, const struct ranges *wanted, int first_rank,
                    struct ranges *sources) {
  struct ranges missing = ranges_copy(wanted);
  for (int i = 0; i < layout->rank_count; i++) {
    int rank = (first_rank + i) % layout->rank_count;
    sources[rank] = ranges_intersection(&missing, &layout->parts[rank].held);
    ranges_remove(&missing, &sources[rank]);
  }
  ranges_free(&missing);
}

struct layout *layout_scatter(struct layout_pool *pool, struct layout *layout,
                              const struct ranges *written, struct ranges *targets) {
  struct layout *draft = layout_draft(layout);
  for (int rank = 0; rank < draft->rank_count; rank++) {
    struct part *part = &draft->parts[rank];
    targets[rank] = draft->hint == ACC_BROADCAST ? ranges_copy(written)
                                                 : ranges_intersection(written, &part->owned);
    ranges_remove(&part->held, written);
    ranges_add(&part->held, &targets[rank]);
  }
  layout_release(pool, layout);
  return layout_intern(pool, draft);
}
