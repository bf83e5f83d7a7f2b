/* Two accesses meet if the difference of their offsets is small enough. That difference is a sum
 * over both iterations' variables, in which one that must agree appears only once. */
#include "plan/dependence.h"

#include "plan/equation.h"
#include "plan/footprint.h"
#include "support/memory.h"

#include <stdlib.h>

struct question {
  const struct launch *launch;
  const struct form *forms;
  int loop;
  unsigned same;
  bool *steady; /* one a node: it has the same value in both iterations */
};

static bool is_steady(const struct question *question, struct acc_node node) {
  switch (node.operation) {
  case ACC_OP_CONSTANT:
  case ACC_OP_SCALAR:
    return true;
  case ACC_OP_INDEX:
    return question->same >> node.a & 1;
  case ACC_OP_COUNTER:
  case ACC_OP_UNKNOWN:
  case ACC_OP_BETWEEN:
  case ACC_OP_EITHER:
  case ACC_OP_ELEMENT:
    return false;
  case ACC_OP_SIGNED:
  case ACC_OP_UNSIGNED:
    return question->steady[node.a];
  default:
    return question->steady[node.a] && question->steady[node.b];
  }
}

static bool agrees(const struct question *question, int64_t variable) {
  return variable >= 0 ? question->steady[variable]
                       : question->same >> footprint_loop_of(variable) & 1;
}

/* Adds all of a's offset minus b's but the terms of the loop in question. */
static void add_difference(struct equation *equation, const struct question *question,
                           const struct form *a, const struct form *b) {
  int64_t own = footprint_loop_variable(question->loop);
  for (const struct term *term = a->terms; term < a->terms + a->term_count; term++) {
    int64_t other = agrees(question, term->variable) ? form_coefficient(b, term->variable) : 0;
    if (term->variable != own)
      equation_add(equation, (wide)term->coefficient - other, 0, term->extent);
  }
  for (const struct term *term = b->terms; term < b->terms + b->term_count; term++)
    if (term->variable != own &&
        !(agrees(question, term->variable) && form_coefficient(a, term->variable)))
      equation_add(equation, -term->coefficient, 0, term->extent);
}

static bool may_hold_with(struct equation equation, wide first, int64_t from, int64_t to,
                          wide second, int64_t low, int64_t high) {
  equation_add(&equation, first, from, to);
  equation_add(&equation, second, low, high);
  return equation_may_hold(&equation);
}

/* With p * x + q * y added, for 0 <= y < x <= last. That triangle is the intersection of three
 * parallelograms, and each of them can rule a solution out. */
static bool may_hold_in_triangle(const struct equation *rest, wide p, wide q, int64_t last) {
  return may_hold_with(*rest, p + q, 0, last - 1, p, 1, last) &&
         may_hold_with(*rest, p + q, 1, last, -q, 1, last) &&
         may_hold_with(*rest, p, 1, last, q, 0, last - 1);
}

static bool may_meet(const struct question *question, const struct acc_access *first,
                     const struct acc_access *second) {
  const struct launch *launch = question->launch;
  const struct binding *one = &launch->bindings[first->array];
  const struct binding *other = &launch->bindings[second->array];
  const struct form *a = &question->forms[first->offset], *b = &question->forms[second->offset];
  if (one->slot != other->slot || a->state == FORM_NEVER || b->state == FORM_NEVER ||
      !range_overlaps(binding_extent(launch, one), binding_extent(launch, other)))
    return false;
  if (a->state == FORM_UNKNOWN || b->state == FORM_UNKNOWN || one->blind || other->blind)
    return true;
  wide apart = (wide)one->offset + a->constant - other->offset - b->constant;
  struct equation rest = {.low = 1 - first->bytes - apart, .high = second->bytes - 1 - apart};
  add_difference(&rest, question, a, b);
  int64_t own = footprint_loop_variable(question->loop);
  int64_t last = launch->bounds[question->loop].count - 1;
  wide p = form_coefficient(a, own), q = -form_coefficient(b, own);
  return may_hold_in_triangle(&rest, p, q, last) || may_hold_in_triangle(&rest, q, p, last);
}

static int find_meeting(const struct question *question) {
  const struct acc_kernel *kernel = question->launch->kernel;
  const struct acc_access *end = kernel->accesses + kernel->access_count;
  for (const struct acc_access *write = kernel->accesses; write < end; write++) {
    if (!(write->flags & ACC_WRITES) || question->launch->bindings[write->array].slot < 0)
      continue;
    for (const struct acc_access *other = kernel->accesses; other < end; other++)
      if ((other >= write || !(other->flags & ACC_WRITES)) && may_meet(question, write, other))
        return (int)write->array;
  }
  return NO_DEPENDENCE;
}

int dependence_find(const struct launch *launch, const struct form *forms, int loop,
                    unsigned same) {
  if (launch->bounds[loop].count == 1)
    return NO_DEPENDENCE;
  const struct acc_kernel *kernel = launch->kernel;
  struct question question = {launch, forms, loop, same,
                              allocate(kernel->node_count, sizeof(bool))};
  for (int64_t i = 0; i < kernel->node_count; i++)
    question.steady[i] = is_steady(&question, kernel->nodes[i]);
  int array = find_meeting(&question);
  free(question.steady);
  return array;
}
