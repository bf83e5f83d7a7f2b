/* Times the planner on a five-point stencil whose arrays swap, for a cluster that is only
 * simulated. Its one argument is the number of ranks. */
#include "bench.h"

#include "plan/planner.h"
#include "sketch.h"

enum { ROWS_A_RANK = 64, COLUMNS = 65536, ROW = COLUMNS * sizeof(double), MOST_RANKS = 1 << 16 };
/* The layouts have stopped changing after SETTLING launches. */
enum { TRIALS = 5, SETTLING = 8, REPEATS = 20000 };

struct simulation {
  struct planner planner;
  struct sketch sketch;
  struct kernel_memo memo;
  struct layout *in, *out;
  int64_t rows;
};

static struct layout *copy_in(struct simulation *job) {
  int rank_count = job->planner.rank_count;
  struct deal deal = {.size = job->rows * ROW, .unit = ROW, .period = job->rows * ROW};
  struct layout *layout = layout_intern(&job->planner.layouts, layout_draft_new(deal, rank_count));
  struct ranges all = ranges_of((struct range){0, deal.size});
  struct ranges *targets = calloc(rank_count, sizeof *targets);
  if (!targets)
    abort();
  layout = layout_scatter(&job->planner.layouts, layout, &all, targets);
  for (int rank = 0; rank < rank_count; rank++)
    ranges_free(&targets[rank]);
  free(targets);
  ranges_free(&all);
  return layout;
}

static void touch_at(struct sketch *sketch, int array, int down, int right, int64_t flags) {
  touch(sketch, array,
        cell(sketch, index_plus(sketch, 0, down), COLUMNS, index_plus(sketch, 1, right)), flags);
}

static void begin(struct simulation *job, int rank_count) {
  *job = (struct simulation){.planner = {.rank_count = rank_count, .mode = SPLIT_ALWAYS},
                             .rows = (int64_t)rank_count * ROWS_A_RANK};
  job->planner.tuning.network = TYPICAL_NETWORK;
  sketch_begin(&job->sketch, 2, 2);
  touch_at(&job->sketch, 0, 0, 0, READ);
  for (int side = -1; side <= 1; side += 2) {
    touch_at(&job->sketch, 0, side, 0, READ);
    touch_at(&job->sketch, 0, 0, side, READ);
  }
  touch_at(&job->sketch, 1, 0, 0, WRITE);
  job->memo = kernel_memo_new(&job->sketch.kernel);
  job->in = copy_in(job);
  job->out = copy_in(job);
}

static void end(struct simulation *job) {
  layout_release(&job->planner.layouts, job->in);
  layout_release(&job->planner.layouts, job->out);
  planner_forget(&job->planner);
  kernel_memo_free(&job->memo);
}

static struct planned step(struct simulation *job) {
  struct layout *layouts[] = {job->in, job->out};
  struct launch launch = {.kernel = &job->sketch.kernel,
                          .bounds =
                              (struct acc_bounds[]){{1, 1, job->rows - 2}, {1, 1, COLUMNS - 2}},
                          .bindings = (struct binding[]){{.slot = 0}, {.slot = 1}},
                          .slot_count = 2,
                          .layouts = layouts};
  struct planned planned = planner_plan(&job->planner, &job->memo, &launch);
  job->out = layout_retain(planned.plan->after[0]);
  job->in = layout_retain(planned.plan->after[1]);
  layout_release(&job->planner.layouts, layouts[0]);
  layout_release(&job->planner.layouts, layouts[1]);
  return planned;
}

/* A plan that gave up on splitting would be quick, and worthless as a figure. */
static void require_halos(struct planned planned, int rank_count, bool is_new) {
  int64_t edges = 2 * (rank_count - 1), bytes = planned.plan->transferred_bytes;
  if (planned.is_new == is_new && bytes >= edges * (COLUMNS - 2) * 8 && bytes <= edges * ROW)
    return;
  fprintf(stderr, "expected a %s plan that moves %ld rows, but a %s one moves %ld bytes\n",
          is_new ? "new" : "cached", (long)edges, planned.is_new ? "new" : "cached", (long)bytes);
  exit(1);
}

static int compare(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static void print_row(const char *plan, int rank_count, double times[TRIALS], const char *unit) {
  qsort(times, TRIALS, sizeof *times, compare);
  printf("| %-8s | %5d | %8.3f | %4s | %8.3f | %8.3f |\n", plan, rank_count, times[TRIALS / 2],
         unit, times[0], times[TRIALS - 1]);
}

int main(int argc, char **argv) {
  char *rest = "";
  long rank_count = argc > 1 ? strtol(argv[1], &rest, 10) : 1024;
  if (argc > 2 || *rest || rank_count < 1 || rank_count > MOST_RANKS) {
    fprintf(stderr, "usage: %s [RANKS], from 1 to %d\n", argv[0], MOST_RANKS);
    return 2;
  }

  static struct simulation job;
  double first[TRIALS], repeated[TRIALS];
  for (int trial = 0; trial < TRIALS; trial++) {
    begin(&job, rank_count);
    double start = now();
    struct planned planned = step(&job);
    first[trial] = (now() - start) * 1e3;
    require_halos(planned, rank_count, true);

    for (int launch = 1; launch < SETTLING; launch++)
      step(&job);
    start = now();
    for (int launch = 0; launch < REPEATS; launch++)
      require_halos(step(&job), rank_count, false);
    repeated[trial] = (now() - start) * 1e6 / REPEATS;
    end(&job);
  }

  puts("| plan     | ranks |   median | unit |    least |     most |\n"
       "| ---      |   --: |      --: |  --: |      --: |      --: |");
  print_row("first", rank_count, first, "ms");
  print_row("repeated", rank_count, repeated, "us");
  return 0;
}
