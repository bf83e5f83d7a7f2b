#include "support/fold.h"

#include "support/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { LOOP = 0, HEADER = 2, LOOP_HEADER = 3, LONGEST_ROUND = 256, LEAST_ROUNDS = 3 };

/* These two wrap round, so any words can be folded. */
static int64_t advanced(int64_t first, int64_t step, int64_t rounds) {
  return (int64_t)((uint64_t)first + (uint64_t)step * (uint64_t)rounds);
}

static int64_t difference(int64_t a, int64_t b) { return advanced(a, b, -1); }

/* The start of the term that is `back` from the end. */
static size_t start_of(const struct fold *fold, size_t back) {
  return fold->starts[fold->term_count - back];
}

/* If the last `terms` terms are the next round of the loop before them, it takes them in. */
static bool extend_loop(struct fold *fold, size_t terms) {
  int64_t *loop = fold->words + start_of(fold, terms + 1);
  size_t start = start_of(fold, terms), length = fold->count - start;
  if (loop[0] != LOOP || (size_t)loop[1] != 1 + 2 * length)
    return false;
  const int64_t *first = loop + LOOP_HEADER, *steps = first + length;
  for (size_t i = 0; i < length; i++)
    if (fold->words[start + i] != advanced(first[i], steps[i], loop[2]))
      return false;
  loop[2]++;
  fold->count = start;
  fold->term_count -= terms;
  return true;
}

static bool has_three_rounds(const struct fold *fold, size_t terms) {
  size_t length = fold->count - start_of(fold, terms);
  if (start_of(fold, 2 * terms) + 2 * length != fold->count ||
      start_of(fold, 3 * terms) + 3 * length != fold->count)
    return false;
  const int64_t *a = fold->words + start_of(fold, 3 * terms), *b = a + length, *c = b + length;
  for (size_t i = 0; i < length; i++)
    if (difference(b[i], a[i]) != difference(c[i], b[i]))
      return false;
  return true;
}

static bool start_loop(struct fold *fold, size_t terms) {
  if (LEAST_ROUNDS * terms > fold->term_count || !has_three_rounds(fold, terms))
    return false;
  size_t start = start_of(fold, 3 * terms), length = (fold->count - start) / 3;
  fold->words = reserve(fold->words, &fold->capacity, fold->count + 1, sizeof *fold->words);
  int64_t *loop = fold->words + start;
  for (size_t i = 0; i < length; i++)
    loop[length + i] = difference(loop[length + i], loop[i]);
  memmove(loop + LOOP_HEADER, loop, 2 * length * sizeof *loop);
  loop[0] = LOOP;
  loop[1] = (int64_t)(1 + 2 * length);
  loop[2] = LEAST_ROUNDS;
  fold->count = start + LOOP_HEADER + 2 * length;
  fold->term_count -= 3 * terms - 1;
  return true;
}

static bool fold_once(struct fold *fold) {
  for (size_t terms = 1; terms < fold->term_count && terms <= LONGEST_ROUND; terms++)
    if (extend_loop(fold, terms) || start_loop(fold, terms))
      return true;
  return false;
}

void fold_add(struct fold *fold, int64_t kind, const int64_t *words, size_t count) {
  assert(kind != LOOP);
  fold->starts =
      reserve(fold->starts, &fold->term_capacity, fold->term_count + 1, sizeof *fold->starts);
  fold->starts[fold->term_count++] = fold->count;
  fold->words =
      reserve(fold->words, &fold->capacity, fold->count + HEADER + count, sizeof *fold->words);
  fold->words[fold->count++] = kind;
  fold->words[fold->count++] = (int64_t)count;
  memcpy(fold->words + fold->count, words, count * sizeof *words);
  fold->count += count;
  while (fold_once(fold))
    continue;
}

void fold_free(struct fold *fold) {
  free(fold->words);
  free(fold->starts);
  *fold = (struct fold){0};
}

static bool visit_loop(const int64_t *words, size_t count, fold_visitor *visit, void *context) {
  size_t length = count / 2;
  int64_t *round = allocate(length, sizeof *round);
  bool is_good = count % 2 && length;
  for (int64_t number = 0; is_good && number < words[0]; number++) {
    for (size_t i = 0; i < length; i++)
      round[i] = advanced(words[1 + i], words[1 + length + i], number);
    is_good = fold_visit(round, length, visit, context);
  }
  free(round);
  return is_good;
}

bool fold_visit(const int64_t *words, size_t count, fold_visitor *visit, void *context) {
  for (size_t at = 0; at < count;) {
    if (count - at < HEADER || (uint64_t)words[at + 1] > count - at - HEADER)
      return false;
    size_t length = (size_t)words[at + 1];
    if (!(words[at] == LOOP ? visit_loop(words + at + HEADER, length, visit, context)
                            : visit(context, words[at], words + at + HEADER, length)))
      return false;
    at += HEADER + length;
  }
  return true;
}
