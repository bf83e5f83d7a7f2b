#include "plan/footprint.h"

#include "support/integers.h"
#include "support/memory.h"

#include <assert.h>
#include <stdlib.h>

typedef struct form combiner(int64_t variable, const struct form *a, const struct form *b);

static combiner *const combiners[] = {
    [ACC_OP_BETWEEN] = form_between, [ACC_OP_EITHER] = form_either,
    [ACC_OP_ADD] = form_add,         [ACC_OP_MULTIPLY] = form_multiply,
    [ACC_OP_DIVIDE] = form_divide,   [ACC_OP_REMAINDER] = form_remainder,
    [ACC_OP_MINIMUM] = form_minimum, [ACC_OP_MAXIMUM] = form_maximum};

int footprint_operand_count(struct acc_node node) {
  if (node.operation == ACC_OP_COUNTER || node.operation == ACC_OP_SIGNED ||
      node.operation == ACC_OP_UNSIGNED || node.operation == ACC_OP_ELEMENT)
    return 1;
  return node.operation < ACC_OP_BETWEEN ? 0 : 2;
}

struct form footprint_operate(const struct form *forms, int64_t number, struct acc_node node) {
  assert(0 <= node.a && node.a < number);
  const struct form *a = &forms[node.a];
  if (a->state == FORM_NEVER && node.operation != ACC_OP_EITHER)
    return *a;
  if (node.operation == ACC_OP_COUNTER)
    return form_counter(number, a);
  if (node.operation == ACC_OP_ELEMENT)
    return form_unknown();
  if (node.operation == ACC_OP_SIGNED || node.operation == ACC_OP_UNSIGNED)
    return form_wrap(number, a, node.b, node.operation == ACC_OP_SIGNED);
  assert(0 <= node.b && node.b < number);
  assert(ACC_OP_BETWEEN <= node.operation && node.operation <= ACC_OP_WHEN);
  const struct form *b = &forms[node.b];
  if (b->state == FORM_NEVER && node.operation != ACC_OP_EITHER)
    return *b;
  if (node.operation == ACC_OP_WHEN)
    return form_when(a, b);
  return combiners[node.operation](number, a, b);
}

static struct form *evaluate(const struct acc_kernel *kernel, const struct acc_bounds *bounds,
                             const uint64_t *scalars, const struct binding *bindings,
                             bool unknowns_are_zero) {
  struct form *forms = allocate_raw(kernel->node_count * sizeof *forms);
  for (int64_t i = 0; i < kernel->node_count; i++) {
    struct acc_node node = kernel->nodes[i];
    if (node.operation == ACC_OP_CONSTANT)
      forms[i] = form_constant(node.a);
    else if (node.operation == ACC_OP_SCALAR)
      forms[i] = form_constant((int64_t)scalars[node.a]);
    else if (node.operation == ACC_OP_INDEX)
      forms[i] = form_index(footprint_loop_variable(node.a), bounds[node.a].first,
                            bounds[node.a].step, bounds[node.a].count);
    else if (unknowns_are_zero &&
             (node.operation == ACC_OP_UNKNOWN || node.operation == ACC_OP_ELEMENT))
      forms[i] = form_constant(0);
    else if (node.operation == ACC_OP_UNKNOWN)
      forms[i] = form_unknown();
    else if (node.operation == ACC_OP_ELEMENT && forms[node.a].state == FORM_KNOWN)
      forms[i] = indices_form(i, indices_spread(bindings, node, &forms[node.a]));
    else
      forms[i] = footprint_operate(forms, i, node);
  }
  return forms;
}

struct form *footprint_evaluate(const struct acc_kernel *kernel, const struct acc_bounds *bounds,
                                const uint64_t *scalars) {
  return evaluate(kernel, bounds, scalars, NULL, false);
}

struct form *footprint_evaluate_launch(const struct launch *launch,
                                       const struct acc_bounds *bounds) {
  return evaluate(launch->kernel, bounds, launch->scalars, launch->bindings, false);
}

static struct sweep sweep_of(const struct form *form, const struct acc_access *access) {
  if (form->state == FORM_NEVER || access->bytes <= 0)
    return (struct sweep){.array = access->array};
  bool is_exact = form->state == FORM_KNOWN && form->exact;
  return (struct sweep){access->array, {form->low, form->high + access->bytes},
                        is_exact,      is_exact && (access->flags & ACC_ALWAYS),
                        is_exact,      form->low};
}

static void find_origins(const struct acc_kernel *kernel, const struct acc_bounds *bounds,
                         const uint64_t *scalars, struct sweep *sweeps) {
  struct form *forms = NULL;
  for (int64_t i = 0; i < kernel->access_count; i++) {
    if (sweeps[i].is_exact || range_is_empty(sweeps[i].hull))
      continue;
    forms = forms ? forms : evaluate(kernel, bounds, scalars, NULL, true);
    const struct form *form = &forms[kernel->accesses[i].offset];
    sweeps[i].has_origin = form->state == FORM_KNOWN;
    sweeps[i].origin = form->low;
  }
  free(forms);
}

static struct range node_values(const struct form *forms, const struct acc_array *array) {
  if (!(array->flags & (ACC_TARGET | ACC_SCRATCH)) || forms[array->node].state == FORM_NEVER)
    return (struct range){0};
  return (struct range){forms[array->node].low, forms[array->node].high + 1};
}

void footprint_reach(const struct acc_kernel *kernel, const struct acc_bounds *bounds,
                     const uint64_t *scalars, struct reach *reaches, struct sweep *sweeps) {
  struct form *forms = footprint_evaluate(kernel, bounds, scalars);
  for (int64_t i = 0; i < kernel->array_count; i++)
    reaches[i] = (struct reach){.node = node_values(forms, &kernel->arrays[i])};
  for (int64_t i = 0; i < kernel->access_count; i++) {
    const struct acc_access *access = &kernel->accesses[i];
    struct sweep sweep = sweep_of(&forms[access->offset], access);
    if (sweeps)
      sweeps[i] = sweep;
    if (range_is_empty(sweep.hull))
      continue;
    struct reach *reach = &reaches[access->array];
    reach->possible = range_hull(reach->possible, sweep.hull);
    if (sweep.is_certain)
      reach->certain = range_hull(reach->certain, sweep.hull);
    if (access->flags & ACC_WRITES)
      reach->written = range_hull(reach->written, sweep.hull);
    reach->unguarded |= (access->flags & ACC_ALWAYS) != 0;
  }
  free(forms);
  if (sweeps)
    find_origins(kernel, bounds, scalars, sweeps);
}

/* How often one iteration makes the access, as far as its offset shows. */
static double repetitions(const struct acc_kernel *kernel, const struct form *form) {
  /* A bound that is loaded from memory looks like 2^31, which says nothing about the work. */
  const int64_t most_believed = 1 << 20, unknown_guess = 16;
  double count = form->state != FORM_NEVER;
  for (const struct term *term = form->terms; term < form->terms + form->term_count; term++)
    if (term->variable >= 0 && kernel->nodes[term->variable].operation == ACC_OP_COUNTER)
      count *=
          (double)(form->exact || term->extent < most_believed ? term->extent + 1 : unknown_guess);
  return count;
}

double footprint_work(const struct acc_kernel *kernel, const struct acc_bounds *bounds,
                      const uint64_t *scalars) {
  struct form *forms = footprint_evaluate(kernel, bounds, scalars);
  double work = 0;
  for (int64_t i = 0; i < kernel->access_count; i++)
    work += repetitions(kernel, &forms[kernel->accesses[i].offset]);
  free(forms);
  work = work < 1 ? 1 : work;
  for (int64_t i = 0; i < kernel->loop_count; i++)
    work *= (double)bounds[i].count;
  return work;
}

int footprint_scalars(const struct acc_kernel *kernel, int numbers[ACC_MAX_WORDS]) {
  assert(kernel->scalar_count <= ACC_MAX_WORDS);
  bool used[ACC_MAX_WORDS] = {false};
  int count = 0;
  for (int64_t i = 0; i < kernel->node_count; i++) {
    struct acc_node node = kernel->nodes[i];
    if (node.operation == ACC_OP_SCALAR && !used[node.a]) {
      used[node.a] = true;
      numbers[count++] = (int)node.a;
    }
  }
  return count;
}
