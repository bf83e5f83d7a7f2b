/* The reduction operators, on values kept in the low bytes of a word. */
#ifndef ACCCLUSTER_SUPPORT_REDUCE_H
#define ACCCLUSTER_SUPPORT_REDUCE_H

#include "acccluster/abi.h"

int64_t type_bytes(enum acc_type type);

/* Ignores the operands' other bytes. Integers wrap around. */
uint64_t reduce(enum acc_reducer reducer, enum acc_type type, uint64_t a, uint64_t b);

/* Combines `count` words, `stride` apart, into `total`, in order. */
uint64_t reduce_words(enum acc_reducer reducer, enum acc_type type, uint64_t total,
                      const uint64_t *words, int64_t count, int64_t stride);

/* Combines each element of `part` into that of `total`. The type may be complex. */
void reduce_array(enum acc_reducer reducer, int64_t type, void *total, const void *part,
                  int64_t bytes);

/* The value that leaves any other unchanged. */
uint64_t reduce_identity(enum acc_reducer reducer, enum acc_type type);

#endif
