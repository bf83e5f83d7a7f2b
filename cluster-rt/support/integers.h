/* Small integer helpers. */
#ifndef ACCCLUSTER_SUPPORT_INTEGERS_H
#define ACCCLUSTER_SUPPORT_INTEGERS_H

#include <stdint.h>

__extension__ typedef __int128 wide;

static inline wide wide_min(wide a, wide b) { return a < b ? a : b; }
static inline wide wide_max(wide a, wide b) { return a > b ? a : b; }
static inline int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t magnitude(int64_t a) { return a < 0 ? -a : a; }
static inline int64_t greatest_divisor(int64_t a, int64_t b) {
  return b ? greatest_divisor(b, a % b) : magnitude(a);
}

/* The divisor of these three is positive. */
static inline int64_t divide_down(int64_t a, int64_t b) { return a / b - (a % b < 0); }
static inline int64_t divide_up(int64_t a, int64_t b) { return a / b + (a % b > 0); }
static inline int64_t modulo(int64_t a, int64_t b) { return a % b + (a % b < 0 ? b : 0); }

static inline int64_t round_up(int64_t a, int64_t unit) { return divide_up(a, unit) * unit; }
static inline int64_t words_of(int64_t bytes) { return divide_up(bytes, sizeof(int64_t)); }

/* Where part `part` starts when `total` things are dealt into `parts`, the larger parts first. */
static inline int64_t even_start(int64_t total, int64_t parts, int64_t part) {
  return total / parts * part + smaller(total % parts, part);
}

/* Likewise by weight. sums[p] is the weight of the parts before p, up to sums[parts]; null means
 * that all weigh the same. */
static inline int64_t weighted_start(int64_t total, const int64_t *sums, int64_t parts,
                                     int64_t part) {
  if (!sums)
    return even_start(total, parts, part);
  return (int64_t)(((wide)total * sums[part] + sums[parts] / 2) / sums[parts]);
}

static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
  return hash ^ (hash >> 29);
}

#endif
