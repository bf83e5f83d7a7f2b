#include "plan/indices.h"

#include "plan/footprint.h"
#include "support/integers.h"
#include "support/memory.h"

#include <stdlib.h>

enum { MOST_PIECES = 128 }; /* of an index array, that one question looks up separately */

static struct index_use use_of(const struct acc_kernel *kernel, int64_t array) {
  bool *depends = allocate(kernel->node_count, sizeof *depends);
  for (int64_t i = 0; i < kernel->node_count; i++) {
    struct acc_node node = kernel->nodes[i];
    int operands = footprint_operand_count(node);
    depends[i] = (node.operation == ACC_OP_ELEMENT && node.b == array) ||
                 (operands > 0 && depends[node.a]) || (operands > 1 && depends[node.b]);
  }
  struct index_use use = {.array = array, .bounds = allocate(kernel->array_count, sizeof(bool))};
  for (int64_t i = 0; i < kernel->access_count; i++) {
    const struct acc_access *access = &kernel->accesses[i];
    use.bounds[access->array] |= depends[access->offset];
    use.bounds_writes |= depends[access->offset] && (access->flags & ACC_WRITES);
  }
  free(depends);
  return use;
}

static bool is_index_array(const struct acc_kernel *kernel, int64_t array) {
  for (int64_t i = 0; i < kernel->node_count; i++)
    if (kernel->nodes[i].operation == ACC_OP_ELEMENT && kernel->nodes[i].b == array)
      return true;
  return false;
}

struct index_use *indices_find(const struct acc_kernel *kernel, int *count) {
  struct index_use *uses = allocate(kernel->array_count, sizeof *uses);
  *count = 0;
  for (int64_t array = 0; array < kernel->array_count; array++)
    if (is_index_array(kernel, array))
      uses[(*count)++] = use_of(kernel, array);
  return uses;
}

void indices_free(struct index_use *uses, int count) {
  for (int i = 0; i < count; i++)
    free(uses[i].bounds);
  free(uses);
}

/* A load that straddles two elements is neither of them. */
static bool is_aligned(const struct form *offset, const struct binding *binding) {
  const struct summary *summary = binding->summary;
  struct form rest = form_without_multiples(offset, summary->element_bytes);
  return form_is_constant(&rest) &&
         (binding->offset + rest.constant - summary->bytes.start) % summary->element_bytes == 0;
}

struct spread indices_spread(const struct binding *bindings, struct acc_node node,
                             const struct form *offset) {
  const struct binding *binding = bindings ? &bindings[node.b] : NULL;
  if (!binding || !binding->summary || offset->state != FORM_KNOWN || !is_aligned(offset, binding))
    return (struct spread){0};
  const struct summary *summary = binding->summary;
  bool exact = false;
  struct ranges loaded = box_ranges(form_box(offset, binding->offset, summary->element_bytes),
                                    summary->bytes, MOST_PIECES, &exact);
  struct spread spread = summary_spread(summary, &loaded);
  ranges_free(&loaded);
  return spread;
}

struct form indices_form(int64_t variable, struct spread spread) {
  return spread.count
             ? form_interval(variable, spread.parts[0].low, spread.parts[spread.count - 1].high)
             : form_unknown();
}
