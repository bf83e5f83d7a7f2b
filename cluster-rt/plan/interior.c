#include "plan/interior.h"

#include "plan/footprint.h"
#include "support/integers.h"

#include <stdlib.h>

enum {
  THICKEST_FRACTION = 4, /* of the share, for each edge */
  INNERMOST_EDGE = 32,   /* along the fastest axis, this keeps the interior's accesses aligned */
};

static bool meets_incoming(const struct interior_query *query, const struct form *forms,
                           const struct acc_access *access) {
  const struct launch *launch = query->launch;
  const struct binding *binding = &launch->bindings[access->array];
  if (binding->slot < 0 || !query->incoming[binding->slot].count)
    return false;
  bool certain = false;
  struct ranges touched = demand_touched(launch, forms, access, &certain);
  bool meets = ranges_common_bytes(&touched, &query->incoming[binding->slot]) > 0;
  ranges_free(&touched);
  return meets;
}

/* Covers the offsets that a known form of the whole launch takes in a part of the loop. */
static struct range hull_within(const struct form *form, int loop, struct share part) {
  struct range hull = {form->constant, form->constant};
  for (const struct term *term = form->terms; term < form->terms + form->term_count; term++) {
    bool is_loop = term->variable == footprint_loop_variable(loop);
    int64_t from = term->coefficient * (is_loop ? part.first : 0);
    int64_t to = term->coefficient * (is_loop ? part.first + part.count - 1 : term->extent);
    hull = (struct range){hull.start + smaller(from, to), hull.end + larger(from, to)};
  }
  return hull;
}

/* Enough for blocks of rows, and evaluates nothing. */
static bool is_plainly_clear(const struct interior_query *query, struct share part) {
  const struct acc_kernel *kernel = query->launch->kernel;
  for (const struct acc_access *access = kernel->accesses;
       access < kernel->accesses + kernel->access_count; access++) {
    const struct binding *binding = &query->launch->bindings[access->array];
    const struct form *form = &query->forms[access->offset];
    if (binding->slot < 0 || !query->incoming[binding->slot].count)
      continue;
    if (binding->blind || form->state != FORM_KNOWN || !form->exact)
      return false;
    struct range hull = hull_within(form, query->loop, part);
    hull = (struct range){binding->offset + hull.start, binding->offset + hull.end + access->bytes};
    if (ranges_common_bytes(&(struct ranges){&hull, 1, 0}, &query->incoming[binding->slot]))
      return false;
  }
  return true;
}

static bool is_clear(const struct interior_query *query, struct edges edges) {
  if (is_plainly_clear(query, share_within(query->share, edges)))
    return true;
  const struct acc_kernel *kernel = query->launch->kernel;
  struct acc_bounds bounds[ACC_MAX_LOOPS];
  share_bounds(query->launch, query->loop, share_within(query->share, edges), bounds);
  struct form *forms = footprint_evaluate_launch(query->launch, bounds);
  bool clear = true;
  for (int64_t i = 0; i < kernel->access_count && clear; i++)
    clear = !meets_incoming(query, forms, &kernel->accesses[i]);
  free(forms);
  return clear;
}

/* A row table is read though no access says so. */
static bool awaits_row_table(const struct interior_query *query) {
  for (int64_t i = 0; i < query->launch->kernel->array_count; i++) {
    int64_t slot = query->launch->bindings[i].slot;
    if ((query->launch->kernel->arrays[i].flags & ACC_ROW_TABLE) && slot >= 0 &&
        query->incoming[slot].count)
      return true;
  }
  return false;
}

bool interior_is_clear(const struct interior_query *query, struct edges edges) {
  int64_t thickest = query->share.count / THICKEST_FRACTION;
  return edges.leading <= thickest && edges.trailing <= thickest && !awaits_row_table(query) &&
         is_clear(query, edges);
}

/* Thins one of the edges, which leave a clear interior, as far as they still do. */
static void thin(const struct interior_query *query, struct edges *edges, int64_t *edge) {
  int64_t thickest = *edge;
  int64_t thinnest = query->launch->kernel->loops[query->loop].axis ? 1 : INNERMOST_EDGE;
  for (*edge = 0; *edge < thickest; *edge = *edge ? 2 * *edge : thinnest)
    if (is_clear(query, *edges))
      return;
  *edge = thickest;
}

bool interior_find(const struct interior_query *query, struct edges *edges) {
  edges->leading = edges->trailing = query->share.count / THICKEST_FRACTION;
  if (!interior_is_clear(query, *edges))
    return false;
  thin(query, edges, &edges->leading);
  thin(query, edges, &edges->trailing);
  return true;
}
