#include "data/itinerary.h"

#include "data/bind.h"
#include "plan/summary.h"
#include "support/memory.h"

#include <string.h>

/* Only launches that follow no pattern come near this. */
enum { MOST_WORDS = 1 << 18 };
enum { MOST_INDEX_BYTES = 2 << 20 };

static struct itinerary itinerary;
static bool is_keeping, is_started;
static _Thread_local int64_t next_kernel = -1;

const struct itinerary *itinerary_start(void) {
  is_keeping = is_started = true;
  return &itinerary;
}

bool itinerary_is_started(void) { return is_started; }

void itinerary_next_kernel(int64_t number) { next_kernel = number; }

static void add(enum itinerary_event event, const int64_t *words, size_t count) {
  if (!is_keeping)
    return;
  fold_add(&itinerary.events, event, words, count);
  is_keeping = itinerary.events.count < MOST_WORDS;
}

void itinerary_create(int64_t block, struct deal deal) {
  /* More of it decides only windows, and would spoil the pattern. */
  int64_t misalignment = deal.misalignment % (int64_t)_Alignof(max_align_t);
  add(EVENT_CREATE, (int64_t[]){block, deal.size, misalignment, deal.hint, deal.unit, deal.period},
      CREATE_WORDS);
}

void itinerary_shape(int64_t block, const struct acc_clause *clause) {
  int64_t words[SHAPE_WORDS + DIMENSION_WORDS * ACC_MAX_DIMENSIONS] = {block,
                                                                       clause->element_bytes};
  size_t count = SHAPE_WORDS;
  for (int64_t i = 0; i < clause->dimension_count; i++) {
    words[count++] = clause->dimensions[i].length;
    words[count++] = clause->dimensions[i].stride;
    words[count++] = clause->dimensions[i].hint;
  }
  add(EVENT_SHAPE, words, count);
}

void itinerary_upload(int64_t block, const struct ranges *offsets) {
  for (size_t i = 0; is_keeping && i < offsets->count; i++)
    add(EVENT_UPLOAD, (int64_t[]){block, offsets->items[i].start, offsets->items[i].end},
        UPLOAD_WORDS);
}

static bool has_elements(const struct kept_indices *kept, const struct summary *summary) {
  return kept->serial == summary->serial ||
         (kept->bytes.start == summary->bytes.start && kept->bytes.end == summary->bytes.end &&
          kept->element_bytes == summary->element_bytes &&
          !memcmp(kept->elements, summary->elements, range_bytes(kept->bytes)));
}

static int64_t keep_indices(const struct summary *summary) {
  if (!summary->elements)
    return INDICES_NOT_KEPT;
  int64_t bytes = range_bytes(summary->bytes), all = bytes;
  for (int i = 0; i < itinerary.index_count; i++) {
    if (has_elements(&itinerary.indices[i], summary)) {
      itinerary.indices[i].serial = summary->serial;
      return i + 1;
    }
    all += range_bytes(itinerary.indices[i].bytes);
  }
  if (itinerary.index_count == MOST_INDICES || all > MOST_INDEX_BYTES)
    return INDICES_NOT_KEPT;
  itinerary.indices[itinerary.index_count] = (struct kept_indices){
      summary->bytes, summary->element_bytes, duplicate(summary->elements, bytes), summary->serial};
  return ++itinerary.index_count;
}

static void add_launch(const struct kernel_memo *memo, const struct acc_bounds *bounds,
                       const struct bound_arrays *bound) {
  int64_t words[2 * ACC_MAX_WORDS] = {next_kernel};
  size_t count = 1;
  for (int64_t i = 0; i < memo->kernel->loop_count; i++) {
    words[count++] = bounds[i].first;
    words[count++] = bounds[i].step;
    words[count++] = bounds[i].count;
  }
  /* The others stay 0, since a time step or the like would spoil the pattern. */
  for (int i = 0; i < memo->scalar_count; i++)
    words[count + memo->scalar_numbers[i]] = (int64_t)bound->scalars[memo->scalar_numbers[i]];
  count += memo->kernel->scalar_count;
  for (int64_t i = 0; i < memo->kernel->array_count; i++, count += BINDING_WORDS) {
    const struct binding *binding = &bound->bindings[i];
    words[count] = binding->slot < 0 ? -1 : bound->slots[binding->slot].block->number;
    if (binding->slot < 0)
      continue;
    words[count + 1] = binding->offset;
    words[count + 2] = binding->extent.start;
    words[count + 3] = binding->extent.end;
    words[count + 4] = binding->blind;
    words[count + 5] = binding->summary ? keep_indices(binding->summary) : 0;
  }
  add(EVENT_LAUNCH, words, count);
}

void itinerary_launch(const struct kernel_memo *memo, const struct acc_bounds *bounds,
                      const struct bound_arrays *bound) {
  itinerary.launches++;
  if (is_keeping && next_kernel >= 0) {
    itinerary.kept_launches++;
    add_launch(memo, bounds, bound);
  }
  next_kernel = -1;
}
