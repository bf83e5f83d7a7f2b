#include "conflicts.h"

#include "support/memory.h"

#include <inttypes.h>
#include <stdio.h>

enum { INDICES_BYTES = 512 };

static struct race *conflicts;

const struct race *conflicts_first(void) { return conflicts; }

static bool is_promised(const struct launch *launch, int64_t loop) {
  return !(launch->kernel->loops[loop].flags & (ACC_AUTO | ACC_SERIAL));
}

/* A launch with more iterations than a stamp can count is not checked. */
bool conflicts_are_possible(const struct launch *launch) {
  bool has_promise = false;
  double iterations = 1;
  for (int64_t loop = 0; loop < launch->kernel->loop_count; loop++) {
    has_promise |= is_promised(launch, loop) && launch->bounds[loop].count > 1;
    iterations *= (double)launch->bounds[loop].count;
  }
  return has_promise && iterations <= UINT32_MAX;
}

/* The outermost loop in which they differ decides. */
static bool may_run_together(const struct launch *launch, uint32_t first, uint32_t second) {
  int64_t loop = launch->kernel->loop_count;
  while (first != second) {
    uint32_t count = (uint32_t)launch->bounds[--loop].count;
    first /= count;
    second /= count;
  }
  return is_promised(launch, loop);
}

static char *describe(const struct launch *launch, uint32_t iteration) {
  int64_t indices[ACC_MAX_LOOPS];
  for (int64_t loop = launch->kernel->loop_count; loop-- > 0;) {
    struct acc_bounds bounds = launch->bounds[loop];
    indices[loop] = bounds.first + iteration % bounds.count * bounds.step;
    iteration /= bounds.count;
  }
  char text[INDICES_BYTES] = "";
  size_t used = 0;
  for (int64_t loop = 0; loop < launch->kernel->loop_count && used < sizeof text; loop++)
    used += snprintf(text + used, sizeof text - used, "%s%s = %" PRId64, loop ? ", " : "",
                     launch->kernel->loops[loop].index_name, indices[loop]);
  return duplicate_text(text);
}

static bool is_same_access(struct contender a, struct contender b) {
  return a.site == b.site && a.writes == b.writes;
}

void conflicts_note(const struct launch *launch, const struct race *seen) {
  if (!may_run_together(launch, seen->first.iteration, seen->second.iteration))
    return;
  struct race **link = &conflicts;
  while (*link && !((*link)->array == seen->array && is_same_access((*link)->first, seen->first) &&
                    is_same_access((*link)->second, seen->second)))
    link = &(*link)->next;
  if (!*link) {
    struct race conflict = *seen;
    conflict.first_indices = describe(launch, seen->first.iteration);
    conflict.second_indices = describe(launch, seen->second.iteration);
    *link = duplicate(&conflict, sizeof conflict);
  }
  (*link)->count++;
}
