#include "byteset.h"

#include "support/integers.h"
#include "support/memory.h"

#include <assert.h>
#include <stdlib.h>

enum { WORD_BITS = 64, PAGE_WORDS = 64, PAGE_BITS = PAGE_WORDS * WORD_BITS };

/* Only its address is used. */
static uint64_t full_page[1];

static void free_page(uint64_t *page) {
  if (page != full_page)
    free(page);
}

static void set_bits(uint64_t *page, uint64_t first, uint64_t last) {
  uint64_t mask = UINT64_MAX << first % WORD_BITS;
  for (uint64_t word = first / WORD_BITS; word < last / WORD_BITS; word++, mask = UINT64_MAX)
    page[word] |= mask;
  page[last / WORD_BITS] |= mask & UINT64_MAX >> (WORD_BITS - 1 - last % WORD_BITS);
}

static void add_to_page(uint64_t **page, uint64_t first, uint64_t last) {
  if (last - first == PAGE_BITS - 1) {
    uint64_t *old = *page;
    *page = full_page;
    free_page(old);
  } else if (*page != full_page) {
    if (!*page)
      *page = allocate(PAGE_WORDS, sizeof **page);
    set_bits(*page, first, last);
  }
}

static void narrow(struct byteset *set, int shift) {
  struct byteset old = *set, narrower = {.narrowings = WIDEST_SHIFT - shift};
  FOR_EACH_RUN (run, &old) {
    byteset_add(&narrower, run);
  }
  *set = narrower;
  byteset_free(&old);
}

void byteset_add(struct byteset *set, struct range range) {
  if (range_is_empty(range))
    return;
  assert(range.start >= 0);
  int alignment = __builtin_ctzll(range.start | range.end);
  if (alignment < byteset_shift(set))
    narrow(set, alignment);
  uint64_t first = range.start >> byteset_shift(set), last = (range.end - 1) >> byteset_shift(set);
  if (last / PAGE_BITS >= set->capacity)
    set->pages = reserve(set->pages, &set->capacity, last / PAGE_BITS + 1, sizeof *set->pages);
  for (; first / PAGE_BITS < last / PAGE_BITS; first += PAGE_BITS - first % PAGE_BITS)
    add_to_page(&set->pages[first / PAGE_BITS], first % PAGE_BITS, PAGE_BITS - 1);
  add_to_page(&set->pages[first / PAGE_BITS], first % PAGE_BITS, last % PAGE_BITS);
}

/* The first bit from `bit` on that is as wanted, or the end of the last page. */
static int64_t seek(const struct byteset *set, int64_t bit, bool wanted) {
  while (bit < (int64_t)set->capacity * PAGE_BITS) {
    const uint64_t *page = set->pages[bit / PAGE_BITS];
    if (!page || page == full_page) {
      if ((page == full_page) == wanted)
        break;
      bit = round_up(bit + 1, PAGE_BITS);
      continue;
    }
    uint64_t word = page[bit % PAGE_BITS / WORD_BITS];
    word = (wanted ? word : ~word) >> bit % WORD_BITS;
    if (word)
      return bit + __builtin_ctzll(word);
    bit = round_up(bit + 1, WORD_BITS);
  }
  return bit;
}

struct range byteset_next(const struct byteset *set, int64_t from) {
  int shift = byteset_shift(set);
  int64_t first = seek(set, from >> shift, true);
  return (struct range){larger(from, first << shift), seek(set, first, false) << shift};
}

void byteset_free(struct byteset *set) {
  for (size_t i = 0; i < set->capacity; i++)
    free_page(set->pages[i]);
  free(set->pages);
  *set = (struct byteset){0};
}
