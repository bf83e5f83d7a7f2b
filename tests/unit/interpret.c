#include "interpret.h"

#include "unit.h"

#include <string.h>

struct run {
  const struct acc_kernel *kernel;
  const int64_t *indices;
  uint64_t *seed;
  execution *visit;
  void *context;
  struct value values[SKETCH_NODES];
};

static struct value some(int64_t number) { return (struct value){true, number}; }

int16_t index_elements[INDEX_ELEMENTS];

static struct value element_at(int64_t offset) {
  int16_t element = 0;
  if (offset < 0 || offset > (int64_t)(sizeof index_elements - sizeof element))
    return (struct value){0};
  memcpy(&element, (const char *)index_elements + offset, sizeof element);
  return some(element);
}

static struct value wrap(int64_t value, int64_t bits, bool with_sign) {
  int64_t period = (int64_t)1 << bits, low = value & (period - 1);
  return some(with_sign && low >= period / 2 ? low - period : low);
}

static struct value combine(struct run *run, int64_t operation, int64_t a, int64_t b) {
  struct value none = {0}, result = {.exists = true};
  switch (operation) {
  case ACC_OP_BETWEEN:
    return a <= b ? some(pick(run->seed, a, b)) : none;
  case ACC_OP_ADD:
    return __builtin_add_overflow(a, b, &result.number) ? none : result;
  case ACC_OP_MULTIPLY:
    return __builtin_mul_overflow(a, b, &result.number) ? none : result;
  case ACC_OP_DIVIDE:
    return b ? some(a / b) : none;
  case ACC_OP_REMAINDER:
    return b ? some(a % b) : none;
  case ACC_OP_WHEN:
    return a >= 0 ? some(b) : none;
  case ACC_OP_MINIMUM:
    return some(a < b ? a : b);
  default:
    return some(a > b ? a : b);
  }
}

static struct value value_of(struct run *run, struct acc_node node) {
  if (node.operation == ACC_OP_CONSTANT)
    return some(node.a);
  if (node.operation == ACC_OP_INDEX)
    return some(run->indices[node.a]);
  if (node.operation == ACC_OP_UNKNOWN)
    return some(pick(run->seed, -300, 300));
  struct value a = run->values[node.a];
  if (node.operation == ACC_OP_SIGNED || node.operation == ACC_OP_UNSIGNED)
    return a.exists ? wrap(a.number, node.b, node.operation == ACC_OP_SIGNED) : a;
  if (node.operation == ACC_OP_ELEMENT)
    return a.exists ? element_at(a.number) : a;
  struct value b = run->values[node.b];
  if (node.operation == ACC_OP_EITHER)
    return a.exists && (!b.exists || pick(run->seed, 0, 1)) ? a : b;
  return a.exists && b.exists ? combine(run, node.operation, a.number, b.number)
                              : (struct value){0};
}

static void run_from(struct run *run, int64_t at) {
  const struct acc_kernel *kernel = run->kernel;
  for (; at < kernel->node_count && kernel->nodes[at].operation != ACC_OP_COUNTER; at++)
    run->values[at] = value_of(run, kernel->nodes[at]);
  if (at == kernel->node_count) {
    run->visit(run->values, run->context);
    return;
  }
  struct value bound = run->values[kernel->nodes[at].a];
  int64_t count = bound.exists ? bound.number : 0;
  for (int64_t i = 0; i == 0 || i < count; i++) {
    run->values[at] = (struct value){i < count, i};
    run_from(run, at + 1);
  }
}

void interpret(const struct acc_kernel *kernel, const int64_t *indices, uint64_t *seed,
               execution *visit, void *context) {
  struct run run = {kernel, indices, seed, visit, context, {{0}}};
  run_from(&run, 0);
}
