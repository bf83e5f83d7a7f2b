#include "sketch.h"

#include <assert.h>

void sketch_begin(struct sketch *sketch, int loop_count, int array_count) {
  static const char *const names[SKETCH_ARRAYS] = {"a", "b", "c"};
  *sketch = (struct sketch){
      .kernel = {.site = {"sketch.c", 7},
                 .loop_count = loop_count,
                 .loops = sketch->loops,
                 .array_count = array_count,
                 .arrays = sketch->arrays,
                 .nodes = sketch->nodes,
                 .accesses = sketch->accesses},
      .loops = {{.index_name = "i", .axis = loop_count - 1}, {.index_name = "j", .axis = 0}}};
  for (int i = 0; i < SKETCH_ARRAYS; i++)
    sketch->arrays[i] = (struct acc_array){.name = names[i], .element_bytes = 8};
}

int64_t node(struct sketch *sketch, enum acc_operation operation, int64_t a, int64_t b) {
  assert(sketch->kernel.node_count < SKETCH_NODES);
  sketch->nodes[sketch->kernel.node_count] = (struct acc_node){operation, a, b};
  return sketch->kernel.node_count++;
}

int64_t number(struct sketch *sketch, int64_t value) {
  return node(sketch, ACC_OP_CONSTANT, value, 0);
}

int64_t plus(struct sketch *sketch, int64_t a, int64_t value) {
  return node(sketch, ACC_OP_ADD, a, number(sketch, value));
}

int64_t times(struct sketch *sketch, int64_t a, int64_t value) {
  return node(sketch, ACC_OP_MULTIPLY, a, number(sketch, value));
}

int64_t index_plus(struct sketch *sketch, int loop, int64_t value) {
  return plus(sketch, node(sketch, ACC_OP_INDEX, loop, 0), value);
}

int64_t cell(struct sketch *sketch, int64_t row, int64_t columns, int64_t column) {
  return node(sketch, ACC_OP_ADD, times(sketch, row, columns), column);
}

void touch(struct sketch *sketch, int array, int64_t element, int64_t flags) {
  assert(sketch->kernel.access_count < SKETCH_ACCESSES);
  sketch->accesses[sketch->kernel.access_count++] = (struct acc_access){
      .array = array, .offset = times(sketch, element, 8), .bytes = 8, .flags = flags};
}
