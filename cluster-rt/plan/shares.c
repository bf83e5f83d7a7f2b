#include "plan/shares.h"

#include "plan/directory.h"
#include "plan/footprint.h"
#include "support/integers.h"

#include <stdlib.h>
#include <string.h>

/* The footprint of one typical point: this iteration of the loop, and the middle of the others. */
static struct form *evaluate_at(const struct launch *launch, int loop, int64_t iteration) {
  struct acc_bounds point[ACC_MAX_LOOPS], narrowed[ACC_MAX_LOOPS];
  for (int i = 0; i < launch->kernel->loop_count; i++) {
    struct share one = {i == loop ? iteration : launch->bounds[i].count / 2, 1};
    share_bounds(launch, i, one, narrowed);
    point[i] = narrowed[i];
  }
  return footprint_evaluate(launch->kernel, point, launch->scalars);
}

/* A byte in the middle of what the access touches; -1 if that is unknown. */
static int64_t typical_byte(const struct launch *launch, const struct form *forms,
                            const struct acc_access *access) {
  const struct form *form = &forms[access->offset];
  struct binding binding = launch->bindings[access->array];
  if (form->state != FORM_KNOWN || binding.slot < 0 || binding.blind)
    return -1;
  int64_t byte = binding.offset + form->constant;
  for (int i = 0; i < form->term_count; i++)
    byte += form->terms[i].coefficient * (form->terms[i].extent / 2);
  return larger(0, smaller(byte, launch->layouts[binding.slot]->size - 1));
}

static const struct layout *layout_of(const struct launch *launch,
                                      const struct acc_access *access) {
  return launch->layouts[launch->bindings[access->array].slot];
}

/* The access by which the loop's iterations are placed. */
struct guide {
  const struct acc_access *access; /* null if none will do */
  bool descends;
};

/* How far an access is from the mean of those to its array: a stencil's centre is the one to
 * follow, or the arrays would end up a row apart. */
static double eccentricity(const struct launch *launch, const struct form *forms,
                           const struct acc_access *access) {
  const struct acc_kernel *kernel = launch->kernel;
  double sum = 0;
  for (const struct acc_access *other = kernel->accesses;
       other < kernel->accesses + kernel->access_count; other++)
    if (other->array == access->array && typical_byte(launch, forms, other) >= 0)
      sum += (double)(typical_byte(launch, forms, other) - typical_byte(launch, forms, access));
  return sum < 0 ? -sum : sum;
}

static bool guides_better(const struct launch *launch, const struct form *forms,
                          const struct acc_access *a, const struct acc_access *b) {
  if ((a->flags ^ b->flags) & ACC_WRITES)
    return a->flags & ACC_WRITES;
  if (a->array != b->array)
    return layout_of(launch, a)->size > layout_of(launch, b)->size;
  return eccentricity(launch, forms, a) < eccentricity(launch, forms, b);
}

static struct guide find_guide(const struct launch *launch, int loop, bool settled_only) {
  const struct acc_kernel *kernel = launch->kernel;
  int64_t count = launch->bounds[loop].count;
  struct form *first = evaluate_at(launch, loop, 0), *last = evaluate_at(launch, loop, count - 1);
  struct guide guide = {0};
  for (const struct acc_access *access = kernel->accesses;
       access < kernel->accesses + kernel->access_count; access++) {
    int64_t from = typical_byte(launch, first, access), to = typical_byte(launch, last, access);
    if (from < 0 || to < 0 || (from == to && count > 1))
      continue;
    if (settled_only && !layout_of(launch, access)->settled)
      continue;
    if (!guide.access || guides_better(launch, first, access, guide.access))
      guide = (struct guide){access, to < from};
  }
  free(first);
  free(last);
  return guide;
}

void shares_even(const struct launch *launch, int loop, int rank_count, const int64_t *weight_sums,
                 struct share *shares) {
  int64_t count = launch->bounds[loop].count;
  bool descends = find_guide(launch, loop, false).descends;
  for (int rank = 0; rank < rank_count; rank++) {
    int64_t first = weighted_start(count, weight_sums, rank_count, rank);
    int64_t end = weighted_start(count, weight_sums, rank_count, rank + 1);
    shares[rank] = (struct share){descends ? count - end : first, end - first};
  }
}

/* The bytes that the guide visits as the loop runs. */
struct trail {
  const struct launch *launch;
  int loop;
  const struct acc_access *guide;
  struct directory owners;
  bool is_straight; /* it goes from `start` by `step`, so no footprint need be evaluated */
  int64_t start, step;
};

static int64_t byte_at(const struct trail *trail, int64_t iteration) {
  if (trail->is_straight)
    return trail->start + iteration * trail->step;
  struct form *forms = evaluate_at(trail->launch, trail->loop, iteration);
  int64_t byte = typical_byte(trail->launch, forms, trail->guide);
  free(forms);
  return byte;
}

/* Samples are enough, since shares are only proposed here. */
static void straighten(struct trail *trail) {
  int64_t last = trail->launch->bounds[trail->loop].count - 1;
  trail->start = byte_at(trail, 0);
  trail->step = last ? (byte_at(trail, last) - trail->start) / last : 0;
  const int64_t samples[] = {smaller(1, last), last / 3, last / 2, last};
  for (size_t i = 0; i < sizeof samples / sizeof *samples; i++)
    if (byte_at(trail, samples[i]) != trail->start + samples[i] * trail->step)
      return;
  trail->is_straight = true;
}

static int owner_at(const struct trail *trail, int64_t iteration) {
  int64_t byte = byte_at(trail, iteration);
  size_t i = directory_seek(&trail->owners, byte);
  return byte >= 0 && i < trail->owners.count ? trail->owners.items[i].rank : -1;
}

/* Where the block of `owner` that starts at `first` ends, by bisection. */
static int64_t block_end(const struct trail *trail, int64_t first, int owner) {
  int64_t inside = first, outside = trail->launch->bounds[trail->loop].count;
  while (outside - inside > 1) {
    int64_t middle = inside + (outside - inside) / 2;
    if (owner_at(trail, middle) == owner)
      inside = middle;
    else
      outside = middle;
  }
  return outside;
}

static bool follow(const struct trail *trail, struct share *shares) {
  for (int64_t first = 0; first < trail->launch->bounds[trail->loop].count;) {
    int owner = owner_at(trail, first);
    if (owner < 0 || shares[owner].count)
      return false;
    shares[owner] = (struct share){first, block_end(trail, first, owner) - first};
    first += shares[owner].count;
  }
  return true;
}

const struct layout *shares_by_owner(const struct launch *launch, int loop, int rank_count,
                                     struct share *shares) {
  const struct acc_access *guide = find_guide(launch, loop, true).access;
  if (!guide)
    return NULL;
  memset(shares, 0, rank_count * sizeof *shares);
  struct trail trail = {.launch = launch,
                        .loop = loop,
                        .guide = guide,
                        .owners = directory_of_owners(layout_of(launch, guide))};
  straighten(&trail);
  bool is_in_blocks = follow(&trail, shares);
  free(trail.owners.items);
  return is_in_blocks ? layout_of(launch, guide) : NULL;
}

static int compare_shares(const void *left, const void *right, void *shares) {
  int64_t a = ((const struct share *)shares)[*(const int *)left].first;
  int64_t b = ((const struct share *)shares)[*(const int *)right].first;
  return (a > b) - (a < b);
}

int shares_in_sequence(const struct share *shares, int rank_count, int *sequence) {
  int count = 0;
  for (int rank = 0; rank < rank_count; rank++)
    if (shares[rank].count)
      sequence[count++] = rank;
  qsort_r(sequence, count, sizeof *sequence, compare_shares, (void *)shares);
  return count;
}
