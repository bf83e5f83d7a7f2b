/* Steps, ranks and strides are small numbers, so sends are sorted by counting. */
#include "comm/methods.h"

#include "support/integers.h"
#include "support/memory.h"

#include <stdlib.h>

static int key_of(const struct send *send, enum sort_key key, int rank_count) {
  if (key == BY_STRIDE)
    return stride_between(send->from, send->to, rank_count);
  return key == BY_STEP ? send->step : send->from;
}

void sends_sort(struct send *sends, int count, enum sort_key key, int rank_count) {
  int greatest = 0;
  for (int i = 0; i < count; i++)
    greatest = (int)larger(greatest, key_of(&sends[i], key, rank_count));
  int *places = allocate(greatest + 2, sizeof *places);
  for (int i = 0; i < count; i++)
    places[key_of(&sends[i], key, rank_count) + 1]++;
  for (int value = 0; value < greatest; value++)
    places[value + 1] += places[value];
  struct send *unsorted = duplicate(sends, count * sizeof *sends);
  for (int i = 0; i < count; i++)
    sends[places[key_of(&unsorted[i], key, rank_count)]++] = unsorted[i];
  free(unsorted);
  free(places);
}
