#include "plan/ordering.h"

#include "plan/dependence.h"
#include "plan/footprint.h"

#include <stdlib.h>

/* Launching one by one must multiply the parallel iterations by this much. */
enum { STEPPING_GAIN = 16 };

static bool has_unproved_loop(const struct acc_kernel *kernel) {
  for (int64_t loop = 0; loop < kernel->loop_count; loop++)
    if (kernel->loops[loop].flags & ACC_AUTO)
      return true;
  return false;
}

/* For one iteration of the loops before `first`. A promise of independence holds within one
 * iteration of the loops outside, so it says nothing once a work-item runs one of those whole. */
static struct ordering order_from(const struct launch *launch, const struct form *forms,
                                  int first) {
  struct ordering ordering = {0};
  for (int loop = first; loop < launch->kernel->loop_count; loop++) {
    if (!(launch->kernel->loops[loop].flags & ACC_AUTO) && !ordering.ordered)
      continue;
    int array = dependence_find(launch, forms, loop, ((1u << loop) - 1) & ~ordering.ordered);
    if (array == NO_DEPENDENCE)
      continue;
    if (!ordering.ordered)
      ordering = (struct ordering){.loop = loop, .array = array};
    ordering.ordered |= 1u << loop;
  }
  return ordering;
}

static double parallel_iterations(const struct launch *launch, int first, int end,
                                  unsigned ordered) {
  double count = 1;
  for (int loop = first; loop < end; loop++)
    if (!(ordered >> loop & 1))
      count *= (double)launch->bounds[loop].count;
  return count;
}

/* Whether launching the ordered loop, and maybe those just inside it, one by one frees enough. */
static bool stepping_pays(const struct launch *launch, const struct form *forms,
                          struct ordering ordering) {
  int loops = (int)launch->kernel->loop_count;
  if (!launch->step_work || parallel_iterations(launch, 0, ordering.loop, 0) > 1)
    return false;
  double before = parallel_iterations(launch, 0, loops, ordering.ordered);
  double work = footprint_work(launch->kernel, launch->bounds, launch->scalars);
  for (int loop = ordering.loop; loop + 1 < loops && (ordering.ordered >> loop & 1); loop++) {
    work /= (double)launch->bounds[loop].count;
    ordering = order_from(launch, forms, loop + 1);
    if (work >= (double)launch->step_work &&
        parallel_iterations(launch, loop + 1, loops, ordering.ordered) >= STEPPING_GAIN * before)
      return true;
  }
  return false;
}

struct ordering ordering_choose(const struct launch *launch) {
  if (!has_unproved_loop(launch->kernel))
    return (struct ordering){0};
  struct form *forms = footprint_evaluate(launch->kernel, launch->bounds, launch->scalars);
  struct ordering ordering = order_from(launch, forms, 0);
  ordering.stepped = ordering.ordered && stepping_pays(launch, forms, ordering);
  free(forms);
  return ordering;
}
