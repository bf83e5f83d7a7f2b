#include "data/subarray.h"

#include "support/host.h"
#include "support/integers.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

_Static_assert((int)ACC_MAX_DIMENSIONS <= (int)BOX_MAX_AXES, "a subarray must fit a box");

/* Beyond any address space, and small enough that sums over dimensions cannot overflow. */
static bool is_plausible(int64_t count, int64_t stride) {
  const int64_t most = (int64_t)1 << 56;
  int64_t bytes = 0;
  return !__builtin_mul_overflow(count, stride, &bytes) && -most < bytes && bytes < most;
}

static enum subarray_state classify(const struct acc_clause *clause) {
  bool empty = !clause->base || clause->element_bytes <= 0, plausible = true;
  for (int64_t i = 0; i < clause->dimension_count; i++) {
    struct acc_dimension dimension = clause->dimensions[i];
    if (dimension.length < 0)
      return SUBARRAY_NEGATIVE;
    empty |= !dimension.length || dimension.stride <= 0;
    plausible &= is_plausible(dimension.lower, dimension.stride) &&
                 is_plausible(dimension.length, dimension.stride);
  }
  return empty ? SUBARRAY_EMPTY : plausible ? SUBARRAY_CONTIGUOUS : SUBARRAY_TOO_LARGE;
}

struct subarray subarray_of(const struct acc_clause *clause) {
  assert(clause->dimension_count <= ACC_MAX_DIMENSIONS);
  struct subarray subarray = {.state = classify(clause)};
  if (subarray.state != SUBARRAY_CONTIGUOUS)
    return subarray;
  struct box *box = &subarray.box;
  box->start = address_of(clause->base);
  box->bytes = clause->element_bytes;
  for (int64_t i = 0; i < clause->dimension_count; i++) {
    struct acc_dimension dimension = clause->dimensions[i];
    box->start += dimension.lower * dimension.stride;
    box->axes[box->axis_count++] = (struct box_axis){dimension.stride, dimension.length};
  }
  box_simplify(box);
  subarray.hull = box_hull(box);
  if (box->axis_count)
    subarray.state = SUBARRAY_GAPPED;
  return subarray;
}

static const struct acc_dimension *hinted_dimension(const struct acc_clause *clause) {
  for (int64_t i = 0; i < clause->dimension_count; i++)
    if (clause->dimensions[i].hint != ACC_NO_HINT)
      return &clause->dimensions[i];
  return NULL;
}

enum acc_hint subarray_hint(const struct acc_clause *clause) {
  const struct acc_dimension *dimension = hinted_dimension(clause);
  return dimension ? (enum acc_hint)dimension->hint : ACC_NO_HINT;
}

/* Whole rows where there are enough of them, and otherwise whole elements. */
static int64_t block_unit(const struct acc_clause *clause, int rank_count) {
  for (int64_t i = 0; i < clause->dimension_count; i++)
    if (clause->dimensions[i].length >= rank_count)
      return clause->dimensions[i].stride;
  /* A whole variable's elements are not known; no scalar is larger than a word. */
  return clause->dimension_count ? clause->element_bytes : (int64_t)sizeof(int64_t);
}

struct deal subarray_deal(const struct acc_clause *clause, struct range host, int rank_count) {
  int64_t size = host.end - host.start;
  struct deal deal = {size, modulo(host.start, WINDOW_ALIGNMENT), subarray_hint(clause),
                      block_unit(clause, rank_count), size};
  if (deal.hint == ACC_PARTITION) {
    const struct acc_dimension *dimension = hinted_dimension(clause);
    struct range own = subarray_of(clause).hull;
    deal.unit = dimension->stride;
    if (dimension->stride * dimension->length < own.end - own.start)
      deal.period = dimension->stride * dimension->length;
  }
  return deal;
}

void subarray_describe(const struct acc_clause *clause, char description[DESCRIPTION_BYTES]) {
  /* The name is cut short enough for the longest subscripts to fit. */
  size_t used = snprintf(description, DESCRIPTION_BYTES, "'%.128s", clause->name);
  for (int64_t i = 0; i < clause->dimension_count; i++)
    used += snprintf(description + used, DESCRIPTION_BYTES - used, "[%" PRId64 ":%" PRId64 "]",
                     clause->dimensions[i].lower, clause->dimensions[i].length);
  snprintf(description + used, DESCRIPTION_BYTES - used, "'");
}
