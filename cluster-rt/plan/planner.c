#include "plan/planner.h"

#include "support/integers.h"
#include "support/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* A loop whose launches never repeat would fill memory, so a full cache starts afresh. */
enum { MAX_CACHED_PIECES = 1 << 22 };

/* Bounds and scalars take a word each, and an array seven words where the kernel takes four. */
struct key {
  size_t count;
  uint64_t words[ACC_MAX_WORDS * 2];
};

struct cached_plan {
  struct cached_plan *next;
  struct plan *plan;
  int number;
  size_t key_count;
  uint64_t key[];
};

static void put(struct key *key, uint64_t word) {
  assert(key->count < sizeof key->words / sizeof *key->words);
  key->words[key->count++] = word;
}

static void put_question(struct key *key, const struct kernel_memo *memo,
                         const struct acc_bounds *bounds, const uint64_t *scalars) {
  for (int64_t i = 0; i < memo->kernel->loop_count; i++) {
    put(key, bounds[i].first);
    put(key, bounds[i].step);
    put(key, bounds[i].count);
  }
  for (int i = 0; i < memo->scalar_count; i++)
    put(key, scalars[memo->scalar_numbers[i]]);
}

struct kernel_memo kernel_memo_new(const struct acc_kernel *kernel) {
  int numbers[ACC_MAX_WORDS];
  int count = footprint_scalars(kernel, numbers);
  int index_count = 0;
  struct index_use *index_uses = indices_find(kernel, &index_count);
  return (struct kernel_memo){kernel,
                              count,
                              duplicate(numbers, count * sizeof *numbers),
                              NULL,
                              allocate(kernel->array_count, sizeof(struct reach)),
                              allocate(kernel->access_count, sizeof(struct sweep)),
                              allocate(kernel->load_count, sizeof(struct range)),
                              index_uses,
                              index_count};
}

void kernel_memo_free(struct kernel_memo *memo) {
  free(memo->scalar_numbers);
  free(memo->last_question);
  free(memo->reaches);
  free(memo->sweeps);
  free(memo->loaded);
  indices_free(memo->index_uses, memo->index_count);
}

static void locate_loads(struct kernel_memo *memo, const struct acc_bounds *bounds,
                         const uint64_t *scalars) {
  struct form *forms = footprint_evaluate(memo->kernel, bounds, scalars);
  for (int64_t i = 0; i < memo->kernel->load_count; i++) {
    const struct acc_load *load = &memo->kernel->loads[i];
    const struct form *offset = &forms[load->node];
    bool is_known = offset->state == FORM_KNOWN && offset->low == offset->high;
    memo->loaded[i] = (struct range){offset->low, offset->low + (is_known ? load->bytes : 0)};
  }
  free(forms);
}

const struct reach *kernel_memo_reach(struct kernel_memo *memo, const struct acc_bounds *bounds,
                                      const uint64_t *scalars) {
  struct key key;
  key.count = 0;
  put_question(&key, memo, bounds, scalars);
  size_t bytes = key.count * sizeof *key.words;
  if (!memo->last_question || memcmp(memo->last_question, key.words, bytes) != 0) {
    free(memo->last_question);
    memo->last_question = duplicate(key.words, bytes);
    footprint_reach(memo->kernel, bounds, scalars, memo->reaches, memo->sweeps);
    if (memo->kernel->load_count)
      locate_loads(memo, bounds, scalars);
  }
  return memo->reaches;
}

/* A cached plan retains its layouts, so their addresses cannot come to mean others. */
static void make_key(struct key *key, const struct kernel_memo *memo, const struct launch *launch) {
  key->count = 0;
  put(key, (uintptr_t)memo);
  put_question(key, memo, launch->bounds, launch->scalars);
  for (int64_t i = 0; i < launch->kernel->array_count; i++) {
    put(key, launch->bindings[i].slot);
    put(key, launch->bindings[i].offset);
    put(key, launch->bindings[i].extent.start);
    put(key, launch->bindings[i].extent.end);
    put(key, launch->bindings[i].blind);
  }
  for (int i = 0; i < memo->index_count; i++) {
    const struct summary *summary = launch->bindings[memo->index_uses[i].array].summary;
    put(key, summary ? summary->serial : 0);
  }
  for (int slot = 0; slot < launch->slot_count; slot++)
    put(key, (uintptr_t)launch->layouts[slot]);
}

static struct cached_plan **bucket_of(struct planner *planner, const struct key *key) {
  uint64_t hash = 0;
  for (size_t i = 0; i < key->count; i++)
    hash = hash_word(hash, key->words[i]);
  return &planner->buckets[hash % PLANNER_BUCKETS];
}

void planner_forget(struct planner *planner) {
  for (int i = 0; i < PLANNER_BUCKETS; i++)
    while (planner->buckets[i]) {
      struct cached_plan *entry = planner->buckets[i];
      planner->buckets[i] = entry->next;
      plan_free(&planner->layouts, entry->plan);
      free(entry);
    }
  planner->plan_count = 0;
  planner->pieces = 0;
}

struct planned planner_plan(struct planner *planner, const struct kernel_memo *memo,
                            const struct launch *launch) {
  struct key key;
  make_key(&key, memo, launch);
  put(&key, planner->tuning.is_crowded);
  size_t key_bytes = key.count * sizeof *key.words;
  struct cached_plan **bucket = bucket_of(planner, &key), *entry = *bucket;
  for (; entry; entry = entry->next)
    if (entry->key_count == key.count && memcmp(entry->key, key.words, key_bytes) == 0)
      return (struct planned){entry->plan, entry->number, false};

  if (planner->plan_count == PLANNER_MAX_PLANS || planner->pieces > MAX_CACHED_PIECES)
    planner_forget(planner);
  entry = allocate_raw(sizeof *entry + key_bytes);
  entry->next = *bucket;
  entry->plan =
      plan_make(&planner->layouts, launch, planner->rank_count, planner->mode, &planner->tuning);
  entry->number = planner->plan_count++;
  entry->key_count = key.count;
  memcpy(entry->key, key.words, key_bytes);
  planner->pieces += plan_pieces(entry->plan);
  *bucket = entry;
  return (struct planned){entry->plan, entry->number, true};
}
