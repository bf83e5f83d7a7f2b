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
                             const uint64_t *scalars, const struct binding *bindings) {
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
  return evaluate(kernel, bounds, scalars, NULL);
}

struct form *footprint_evaluate_launch(const struct launch *launch,
                                       const struct acc_bounds *bounds) {
  return evaluate(launch->kernel, bounds, launch->scalars, launch->bindings);
}

struct range footprint_certain(const struct form *forms, const struct acc_access *access) {
  const struct form *form = &forms[access->offset];
  bool is_certain =
      form->state == FORM_KNOWN && form->exact && (access->flags & ACC_ALWAYS) && access->bytes > 0;
  return is_certain ? (struct range){form->low, form->high + access->bytes} : (struct range){0};
}

static struct range node_values(const struct form *forms, const struct acc_array *array) {
  if (!(array->flags & (ACC_TARGET | ACC_SCRATCH)) || forms[array->node].state == FORM_NEVER)
    return (struct range){0};
  return (struct range){forms[array->node].low, forms[array->node].high + 1};
}

void footprint_reach(const struct acc_kernel *kernel, const struct acc_bounds *bounds,
                     const uint64_t *scalars, struct reach *reaches) {
  struct form *forms = footprint_evaluate(kernel, bounds, scalars);
  for (int64_t i = 0; i < kernel->array_count; i++)
    reaches[i] = (struct reach){.node = node_values(forms, &kernel->arrays[i])};
  for (int64_t i = 0; i < kernel->access_count; i++) {
    const struct acc_access *access = &kernel->accesses[i];
    const struct form *form = &forms[access->offset];
    if (form->state == FORM_NEVER || access->bytes <= 0)
      continue;
    struct reach *reach = &reaches[access->array];
    struct range hull = {form->low, form->high + access->bytes};
    reach->possible = range_hull(reach->possible, hull);
    reach->certain = range_hull(reach->certain, footprint_certain(forms, access));
    if (access->flags & ACC_WRITES)
      reach->written = range_hull(reach->written, hull);
    reach->unguarded |= (access->flags & ACC_ALWAYS) != 0;
  }
  free(forms);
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
