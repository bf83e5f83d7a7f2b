/* The ends of all writes cut the array into segments. Each rank in turn joins the party of every
 * segment that it writes. Parties form a tree, so equal ones are one node and none are compared. */
#include "plan/contest.h"

#include "plan/shares.h"
#include "support/memory.h"

#include <stdlib.h>

/* The ranks of `parent`, and then `rank`. Party 0 is nobody. */
struct party {
  size_t parent, newest_child;
  int rank, size;
  struct ranges bytes;
};

struct segment {
  int64_t start; /* it ends where the next starts */
  size_t party;
};

struct survey {
  struct segment *segments;
  size_t segment_count;
  struct party *parties;
  size_t party_count, party_capacity;
};

static int compare_segments(const void *left, const void *right) {
  const struct segment *a = left, *b = right;
  return (a->start > b->start) - (a->start < b->start);
}

static void cut_segments(struct survey *survey, const struct demand *demand, int slot) {
  size_t count = 0, capacity = 0;
  struct segment *cuts = NULL;
  for (int rank = 0; rank < demand->rank_count; rank++) {
    const struct ranges *writes = &demand_use(demand, slot, rank)->writes;
    cuts = reserve(cuts, &capacity, count + 2 * writes->count + 1, sizeof *cuts);
    for (size_t i = 0; i < writes->count; i++) {
      cuts[count++] = (struct segment){writes->items[i].start, 0};
      cuts[count++] = (struct segment){writes->items[i].end, 0};
    }
  }
  if (count)
    qsort(cuts, count, sizeof *cuts, compare_segments);
  for (size_t i = 0; i < count; i++)
    if (!i || cuts[i].start != cuts[i - 1].start)
      cuts[survey->segment_count++] = cuts[i];
  survey->segments = cuts;
}

static size_t add_party(struct survey *survey, struct party party) {
  survey->parties =
      reserve(survey->parties, &survey->party_capacity, survey->party_count + 1, sizeof party);
  survey->parties[survey->party_count] = party;
  return survey->party_count++;
}

static size_t joined(struct survey *survey, size_t party, int rank) {
  size_t child = survey->parties[party].newest_child;
  if (child && survey->parties[child].rank == rank)
    return child;
  child = add_party(
      survey,
      (struct party){.parent = party, .rank = rank, .size = survey->parties[party].size + 1});
  return survey->parties[party].newest_child = child;
}

static void join_all(struct survey *survey, int rank, const struct ranges *writes) {
  for (size_t i = 0; i < writes->count; i++) {
    struct segment *segment =
        bsearch(&(struct segment){writes->items[i].start, 0}, survey->segments,
                survey->segment_count, sizeof *segment, compare_segments);
    for (; segment->start < writes->items[i].end; segment++)
      segment->party = joined(survey, segment->party, rank);
  }
}

/* Takes the party's bytes over. */
static struct contest contest_of(const struct survey *survey, const struct party *party) {
  struct contest contest = {party->bytes, allocate(party->size, sizeof(int)), party->size};
  for (; party->size; party = &survey->parties[party->parent])
    contest.ranks[party->size - 1] = party->rank;
  return contest;
}

/* Those that end on an even rank come first. Neighbours then merge in two rounds, where each pair
 * would otherwise wait for the one before it. */
static struct contest *list_contests(const struct survey *survey, size_t *count) {
  struct contest *contests = allocate(survey->party_count, sizeof *contests);
  *count = 0;
  for (int parity = 0; parity < 2; parity++)
    for (size_t i = 0; i < survey->party_count; i++)
      if (survey->parties[i].bytes.count && survey->parties[i].rank % 2 == parity)
        contests[(*count)++] = contest_of(survey, &survey->parties[i]);
  return contests;
}

struct contest *contests_find(const struct demand *demand, int slot, const struct share *shares,
                              size_t *count) {
  struct survey survey = {0};
  cut_segments(&survey, demand, slot);
  add_party(&survey, (struct party){0});
  int *sequence = allocate(demand->rank_count, sizeof *sequence);
  int sequence_count = shares_in_sequence(shares, demand->rank_count, sequence);
  for (int place = 0; place < sequence_count; place++)
    join_all(&survey, sequence[place], &demand_use(demand, slot, sequence[place])->writes);
  for (size_t i = 0; i + 1 < survey.segment_count; i++) {
    const struct segment *segment = &survey.segments[i];
    struct party *party = &survey.parties[segment->party];
    if (party->size > 1)
      ranges_append(&party->bytes, (struct range){segment->start, segment[1].start});
  }
  struct contest *contests = list_contests(&survey, count);
  free(sequence);
  free(survey.segments);
  free(survey.parties);
  return contests;
}
