/* The planner against a model that follows every byte. Each write gives a byte a new version, and
 * each simulated rank keeps the version that it last wrote or was sent. The model obeys the plans
 * and runs every iteration, so it sees a stale read, a needless transfer, a race between ranks or
 * an access outside a window, whatever the planner believes. */
#include "interpret.h"
#include "plan/planner.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS = 12, COLUMNS = 32, ROW = COLUMNS * 8, SIZE = ROWS * ROW };
enum { MAX_RANKS = 64, ARRAYS = 3, KERNELS = 4, STEPS = 24, NOBODY = -1, SEVERAL = -2 };

enum fault { NO_FAULT, LOSE_A_TRANSFER, REPEAT_A_TRANSFER, SHRINK_A_WINDOW, SKIP_THE_EDGES };

struct array {
  struct layout *layout;
  int truth[SIZE]; /* 0 until it is written */
  int copies[MAX_RANKS][SIZE];
  /* During one launch. */
  int reader[SIZE], writer[SIZE];
  char arrival[MAX_RANKS][SIZE]; /* one more than the round in which it comes, or 0 */
  const struct merge *merges[SIZE];
  int slot;
};

struct model {
  uint64_t seed;
  enum fault fault;
  /* Every write is certain. After any other, a rank cannot know that its copy is still good. */
  bool strict;
  /* The loops are promised to be independent, so a read that races is the program's fault. */
  bool promised;
  int64_t weight_sums[MAX_RANKS + 1];
  struct planner planner;
  struct array arrays[ARRAYS];
  struct sketch sketches[KERNELS];
  struct kernel_memo memos[KERNELS];
  int version;
  const char *problem; /* the first */
  /* The launch under way. */
  const struct launch *launch;
  struct array *slots[ARRAYS];
  const struct plan *plan;
  int rank;
  bool in_interior;
};

static struct {
  int64_t split, unsplit, pitched, cached, transfers, forwarded, edges, reduced, scattered,
      flattened, partly_merged;
} seen;

static void expect(struct model *model, bool holds, const char *problem) {
  if (!holds && !model->problem)
    model->problem = problem;
}

static int64_t roll(struct model *model, int64_t low, int64_t high) {
  return pick(&model->seed, low, high);
}

#define FOR_EACH_BYTE(byte, set)                                                                   \
  for (size_t piece = 0; piece < (set)->count; piece++)                                            \
    for (int64_t(byte) = (set)->items[piece].start; (byte) < (set)->items[piece].end; (byte)++)

static struct ranges random_range(struct model *model) {
  int64_t start = roll(model, 0, 1) ? 0 : roll(model, 0, SIZE - 1);
  return ranges_of((struct range){start, roll(model, 0, 1) ? SIZE : roll(model, start, SIZE)});
}

static void write_from_host(struct model *model, struct array *array) {
  struct ranges written = random_range(model), targets[MAX_RANKS];
  array->layout = layout_scatter(&model->planner.layouts, array->layout, &written, targets);
  model->version++;
  FOR_EACH_BYTE(byte, &written) { array->truth[byte] = model->version; }
  for (int rank = 0; rank < model->planner.rank_count; rank++) {
    FOR_EACH_BYTE(byte, &targets[rank]) { array->copies[rank][byte] = model->version; }
    ranges_free(&targets[rank]);
  }
  ranges_free(&written);
}

static void read_to_host(struct model *model, const struct array *array) {
  struct ranges wanted = random_range(model), sources[MAX_RANKS];
  int host[SIZE] = {0};
  layout_sources(array->layout, &wanted, 0, sources);
  for (int rank = 0; rank < model->planner.rank_count; rank++) {
    FOR_EACH_BYTE(byte, &sources[rank]) {
      expect(model, !host[byte], "the host got a byte twice");
      host[byte] = array->copies[rank][byte];
    }
    ranges_free(&sources[rank]);
  }
  FOR_EACH_BYTE(byte, &wanted) {
    expect(model, host[byte] == array->truth[byte], "the host got a stale byte");
  }
  ranges_free(&wanted);
}

static void create(struct model *model, struct array *array) {
  struct deal deal = {.size = SIZE, .misalignment = 8 * roll(model, 0, 1), .unit = 8};
  deal.hint = roll(model, ACC_NO_HINT, ACC_BROADCAST);
  deal.period = deal.hint == ACC_PARTITION && roll(model, 0, 1) ? ROW : SIZE;
  array->layout = layout_intern(
      &model->planner.layouts,
      layout_draft_weighted(deal, model->planner.rank_count, model->planner.tuning.weight_sums));
  if (roll(model, 0, 3))
    write_from_host(model, array);
}

static int64_t random_subscript(struct model *model, struct sketch *s, int loop, bool certain) {
  int64_t near = index_plus(s, loop, roll(model, 0, 2) ? 0 : roll(model, -2, 2));
  switch (roll(model, certain ? 5 : 0, 16)) {
  case 0:
    return node(s, ACC_OP_UNKNOWN, 0, 0);
  case 1:
    return node(s, ACC_OP_BETWEEN, near, plus(s, near, 2));
  case 2:
    return node(s, ACC_OP_EITHER, near, plus(s, near, -1));
  case 3:
    return node(s, ACC_OP_REMAINDER, plus(s, near, 3), number(s, loop ? COLUMNS : ROWS));
  case 4:
    return node(s, ACC_OP_DIVIDE, near, number(s, 2));
  case 5:
    return times(s, near, 2);
  case 6:
    return node(s, ACC_OP_ADD, near, node(s, ACC_OP_COUNTER, number(s, roll(model, 0, 2)), 0));
  default:
    return near;
  }
}

static void sketch_random_kernel(struct model *model, struct sketch *s) {
  sketch_begin(s, 2, SKETCH_ARRAYS);
  s->loops[0].flags = s->loops[1].flags = model->promised ? 0 : ACC_AUTO;
  s->arrays[0].flags = roll(model, 0, 4) ? 0 : ACC_FLAT_ONLY;
  s->arrays[0].flags |= model->promised && !roll(model, 0, 3) ? ACC_COMMUTATIVE : 0;
  s->arrays[0].type = ACC_INT64;
  for (int64_t access = roll(model, 0, 3); access >= 0; access--) {
    bool writes = !access && roll(model, 0, 5), certain = writes && model->strict;
    int outer = !roll(model, 0, 7);
    int64_t row = random_subscript(model, s, outer, certain);
    int64_t column = random_subscript(model, s, !outer, certain);
    int64_t flags = (writes ? ACC_WRITES : ACC_READS) | (roll(model, 0, 3) ? 0 : ACC_READS);
    flags |= certain || roll(model, 0, 2) ? ACC_ALWAYS : 0;
    int array = writes ? 0 : (int)roll(model, 0, 6) % 4 % 3;
    /* A commutative array is only ever updated. */
    touch(s, writes ? 0 : array + (!array && (s->arrays[0].flags & ACC_COMMUTATIVE)),
          cell(s, row, COLUMNS, column), flags);
  }
}

static void make_transfer(struct model *model, const struct transfer *transfer) {
  struct array *array = model->slots[transfer->slot];
  FOR_EACH_BYTE(byte, &transfer->bytes) {
    int sent = array->copies[transfer->from][byte];
    expect(model, sent == array->truth[byte], "a stale byte was sent");
    expect(model, !model->strict || sent, "a byte that nobody wrote was sent");
    expect(model, !model->strict || array->copies[transfer->to][byte] != sent,
           "a rank fetched a byte that it had");
    expect(model, array->arrival[transfer->from][byte] <= transfer->round,
           "a byte was passed on before it came");
    seen.forwarded += array->arrival[transfer->from][byte] > 0;
    array->copies[transfer->to][byte] = sent;
    array->arrival[transfer->to][byte] = (char)(transfer->round + 1);
  }
  seen.transfers++;
}

static void check_place(struct model *model, const struct array *array, int64_t byte) {
  struct window window = array->layout->parts[model->rank].window;
  window.width -= model->fault == SHRINK_A_WINDOW;
  int64_t offset = window_stretch(window, (struct range){byte, byte + 1}).buffer_offset;
  expect(model, 0 <= offset && offset < window_bytes(window), "an access is outside the window");
  expect(model, !model->in_interior || !array->arrival[model->rank][byte],
         "the interior touches a byte that is on its way");
  int64_t row = plan_window_rows(model->plan, model->rank)[array->slot];
  if (row >= 0 && (model->in_interior || !model->plan->interiors[model->rank].count)) {
    expect(model, (byte - window.start) / window.pitch == row, "a piece leaves its window's row");
    seen.flattened++;
  }
}

static bool takes_part(const struct merge *merge, int rank) {
  for (int place = 0; place < merge->contest.rank_count; place++)
    if (merge->contest.ranks[place] == rank)
      return true;
  return false;
}

static void touch_byte(struct model *model, struct array *array, int64_t byte, int64_t flags) {
  int rank = model->rank;
  check_place(model, array, byte);
  const struct merge *merge = array->merges[byte];
  bool writes_alone = array->writer[byte] == NOBODY || array->writer[byte] == rank;
  bool reads_alone = array->reader[byte] == NOBODY || array->reader[byte] == rank;
  if ((flags & ACC_READS) && !merge) {
    expect(model, writes_alone || model->promised, "two ranks race");
    expect(model, !writes_alone || array->copies[rank][byte] == array->truth[byte],
           "a read saw a stale byte");
    array->reader[byte] = reads_alone ? rank : SEVERAL;
  }
  if (flags & ACC_WRITES) {
    expect(model, merge ? takes_part(merge, rank) : writes_alone, "two ranks race");
    expect(model, reads_alone || model->promised, "two ranks race");
    array->writer[byte] = rank;
    array->truth[byte] = array->copies[rank][byte] = model->version;
  }
}

/* An access outside the array is one that a guard would have prevented. */
static void execute(const struct value *values, void *context) {
  struct model *model = context;
  const struct acc_kernel *kernel = model->launch->kernel;
  for (int64_t i = 0; i < kernel->access_count; i++) {
    struct acc_access access = kernel->accesses[i];
    if (!values[access.offset].exists || (!(access.flags & ACC_ALWAYS) && roll(model, 0, 1)))
      continue;
    struct binding binding = model->launch->bindings[access.array];
    int64_t start = binding.offset + values[access.offset].number;
    for (int64_t byte = start; byte < start + access.bytes; byte++)
      if (0 <= byte && byte < SIZE)
        touch_byte(model, model->slots[binding.slot], byte, access.flags);
  }
}

static void run_iteration(struct model *model, struct acc_bounds own[2], int64_t i, int64_t j) {
  struct share share = model->plan->shares[model->rank];
  struct share interior = model->plan->interiors[model->rank];
  int64_t iteration = share.first + (model->plan->loop ? j : i);
  model->in_interior =
      (interior.first <= iteration && iteration < interior.first + interior.count) ||
      model->fault == SKIP_THE_EDGES;
  interpret(model->launch->kernel,
            (int64_t[]){own[0].first + i * own[0].step, own[1].first + j * own[1].step},
            &model->seed, execute, model);
}

static void run_shares(struct model *model, const struct plan *plan) {
  int runs[COLUMNS] = {0};
  for (model->rank = 0; model->rank < model->planner.rank_count; model->rank++) {
    struct share share = plan->shares[model->rank];
    struct acc_bounds own[ACC_MAX_LOOPS];
    share_bounds(model->launch, plan->loop, share, own);
    for (int64_t i = 0; i < share.count; i++)
      runs[share.first + i]++;
    for (int64_t i = 0; i < own[0].count; i++)
      for (int64_t j = 0; j < own[1].count; j++)
        run_iteration(model, own, i, j);
    seen.edges +=
        0 < plan->interiors[model->rank].count && plan->interiors[model->rank].count < share.count;
  }
  for (int64_t i = 0; i < COLUMNS; i++)
    expect(model, runs[i] == (i < model->launch->bounds[plan->loop].count),
           "an iteration did not run exactly once");
}

static void check_windows(struct model *model, const struct layout *layout) {
  for (int rank = 0; rank < layout->rank_count; rank++) {
    struct window window = layout->parts[rank].window;
    int64_t gap = window.pitch ? window.pitch - window.width : 0;
    expect(model,
           !window.rows || ((window.start + layout->misalignment) % WINDOW_ALIGNMENT == 0 &&
                            gap % WINDOW_ALIGNMENT == 0),
           "a window is misaligned");
    seen.pitched += window.pitch != 0;
  }
}

/* The first copy must start with the array's values. So must the others, to see what changes. */
static void begin_merge(struct model *model, const struct merge *merge) {
  struct array *array = model->slots[merge->slot];
  bool reduces = merge->blend.kind == BLEND_REDUCE;
  const struct contest *contest = &merge->contest;
  FOR_EACH_BYTE(byte, &contest->bytes) {
    expect(model, !array->merges[byte], "a byte is merged twice");
    array->merges[byte] = merge;
  }
  const struct share *shares = model->plan->shares;
  for (int place = 0; place < contest->rank_count; place++) {
    int rank = contest->ranks[place];
    expect(model, !place || shares[contest->ranks[place - 1]].first < shares[rank].first,
           "copies are merged out of order");
    expect(model, window_covers(array->layout->parts[rank].window, &merge->contest.bytes),
           "a copy is outside the window");
    FOR_EACH_BYTE(byte, &merge->contest.bytes) {
      if (place && reduces)
        array->copies[rank][byte] = -1;
      else
        expect(model, array->copies[rank][byte] == array->truth[byte], "a copy began stale");
    }
  }
  FOR_EACH_BYTE(byte, &merge->undefined) { expect(model, !array->truth[byte], "a byte was wiped"); }
  seen.partly_merged += contest->rank_count < model->planner.rank_count;
  ++*(reduces ? &seen.reduced : &seen.scattered);
}

static void end_merge(struct model *model, const struct merge *merge) {
  struct array *array = model->slots[merge->slot];
  FOR_EACH_BYTE(byte, &merge->contest.bytes) {
    array->copies[merge->contest.ranks[0]][byte] = array->truth[byte];
  }
}

static void obey(struct model *model, const struct plan *plan) {
  model->plan = plan;
  for (int slot = 0; slot < plan->slot_count; slot++) {
    struct array *array = model->slots[slot];
    layout_release(&model->planner.layouts, array->layout);
    array->layout = layout_retain(plan->after[slot]);
    check_windows(model, array->layout);
    memset((void *)array->merges, 0, sizeof array->merges);
    array->slot = slot;
    memset(array->arrival, 0, model->planner.rank_count * sizeof *array->arrival);
    for (int byte = 0; byte < SIZE; byte++)
      array->reader[byte] = array->writer[byte] = NOBODY;
  }
  for (size_t i = model->fault == LOSE_A_TRANSFER; i < plan->transfer_count; i++)
    make_transfer(model, &plan->transfers[i]);
  if (model->fault == REPEAT_A_TRANSFER && plan->transfer_count)
    make_transfer(model, &plan->transfers[0]);
  model->version++;
  for (size_t i = 0; i < plan->merges.count; i++)
    begin_merge(model, &plan->merges.items[i]);
  run_shares(model, plan);
  for (size_t i = 0; i < plan->merges.count; i++)
    end_merge(model, &plan->merges.items[i]);
  ++*(plan->verdict.obstacle ? &seen.unsplit : &seen.split);
}

static struct acc_bounds random_bounds(struct model *model, int64_t length) {
  int64_t first = roll(model, 0, 2) ? 0 : roll(model, 0, length - 1);
  int64_t count = roll(model, 0, 2) ? length - first : roll(model, 1, length - first);
  return roll(model, 0, 5) ? (struct acc_bounds){first, 1, count}
                           : (struct acc_bounds){first + count - 1, -1, count};
}

/* The same launch a few times over, so that cached plans are judged too. */
static void launch_random_kernel(struct model *model) {
  int64_t kernel = roll(model, 0, KERNELS - 1), first = roll(model, 0, ARRAYS - 1);
  struct acc_bounds bounds[2];
  bounds[0] = random_bounds(model, ROWS);
  bounds[1] = random_bounds(model, COLUMNS);
  struct binding bindings[] = {{.slot = 0}, {.slot = 1}, {.slot = 2}};
  if (!roll(model, 0, 5))
    bindings[2] = (struct binding){.offset = ROW * roll(model, -2, 6)};
  struct layout *layouts[ARRAYS];
  struct launch launch = {&model->sketches[kernel].kernel, bounds,  NULL, bindings,
                          bindings[2].slot ? 3 : 2,        layouts, 0};
  model->launch = &launch;
  for (int64_t repeats = roll(model, 1, 3); repeats > 0; repeats--) {
    for (int slot = 0; slot < ARRAYS; slot++) {
      model->slots[slot] = &model->arrays[(first + slot) % ARRAYS];
      layouts[slot] = model->slots[slot]->layout;
    }
    struct planned planned = planner_plan(&model->planner, &model->memos[kernel], &launch);
    seen.cached += !planned.is_new;
    obey(model, planned.plan);
  }
  model->launch = NULL;
}

static void end_model(struct model *model) {
  planner_forget(&model->planner);
  for (int i = 0; i < ARRAYS; i++)
    layout_release(&model->planner.layouts, model->arrays[i].layout);
  for (int i = 0; i < KERNELS; i++)
    kernel_memo_free(&model->memos[i]);
  for (int i = 0; i < LAYOUT_BUCKETS; i++)
    expect(model, !model->planner.layouts.buckets[i], "a layout leaked");
}

/* Returns the first thing that went wrong, or null. */
static const char *simulate(uint64_t seed, int rank_count, enum fault fault) {
  struct model *model = test_calloc(1, sizeof *model);
  model->seed = seed * 1000003 + rank_count;
  model->fault = fault;
  model->strict = seed % 2;
  model->planner.rank_count = rank_count;
  model->planner.mode = seed % 8 == 7 ? SPLIT_AUTO : SPLIT_ALWAYS;
  model->planner.tuning.split_work = 1 << 17;
  model->planner.tuning.exchange = seed % 7 < 3 ? EXCHANGE_STEPS : EXCHANGE_AUTO;
  model->planner.tuning.is_crowded = seed % 5 == 3;
  model->promised = seed % 4 == 2;
  for (int rank = 0; rank < rank_count; rank++)
    model->weight_sums[rank + 1] = model->weight_sums[rank] + roll(model, 1, 5);
  model->planner.tuning.weight_sums = seed % 3 == 1 ? model->weight_sums : NULL;
  for (int i = 0; i < ARRAYS; i++)
    create(model, &model->arrays[i]);
  for (int i = 0; i < KERNELS; i++) {
    sketch_random_kernel(model, &model->sketches[i]);
    model->memos[i] = kernel_memo_new(&model->sketches[i].kernel);
  }
  for (int step = 0; step < STEPS; step++) {
    launch_random_kernel(model);
    if (!roll(model, 0, 4))
      write_from_host(model, &model->arrays[roll(model, 0, ARRAYS - 1)]);
    read_to_host(model, &model->arrays[roll(model, 0, ARRAYS - 1)]);
  }
  end_model(model);
  const char *problem = model->problem;
  test_free(model);
  return problem;
}

TEST(plans_agree_with_the_model_on_1_to_64_ranks) {
  for (int rank_count = 1; rank_count <= MAX_RANKS; rank_count++)
    for (int seed = 0; seed < (rank_count <= 6 ? 40 : 4); seed++) {
      const char *problem = simulate(seed, rank_count, NO_FAULT);
      if (problem)
        fail_msg("seed %d on %d ranks: %s", seed, rank_count, problem);
    }
  /* The sequences are worth little unless they reach each kind of plan. */
  assert_true(seen.split > 1000 && seen.unsplit > 1000 && seen.cached > 1000);
  assert_true(seen.pitched > 100 && seen.transfers > 1000);
  assert_true(seen.forwarded > 100 && seen.edges > 100 && seen.flattened > 100);
  assert_true(seen.reduced > 20 && seen.scattered > 20 && seen.partly_merged > 20);
}

static void assert_caught(enum fault fault, const char *expected) {
  for (int seed = 0; seed < 20; seed++) {
    const char *problem = simulate(seed, 4, fault);
    if (problem && strcmp(problem, expected) == 0)
      return;
  }
  fail_msg("the model never found that %s", expected);
}

TEST(the_model_notices_a_lost_transfer) {
  assert_caught(LOSE_A_TRANSFER, "a read saw a stale byte");
}

TEST(the_model_notices_a_needless_transfer) {
  assert_caught(REPEAT_A_TRANSFER, "a rank fetched a byte that it had");
}

TEST(the_model_notices_a_window_that_is_one_byte_short) {
  assert_caught(SHRINK_A_WINDOW, "an access is outside the window");
}

TEST(the_model_notices_an_edge_that_runs_too_soon) {
  assert_caught(SKIP_THE_EDGES, "the interior touches a byte that is on its way");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(plans_agree_with_the_model_on_1_to_64_ranks),
      cmocka_unit_test(the_model_notices_a_lost_transfer),
      cmocka_unit_test(the_model_notices_a_needless_transfer),
      cmocka_unit_test(the_model_notices_a_window_that_is_one_byte_short),
      cmocka_unit_test(the_model_notices_an_edge_that_runs_too_soon),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
