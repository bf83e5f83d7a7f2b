/* A plan's subarrays, and their cost, at the recorded sizes. */
#include "base/text.h"
#include "support/box.h"
#include "support/integers.h"
#include "transfers/validate.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_PIECES = 1 << 22 };

const struct use *entry_geometry(const struct family *family, const struct entry *entry,
                                 const struct array *array) {
  EACH (use, array->uses)
    if (entry_has_use(&family->entries.items[entry->pattern], use))
      return use;
  return NULL;
}

const struct visit *entry_visit(const struct entry *entry, const struct array *array) {
  EACH (use, array->uses)
    if (entry->item && entry_has_use(entry, use))
      return recording_visit(array->recording, use->point);
  return recording_visit(array->recording, (struct point){entry->statement, STAGE_BEFORE});
}

static bool recorded_value(const struct entry *entry, const struct array *array, const char *text,
                           int64_t *value) {
  const struct visit *visits[] = {
      entry_visit(entry, array),
      recording_visit(array->recording, (struct point){entry->statement, STAGE_BEFORE})};
  return visits_evaluate(visits, entry->statement, array, text, value);
}

/* Returns -1 if it varied. */
static int64_t element_count(const struct entry *entry, const struct subarray *subarray,
                             const struct array *array) {
  int64_t count = subarray->rank ? 1 : -1, length;
  for (int i = 0; i < subarray->rank; i++)
    if (!recorded_value(entry, array, subarray->length[i], &length) ||
        __builtin_mul_overflow(count, larger(length, 0), &count))
      return -1;
  return count;
}

static const struct binding *closest_binding(const struct visit *visit, const struct array *array,
                                             const char *name) {
  const struct binding *found = NULL;
  EACH (binding, visit->bindings)
    if (text_is(binding->name, name) && (binding->array == array || (!binding->array && !found)))
      found = binding;
  return found;
}

/* The mean of a count that is linear in what varied is the count at the means. Otherwise -1. */
static double mean_count(const struct entry *entry, const struct subarray *subarray,
                         const struct array *array) {
  const struct visit *visit = entry_visit(entry, array);
  meanings scope = {0};
  EACH (variable, entry->statement->scope) {
    const struct binding *binding = visit ? closest_binding(visit, array, (*variable)->name) : NULL;
    if (binding)
      PUSH(scope,
           (struct meaning){binding->name,
                            binding->value.least == binding->value.most
                                ? formula_constant(binding->value.least)
                                : formula_symbol(symbol_new(binding->name, SYMBOL_NUMBER, NULL))});
  }
  const struct formula *count = subarray->rank ? formula_constant(1) : NULL;
  for (int i = 0; i < subarray->rank; i++)
    count = formula_multiply(count, formula_parse(subarray->length[i], &scope));
  pool_free(scope.items);
  double mean = count ? 0 : -1;
  for (int i = 0; count && i < count->count; i++) {
    const struct term *term = &count->terms[i];
    if (term->degree > 1 || (term->degree && term->factors[0]->operation))
      return -1;
    mean += (double)term->coefficient *
            (term->degree ? closest_binding(visit, array, term->factors[0]->name)->mean : 1);
  }
  return mean;
}

/* A whole variable has no recorded subscripts, so its strides come from its shape. */
static bool find_strides(const struct family *family, const struct entry *entry,
                         const struct array *array, int rank, int64_t *strides) {
  const struct use *use = entry_geometry(family, entry, array);
  const struct entry *pattern = &family->entries.items[entry->pattern];
  if (rank < 1 || rank > MAX_RANK || !use || use->base_varies || family->has_rows ||
      pattern->whole.rank != rank)
    return false;
  int64_t stride = use->element_bytes, length,
          count = element_count(pattern, &pattern->whole, array);
  if (!use->subscripts.count && count > 0)
    stride = ranges_bytes(&use->named) / count;
  for (int i = rank; i--;) {
    if (use->subscripts.count == (size_t)rank) {
      strides[i] = use->subscripts.items[i].stride.least;
      continue;
    }
    if (!recorded_value(pattern, array, pattern->whole.length[i], &length))
      return false;
    strides[i] = stride;
    stride *= length;
  }
  return strides[rank - 1] > 0;
}

bool subarray_bytes(const struct family *family, const struct entry *entry,
                    const struct subarray *subarray, const struct array *array,
                    struct ranges *set) {
  int64_t strides[MAX_RANK], lower, length;
  if (!find_strides(family, entry, array, subarray->rank, strides))
    return false;
  struct box box = {entry_geometry(family, entry, array)->base,
                    .bytes = strides[subarray->rank - 1]};
  for (int i = 0; i < subarray->rank; i++) {
    if (!recorded_value(entry, array, subarray->lower[i], &lower) ||
        !recorded_value(entry, array, subarray->length[i], &length) || strides[i] <= 0 ||
        magnitude(lower) > array->bytes || length > array->bytes)
      return false;
    if (length <= 0)
      return true;
    box.start += lower * strides[i];
    box.axes[box.axis_count++] = (struct box_axis){strides[i], length};
  }
  bool exact = true;
  struct ranges own = box_ranges(box, box_hull(&box), MAX_PIECES, &exact);
  ranges_add(set, &own);
  ranges_free(&own);
  return exact;
}

bool entry_names_all(const struct family *family, const struct entry *entry) {
  EACH (array, family->arrays) {
    struct ranges set = {0};
    const struct use *use = entry_geometry(family, entry, *array);
    if (use && family->has_rows && !entry->is_new)
      ranges_add(&set, &use->named);
    else if (use && !subarray_bytes(family, entry, &entry->whole, *array, &set))
      ranges_free(&set);
    bool is_all = !use || ranges_bytes(&set) == (*array)->bytes;
    ranges_free(&set);
    if (!is_all)
      return false;
  }
  return true;
}

/* How often one call of a function reached the statement: as often as the call itself ran. */
static int64_t instance_runs(const struct model *model, const struct moment *moment,
                             const struct recording *recording) {
  size_t twins = 0;
  EACH (other, model->moments)
    twins += (*other)->statement == moment->statement;
  if (twins > 1 && moment->parent)
    return instance_runs(model, moment->parent, recording);
  const struct visit *visit =
      recording_visit(recording, (struct point){moment->statement, STAGE_BEFORE});
  return visit ? visit->executions : 0;
}

/* The part of `amount` that is not inside a new region. */
static int64_t outside_regions(const struct family *family, const struct entry *entry,
                               const struct recording *recording, int64_t amount) {
  int64_t all = 0, outside = 0;
  EACH (instance, entry->instances) {
    int64_t runs = instance_runs(family->model, instance->moment, recording);
    all += runs;
    if (entry->form == FORM_UPDATE || !enclosing_region(family, entry, instance, true))
      outside += runs;
  }
  return all ? (int64_t)((wide)amount * outside / all) : amount;
}

static bool parts_cost(const struct family *family, const struct entry *entry, enum side to,
                       const struct array *array, int64_t runs, struct cost *cost) {
  *cost =
      (struct cost){0, runs * (int64_t)entry->parts[to].count, entry->parts[to].count ? runs : 0};
  EACH (part, entry->parts[to]) {
    int64_t strides[MAX_RANK];
    double count = (double)element_count(entry, part, array);
    count = count < 0 ? mean_count(entry, part, array) : count;
    if (!(count >= 0 && count <= (double)array->bytes * (double)array->allocations))
      return false;
    bool has_strides = find_strides(family, entry, array, part->rank, strides);
    cost->bytes += llround((double)runs * count) *
                   (has_strides ? strides[part->rank - 1] : array->element_bytes);
  }
  return true;
}

bool array_is_row_table(const struct family *family, const struct array *array) {
  if (!family->has_rows)
    return false;
  EACH (use, array->uses)
    EACH (other, family->arrays)
      EACH (rows, (*other)->uses)
        if (use->item && rows->item == use->item && rows->level > use->level)
          return true;
  return false;
}

static bool use_cost(const struct family *family, const struct entry *entry, enum side to,
                     const struct array *array, const struct use *use, struct cost *cost) {
  int64_t copies = use->copies[to];
  *cost = (struct cost){use->bytes[to], copies, smaller(copies, use->executions)};
  if (!entry->is_changed[to])
    return true;
  /* Each row is created and released by itself. */
  int64_t runs = entry->form == FORM_UPDATE || use->level ? use->executions
                 : to == HOST                             ? use->releases
                                                          : use->creations;
  if (array_is_row_table(family, array)) {
    *cost = (struct cost){0};
    return true;
  }
  if (!parts_cost(family, entry, to, array, larger(runs, cost->waits), cost))
    return false;
  /* A download skips what no kernel wrote. */
  cost->bytes = copies ? smaller(cost->bytes, use->bytes[to]) : cost->bytes;
  return true;
}

static void add_cost(const struct family *family, const struct entry *entry,
                     const struct recording *recording, struct cost own, struct cost *sum) {
  sum->bytes += outside_regions(family, entry, recording, own.bytes);
  sum->transfers += outside_regions(family, entry, recording, own.transfers);
  sum->waits += outside_regions(family, entry, recording, own.waits);
}

bool entry_cost(const struct family *family, const struct entry *entry, enum side to,
                struct cost *sum) {
  const struct recording *priced = NULL;
  struct cost own;
  EACH (each, family->arrays) {
    const struct array *array = *each;
    EACH (use, array->uses) {
      if (!entry_has_use(entry, use))
        continue;
      if (!use_cost(family, entry, to, array, use, &own))
        return false;
      add_cost(family, entry, array->recording, own, sum);
    }
  }
  EACH (recording, family->model->program->recordings)
    EACH (array, family->arrays) {
      const struct visit *visit = entry_visit(entry, *array);
      if (!entry->is_new || (*array)->recording != *recording || priced == *recording || !visit ||
          !entry_geometry(family, entry, *array) || array_is_row_table(family, *array))
        continue;
      if (!parts_cost(family, entry, to, *array, visit->executions, &own))
        return false;
      add_cost(family, entry, priced = *recording, own, sum);
    }
  return true;
}

bool family_cost(const struct family *family, struct cost *cost) {
  *cost = (struct cost){0};
  EACH (entry, family->entries)
    if (!entry_cost(family, entry, HOST, cost) || !entry_cost(family, entry, DEVICE, cost))
      return false;
  return true;
}
