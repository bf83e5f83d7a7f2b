/* Prints what a kernel's calls of printf left in its ACC_PRINT_LOG. */
#ifndef ACCCLUSTER_SUPPORT_PRINT_H
#define ACCCLUSTER_SUPPORT_PRINT_H

#include "acccluster/abi.h"

#include <stdio.h>

/* Prints the records in the `count` words, in the order in which the serial loops would have. It
 * stops reading at a record that is cut short or has no valid format. */
void print_records(FILE *out, const struct acc_kernel *kernel, const struct acc_bounds *bounds,
                   const uint64_t *words, int64_t count);

#endif
