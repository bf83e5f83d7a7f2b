/* printf, for arguments that a kernel recorded as words. */
#ifndef ACCCLUSTER_SUPPORT_FORMAT_H
#define ACCCLUSTER_SUPPORT_FORMAT_H

#include "acccluster/abi.h"

#include <stdio.h>

/* Prints the kernel's format `number`. A conversion that C lacks is printed as it stands. */
void format_print(FILE *out, const struct acc_kernel *kernel, int64_t number,
                  const uint64_t *arguments);

#endif
