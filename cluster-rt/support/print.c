#include "support/print.h"

#include "support/format.h"
#include "support/memory.h"

#include <stdlib.h>

struct record {
  const uint64_t *words;
  uint64_t position[ACC_MAX_LOOPS];
};

/* An index is sign-extended from a width that is not recorded, even if it is unsigned. The widest
 * reading that falls in the loop is the right one. */
static uint64_t iteration_of(struct acc_bounds bounds, uint64_t index) {
  uint64_t distance = bounds.step < 0 ? bounds.first - index : index - bounds.first;
  uint64_t step = bounds.step < 0 ? -(uint64_t)bounds.step : (uint64_t)bounds.step;
  for (int bits = 32; step && bits >= 8 && distance / step >= (uint64_t)bounds.count; bits /= 2)
    distance &= ((uint64_t)1 << bits) - 1;
  return step ? distance / step : 0;
}

/* One work-item runs all of an iteration, so its records are in the log in their own order. */
static int compare_records(const void *left, const void *right) {
  const struct record *a = left, *b = right;
  for (int loop = 0; loop < ACC_MAX_LOOPS; loop++)
    if (a->position[loop] != b->position[loop])
      return a->position[loop] < b->position[loop] ? -1 : 1;
  return (a->words > b->words) - (a->words < b->words);
}

void print_records(FILE *out, const struct acc_kernel *kernel, const struct acc_bounds *bounds,
                   const uint64_t *words, int64_t count) {
  struct record *records = NULL;
  size_t found = 0, capacity = 0;
  for (int64_t at = 0; at < count && words[at] < (uint64_t)kernel->format_count;) {
    const uint64_t *record = words + at;
    at += 1 + kernel->loop_count + kernel->formats[*record].argument_count;
    if (at > count)
      break;
    records = reserve(records, &capacity, found + 1, sizeof *records);
    for (int64_t loop = 0; loop < kernel->loop_count; loop++)
      records[found].position[loop] = iteration_of(bounds[loop], record[1 + loop]);
    records[found++].words = record;
  }
  if (found)
    qsort(records, found, sizeof *records, compare_records);
  for (size_t i = 0; i < found; i++)
    format_print(out, kernel, (int64_t)records[i].words[0],
                 records[i].words + 1 + kernel->loop_count);
  free(records);
}
