/* Builds kernel descriptors as the compiler would. */
#ifndef ACCCLUSTER_TESTS_SKETCH_H
#define ACCCLUSTER_TESTS_SKETCH_H

#include "acccluster/abi.h"

enum { SKETCH_NODES = 128, SKETCH_ACCESSES = 16, SKETCH_ARRAYS = 3 };
enum { READ = ACC_READS | ACC_ALWAYS, WRITE = ACC_WRITES | ACC_ALWAYS };

/* It points into itself, so it must not be copied. */
struct sketch {
  struct acc_kernel kernel;
  struct acc_loop loops[2];
  struct acc_array arrays[SKETCH_ARRAYS]; /* named a, b and c */
  struct acc_node nodes[SKETCH_NODES];
  struct acc_access accesses[SKETCH_ACCESSES];
};

void sketch_begin(struct sketch *sketch, int loop_count, int array_count);

/* Each of these returns a node. */
int64_t node(struct sketch *sketch, enum acc_operation operation, int64_t a, int64_t b);
int64_t number(struct sketch *sketch, int64_t value);
int64_t plus(struct sketch *sketch, int64_t a, int64_t value);
int64_t times(struct sketch *sketch, int64_t a, int64_t value);
int64_t index_plus(struct sketch *sketch, int loop, int64_t value);
int64_t cell(struct sketch *sketch, int64_t row, int64_t columns, int64_t column);

/* An access to the 8-byte element whose subscript is a node. */
void touch(struct sketch *sketch, int array, int64_t element, int64_t flags);

#endif
