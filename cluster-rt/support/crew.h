/* Copies memory with several threads, since one reaches a fifth of what a GPU's bus carries. */
#ifndef ACCCLUSTER_SUPPORT_CREW_H
#define ACCCLUSTER_SUPPORT_CREW_H

#include <stdint.h>

/* As memcpy. One thread at a time may call it. The helpers last as long as the process. */
void crew_copy(char *to, const char *from, int64_t bytes);

#endif
