#include "cohorts.h"

#include "support/memory.h"

#include <stdlib.h>

static struct cohort **cohorts_with_signature(const struct cohorts *all,
                                              struct signature *signature) {
  if (signature->tick != all->tick)
    signature->cohorts = NULL;
  signature->tick = all->tick;
  return &signature->cohorts;
}

static struct cohort *find(const struct cohorts *all, const struct story *story) {
  struct cohort *cohort = *cohorts_with_signature(all, story->signature);
  while (cohort &&
         !(cohort->story.array == story->array && cohort->story.writer == story->writer &&
           cohort->story.origin == story->origin && cohort->story.holders == story->holders &&
           cohort->story.effects == story->effects))
    cohort = cohort->alike;
  return cohort;
}

static void enlist(struct cohorts *all, struct cohort *cohort) {
  struct cohort **first = cohorts_with_signature(all, cohort->story.signature);
  cohort->alike = *first;
  *first = cohort;
  all->live[all->live_count++] = cohort;
}

struct cohort *cohort_with(struct cohorts *all, struct story story) {
  struct cohort *cohort = find(all, &story);
  if (cohort)
    return cohort;
  cohort = duplicate(&(struct cohort){.story = story, .older = all->newest}, sizeof *cohort);
  all->live = reserve(all->live, &all->live_capacity, all->live_count + 1, sizeof *all->live);
  enlist(all, cohort);
  return all->newest = cohort;
}

struct cohort *cohort_of(struct cohorts *all, int32_t tag) {
  struct mark *mark = cohorts_mark(all, tag);
  for (struct cohort *cohort = mark->cohort; cohort->merged; cohort = mark->cohort) {
    if (cohort->merged->merged)
      cohort->merged = cohort->merged->merged;
    mark->cohort = cohort->merged;
  }
  return mark->cohort;
}

static bool is_same_handling(struct handling a, struct handling b) {
  return a.rival == b.rival && a.is_touched == b.is_touched && a.is_written == b.is_written &&
         a.rival_writes == b.rival_writes && a.is_changed == b.is_changed;
}

int32_t cohort_tag(struct cohorts *all, struct cohort *cohort, struct handling handling) {
  int32_t number = cohort->latest_mark;
  while (number >= all->first_mark && !is_same_handling(all->marks[number].handling, handling))
    number = all->marks[number].earlier;
  if (number < all->first_mark) {
    number = ++all->mark_count;
    all->marks = reserve(all->marks, &all->mark_capacity, number + 1, sizeof *all->marks);
    all->marks[number] = (struct mark){cohort, NULL, handling, cohort->latest_mark};
    cohort->latest_mark = number;
  }
  return handling.is_touched && !handling.is_written ? number : -number;
}

struct handling cohorts_handling(const struct cohorts *all, int32_t tag) {
  return abs(tag) < all->first_mark ? (struct handling){0} : cohorts_mark(all, tag)->handling;
}

void cohorts_begin_epoch(struct cohorts *all) { all->first_mark = all->mark_count + 1; }

static void advance(struct cohorts *all, struct cohort *cohort, int32_t point) {
  struct story *story = &cohort->story;
  story->signature =
      signature_after(&all->signatures, story->signature, point * EFFECTS + story->effects);
  story->effects = 0;
  cohort->merged = find(all, story);
  if (cohort->merged) {
    cohort->merged->bytes += cohort->bytes;
    cohort->bytes = 0;
  } else {
    enlist(all, cohort);
  }
}

void cohorts_pass(struct cohorts *all, int32_t point) {
  size_t count = all->live_count;
  all->live_count = 0;
  all->tick++;
  for (size_t i = 0; i < count; i++)
    if (all->live[i]->bytes)
      advance(all, all->live[i], point);
}

static void free_dropped(struct cohorts *all) {
  for (struct cohort **link = &all->newest, *cohort; (cohort = *link);)
    if (cohort->bytes) {
      link = &cohort->older;
    } else {
      *link = cohort->older;
      free(cohort);
    }
}

int32_t *cohorts_renumber(struct cohorts *all) {
  int32_t *tags = allocate(all->mark_count + 1, sizeof *tags);
  for (size_t i = 0; i < all->live_count; i++)
    all->live[i]->latest_mark = (int32_t)i + 1;
  for (int32_t number = 1; number <= all->mark_count; number++)
    tags[number] = -cohort_of(all, number)->latest_mark;
  free_dropped(all);
  all->mark_count = (int32_t)all->live_count;
  for (size_t i = 0; i < all->live_count; i++)
    all->marks[i + 1] = (struct mark){.cohort = all->live[i]};
  cohorts_begin_epoch(all);
  return tags;
}
