/* Seeded random numbers (SplitMix64), the same on every machine. Pattern files keep seeds, so the
 * sequence must never change. */
#ifndef ACCCLUSTER_SUPPORT_RANDOM_H
#define ACCCLUSTER_SUPPORT_RANDOM_H

#include <stdint.h>

/* From 0 up to, and without, `end`. */
static inline int random_below(uint64_t *state, int end) {
  uint64_t word = *state += 0x9e3779b97f4a7c15u;
  word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9u;
  word = (word ^ (word >> 27)) * 0x94d049bb133111ebu;
  return (int)(((word ^ (word >> 31)) >> 32) * (uint64_t)end >> 32);
}

static inline void random_shuffle(uint64_t *state, int *items, int count) {
  for (int last = count - 1; last > 0; last--) {
    int other = random_below(state, last + 1), item = items[last];
    items[last] = items[other];
    items[other] = item;
  }
}

#endif
