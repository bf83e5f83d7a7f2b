#include "plan/split.h"

#include "plan/footprint.h"
#include "plan/shares.h"
#include "support/integers.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

/* A split that moves less than this fraction of what it touches is as good as any other. */
enum { CHEAP_FRACTION = 16 };

struct search {
  const struct launch *launch;
  struct ordering ordering;
  int rank_count;
  const struct tuning *tuning;
  double work;       /* infinite if a split need not pay */
  bool may_merge;    /* no cheap split does without */
  bool could_merge;  /* a split was refused only because that was not yet so */
  bool worthwhile;   /* the work would pay for moving data */
  struct split best; /* has no shares until a safe split is found */
  int64_t best_cost;
  struct verdict verdict; /* of the first split that was refused, unless one was only too costly */
};

static void discard(struct split *split) {
  merges_free(&split->merges);
  free(split->shares);
  demand_free(&split->demand);
}

static struct split on_one_rank(const struct launch *launch, int rank_count,
                                struct verdict verdict) {
  struct share *shares = allocate(rank_count, sizeof *shares);
  shares[0].count = launch->bounds[0].count;
  return (struct split){
      .shares = shares, .demand = demand_of(launch, 0, shares, rank_count), .verdict = verdict};
}

static int array_in_slot(const struct launch *launch, int slot) {
  int array = 0;
  while (launch->bindings[array].slot != slot)
    array++;
  return array;
}

/* Independent iterations never read each other's writes, however the footprints overlap. Atomic
 * ones may, and a promise that is sure to be false is not believed. */
static bool reads_are_harmless(const struct search *search, const struct split *split, int slot) {
  if (!ordering_frees(search->ordering, split->loop) ||
      (slot_flags(search->launch, slot) & ACC_ATOMIC))
    return false;
  struct demand certain =
      demand_certain(search->launch, split->loop, split->shares, search->rank_count);
  bool harmless = !demand_conflict(&certain, slot);
  demand_free(&certain);
  return harmless;
}

/* Each byte goes out to a rank, off its device, and up a tree. Ranks do that side by side. */
static double merging_work(const struct search *search, const struct merges *merges) {
  double *bytes = allocate(search->rank_count, sizeof *bytes), most = 0;
  for (size_t i = 0; i < merges->count; i++) {
    const struct contest *contest = &merges->items[i].contest;
    double moved = (2 + ceil(log2(contest->rank_count))) * (double)ranges_bytes(&contest->bytes);
    for (int place = 0; place < contest->rank_count; place++) {
      bytes[contest->ranks[place]] += moved;
      most = fmax(most, bytes[contest->ranks[place]]);
    }
  }
  free(bytes);
  return most * search->tuning->work_per_byte;
}

/* Any time is well spent if the data would not fit otherwise. */
static bool merging_pays(const struct search *search, const struct merges *merges) {
  double saved = search->work * (1 - 1.0 / search->rank_count);
  return search->tuning->is_crowded || (search->worthwhile && merging_work(search, merges) < saved);
}

static int most_merged_array(const struct launch *launch, const struct merges *merges) {
  const struct merge *most = merges->items;
  for (size_t i = 1; i < merges->count; i++)
    if (merge_traffic(&merges->items[i]) > merge_traffic(most))
      most = &merges->items[i];
  return array_in_slot(launch, most->slot);
}

/* Adds the merges that the split needs, and names a conflict that none resolves. */
static struct verdict resolve_conflicts(const struct search *search, struct split *split) {
  const struct launch *launch = search->launch;
  for (int slot = 0; slot < launch->slot_count; slot++) {
    enum conflict conflict = demand_conflict(&split->demand, slot);
    if (conflict == READS_OTHERS_WRITES && reads_are_harmless(search, split, slot))
      continue;
    if (conflict == WRITES_OVERLAP && ordering_frees(search->ordering, split->loop) &&
        merges_add(&split->merges, launch, slot, split->shares, &split->demand))
      continue;
    if (conflict)
      return (struct verdict){conflict == WRITES_OVERLAP ? OBSTACLE_WRITES_OVERLAP
                                                         : OBSTACLE_READS_OTHERS_WRITES,
                              array_in_slot(launch, slot), 0};
  }
  return (struct verdict){.obstacle = OBSTACLE_NONE};
}

static struct verdict judge(struct search *search, struct split *split) {
  struct verdict verdict = resolve_conflicts(search, split);
  if (verdict.obstacle || !split->merges.count)
    return verdict;
  int array = most_merged_array(search->launch, &split->merges);
  if (!merging_pays(search, &split->merges))
    return (struct verdict){OBSTACLE_COSTLY_MERGE, array, 0};
  search->could_merge = true;
  return search->may_merge ? verdict : (struct verdict){OBSTACLE_WRITES_OVERLAP, array, 0};
}

/* The bytes that ranks would write where they have a copy, though they do not own them. */
static int64_t written_by_readers(const struct demand *demand, int slot,
                                  const struct layout *layout) {
  int64_t bytes = 0;
  for (int rank = 0; rank < layout->rank_count; rank++) {
    const struct ranges *writes = &demand_use(demand, slot, rank)->writes;
    if (!writes->count)
      continue;
    struct ranges copies = ranges_difference(&layout->parts[rank].held, &layout->parts[rank].owned);
    bytes += ranges_common_bytes(writes, &copies);
    ranges_free(&copies);
  }
  return bytes;
}

/* A rank that fetched the last values of some bytes is likely to want the next, so it writes them
 * as cheaply as their owner. That is how a loop comes round to the split of one that reads its
 * results, instead of the two taking the data from each other for ever. */
static int64_t cost_of(const struct launch *launch, const struct split *split) {
  int64_t cost = demand_cost(&split->demand, launch);
  for (int slot = 0; slot < launch->slot_count; slot++)
    if (launch->layouts[slot]->settled && launch->layouts[slot]->hint != ACC_PARTITION)
      cost -= written_by_readers(&split->demand, slot, launch->layouts[slot]);
  for (size_t i = 0; i < split->merges.count; i++)
    cost += merge_traffic(&split->merges.items[i]);
  return cost;
}

static int64_t largest_share(const struct share *shares, int rank_count) {
  int64_t largest = 0;
  for (int rank = 0; rank < rank_count; rank++)
    largest = larger(largest, shares[rank].count);
  return largest;
}

/* Takes the split over. Returns whether it is safe. */
static bool consider(struct search *search, struct split split) {
  struct verdict verdict = judge(search, &split);
  if (verdict.obstacle) {
    if (!search->verdict.obstacle || verdict.obstacle == OBSTACLE_COSTLY_MERGE)
      search->verdict = verdict;
    discard(&split);
    return false;
  }
  /* Outer loops come first and give contiguous windows, so a later one must win clearly. */
  int64_t cost = cost_of(search->launch, &split);
  if (search->best.shares && cost >= search->best_cost / 2) {
    discard(&split);
    return true;
  }
  discard(&search->best);
  search->best = split;
  search->best_cost = cost;
  return true;
}

static bool is_balanced(const struct search *search, const struct split *split) {
  const int64_t *sums = search->tuning->weight_sums;
  int64_t count = search->launch->bounds[split->loop].count;
  for (int rank = 0; rank < search->rank_count; rank++) {
    int64_t due =
        sums ? 1 + (int64_t)((wide)count * (sums[rank + 1] - sums[rank]) / sums[search->rank_count])
             : divide_up(count, search->rank_count);
    if (split->shares[rank].count > smaller(due + divide_up(due, 4), count - 1))
      return false;
  }
  return true;
}

static bool try_owners(struct search *search, int loop) {
  struct split split = {.loop = loop, .shares = allocate(search->rank_count, sizeof(struct share))};
  const struct layout *followed =
      shares_by_owner(search->launch, loop, search->rank_count, split.shares);
  if (followed) {
    split.demand = demand_of(search->launch, loop, split.shares, search->rank_count);
    if (!search->worthwhile || is_balanced(search, &split) ||
        demand_bytes(&split.demand) <= followed->size / SPLIT_SMALL_FRACTION)
      return consider(search, split);
  }
  discard(&split);
  return false;
}

static void try_loop(struct search *search, int loop) {
  if (try_owners(search, loop) || !search->worthwhile || search->launch->bounds[loop].count == 1)
    return;
  struct split split = {.loop = loop, .shares = allocate(search->rank_count, sizeof(struct share))};
  shares_even(search->launch, loop, search->rank_count, search->tuning->weight_sums, split.shares);
  split.demand = demand_of(search->launch, loop, split.shares, search->rank_count);
  consider(search, split);
}

static bool is_satisfied(const struct search *search) {
  return search->best.shares &&
         search->best_cost <= demand_bytes(&search->best.demand) / CHEAP_FRACTION;
}

static void try_loops(struct search *search) {
  const struct launch *launch = search->launch;
  for (int loop = 0; loop < launch->kernel->loop_count && !is_satisfied(search); loop++)
    if (launch->bounds[loop].count >= search->rank_count)
      try_loop(search, loop);
  /* A loop too short to give every rank a share is a last resort. */
  for (int loop = 0; loop < launch->kernel->loop_count && !search->best.shares; loop++)
    if (launch->bounds[loop].count < search->rank_count)
      try_loop(search, loop);
}

static bool has_one_iteration(const struct launch *launch) {
  for (int loop = 0; loop < launch->kernel->loop_count; loop++)
    if (launch->bounds[loop].count > 1)
      return false;
  return true;
}

/* The reason for one rank where no conflict is to blame. */
static struct verdict plain_verdict(const struct search *search) {
  if (has_one_iteration(search->launch))
    return (struct verdict){.obstacle = OBSTACLE_ONE_ITERATION};
  return (struct verdict){.obstacle = search->worthwhile ? OBSTACLE_DATA_ON_ONE_RANK
                                                         : OBSTACLE_TOO_LITTLE_WORK};
}

static bool prints(const struct acc_kernel *kernel) {
  for (int64_t i = 0; i < kernel->array_count; i++)
    if (kernel->arrays[i].flags & ACC_PRINT_LOG)
      return true;
  return false;
}

struct split split_choose(const struct launch *launch, struct ordering ordering, int rank_count,
                          enum split_mode mode, const struct tuning *tuning) {
  if (mode == SPLIT_NEVER)
    return on_one_rank(launch, rank_count, (struct verdict){.obstacle = OBSTACLE_FORBIDDEN});
  if (rank_count == 1)
    return on_one_rank(launch, rank_count, (struct verdict){.obstacle = OBSTACLE_ONE_RANK});
  if (prints(launch->kernel))
    return on_one_rank(launch, rank_count, (struct verdict){.obstacle = OBSTACLE_PRINTS});
  struct search search = {
      .launch = launch, .ordering = ordering, .rank_count = rank_count, .tuning = tuning};
  search.work = mode == SPLIT_ALWAYS
                    ? INFINITY
                    : footprint_work(launch->kernel, launch->bounds, launch->scalars);
  search.worthwhile = search.work >= tuning->split_work || tuning->is_crowded;
  try_loops(&search);
  search.may_merge = search.could_merge && !is_satisfied(&search);
  if (search.may_merge)
    try_loops(&search);
  struct verdict verdict = search.verdict.obstacle ? search.verdict : plain_verdict(&search);
  if (!search.best.shares)
    return on_one_rank(launch, rank_count, verdict);
  if (largest_share(search.best.shares, rank_count) == launch->bounds[search.best.loop].count)
    search.best.verdict = verdict;
  return search.best;
}

void verdict_describe(struct verdict verdict, const struct acc_kernel *kernel, char *text,
                      size_t capacity) {
  static const char *const plain[] = {
      [OBSTACLE_NONE] = "",
      [OBSTACLE_ONE_RANK] = "there is one rank",
      [OBSTACLE_FORBIDDEN] = "ACCCLUSTER_SPLIT is never",
      [OBSTACLE_ONE_ITERATION] = "it has one iteration",
      [OBSTACLE_TOO_LITTLE_WORK] = "it has too little work to pay for a split",
      [OBSTACLE_DATA_ON_ONE_RANK] = "it is small and its data is on one rank",
      [OBSTACLE_PRINTS] = "it prints"};
  if (verdict.obstacle == OBSTACLE_DEPENDENCE)
    snprintf(text, capacity,
             "the iterations of its loop over '%s' may depend on each other through '%s'",
             kernel->loops[verdict.loop].index_name, kernel->arrays[verdict.array].name);
  else if (verdict.obstacle == OBSTACLE_WRITES_OVERLAP)
    snprintf(text, capacity, "the ranks' writes to '%s' may overlap",
             kernel->arrays[verdict.array].name);
  else if (verdict.obstacle == OBSTACLE_READS_OTHERS_WRITES)
    snprintf(text, capacity, "one rank may read a part of '%s' that another writes",
             kernel->arrays[verdict.array].name);
  else if (verdict.obstacle == OBSTACLE_COSTLY_MERGE)
    snprintf(text, capacity, "it has too little work to pay for merging the ranks' copies of '%s'",
             kernel->arrays[verdict.array].name);
  else
    snprintf(text, capacity, "%s", plain[verdict.obstacle]);
}
