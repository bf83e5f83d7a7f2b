/* A tree of spreads. It takes under a byte an element, and a range of any length costs a few
 * hundred steps. */
#include "plan/summary.h"

#include "support/integers.h"
#include "support/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { LEAF_ELEMENTS = 64, BRANCHES = 16 };

/* Unsigned, since it may not fit otherwise. */
static uint64_t gap_between(struct interval below, struct interval above) {
  return above.low > below.high ? (uint64_t)above.low - (uint64_t)below.high - 1 : 0;
}

static struct interval joined(struct interval a, struct interval b) {
  return (struct interval){smaller(a.low, b.low), larger(a.high, b.high)};
}

/* Of three intervals, the two nearest become one. */
static void include(struct spread *spread, struct interval more) {
  struct interval sorted[3];
  int count = spread->count, place = count;
  memcpy(sorted, spread->parts, sizeof spread->parts);
  for (; place > 0 && sorted[place - 1].low > more.low; place--)
    sorted[place] = sorted[place - 1];
  sorted[place] = more;
  *spread = (struct spread){1, {sorted[0]}};
  for (int i = 1; i <= count; i++) {
    struct interval *last = &spread->parts[spread->count - 1];
    uint64_t gap = gap_between(*last, sorted[i]);
    if (gap && spread->count == 1)
      spread->parts[spread->count++] = sorted[i];
    else if (gap && gap > gap_between(spread->parts[0], *last))
      *spread = (struct spread){2, {joined(spread->parts[0], *last), sorted[i]}};
    else
      *last = joined(*last, sorted[i]);
  }
}

static void include_all(struct spread *spread, const struct spread *other) {
  for (int i = 0; i < other->count; i++)
    include(spread, other->parts[i]);
}

static int64_t element_at(const char *data, int64_t number, int64_t bytes) {
  union {
    int8_t byte;
    int16_t half;
    int32_t word;
    int64_t whole;
  } element = {0};
  /* The usual size gets a copy that the compiler can inline. */
  if (bytes == 4)
    memcpy(&element, data + number * 4, 4);
  else
    memcpy(&element, data + number * bytes, bytes);
  return bytes == 1   ? (int64_t)element.byte
         : bytes == 2 ? element.half
         : bytes == 4 ? element.word
                      : element.whole;
}

static void include_value(struct spread *spread, int64_t value) {
  for (int i = 0; i < spread->count; i++)
    if (spread->parts[i].low <= value && value <= spread->parts[i].high)
      return;
  include(spread, (struct interval){value, value});
}

static int64_t leaf_count(const struct summary *summary) {
  return divide_up(range_bytes(summary->bytes) / summary->element_bytes, LEAF_ELEMENTS);
}

struct summary *summary_new(uint64_t serial, struct range bytes, int64_t element_bytes,
                            bool is_exact) {
  assert(!range_is_empty(bytes) && range_bytes(bytes) % element_bytes == 0);
  struct summary *summary = allocate(1, sizeof *summary);
  *summary = (struct summary){.serial = serial, .bytes = bytes, .element_bytes = element_bytes};
  summary->elements = is_exact ? allocate_raw(range_bytes(bytes)) : NULL;
  summary->levels[summary->level_count++] = allocate(leaf_count(summary), sizeof(struct spread));
  return summary;
}

void summary_add(struct summary *summary, struct range bytes, const char *data) {
  int64_t start = bytes.start - summary->bytes.start, size = summary->element_bytes;
  assert(range_covers(summary->bytes, bytes) && start % size == 0);
  if (summary->elements)
    memcpy(summary->elements + start, data, range_bytes(bytes));
  for (int64_t i = 0, first = start / size, count = range_bytes(bytes) / size; i < count; i++)
    include_value(&summary->levels[0][(first + i) / LEAF_ELEMENTS], element_at(data, i, size));
}

void summary_finish(struct summary *summary) {
  for (int64_t count = leaf_count(summary); count > 1; count = divide_up(count, BRANCHES)) {
    const struct spread *below = summary->levels[summary->level_count - 1];
    struct spread *level = allocate(divide_up(count, BRANCHES), sizeof *level);
    for (int64_t i = 0; i < count; i++)
      include_all(&level[i / BRANCHES], &below[i]);
    summary->levels[summary->level_count++] = level;
  }
}

void summary_free(struct summary *summary) {
  if (!summary)
    return;
  for (int level = 0; level < summary->level_count; level++)
    free(summary->levels[level]);
  free(summary->elements);
  free(summary);
}

static void include_leaves(struct spread *spread, const struct summary *summary, int64_t first,
                           int64_t end) {
  for (int level = 0; first < end; level++, first /= BRANCHES, end /= BRANCHES) {
    while (first < end && first % BRANCHES)
      include_all(spread, &summary->levels[level][first++]);
    while (first < end && end % BRANCHES)
      include_all(spread, &summary->levels[level][--end]);
  }
}

static void include_elements(struct spread *spread, const struct summary *summary, int64_t first,
                             int64_t end) {
  while (summary->elements && first < end && first % LEAF_ELEMENTS)
    include_value(spread, element_at(summary->elements, first++, summary->element_bytes));
  while (summary->elements && first < end && end % LEAF_ELEMENTS)
    include_value(spread, element_at(summary->elements, --end, summary->element_bytes));
  if (first < end)
    include_leaves(spread, summary, first / LEAF_ELEMENTS, divide_up(end, LEAF_ELEMENTS));
}

struct spread summary_spread(const struct summary *summary, const struct ranges *bytes) {
  struct spread spread = {0};
  for (size_t i = 0; i < bytes->count; i++) {
    struct range piece = range_intersection(bytes->items[i], summary->bytes);
    if (!range_is_empty(piece))
      include_elements(&spread, summary,
                       (piece.start - summary->bytes.start) / summary->element_bytes,
                       divide_up(piece.end - summary->bytes.start, summary->element_bytes));
  }
  return spread;
}
