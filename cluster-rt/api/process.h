/* The process's one runtime, from before main to after it. */
#ifndef ACCCLUSTER_API_PROCESS_H
#define ACCCLUSTER_API_PROCESS_H

#include "data/runtime.h"

/* Every entry point runs between these two, which let one thread in at a time. */
struct runtime *process_enter(const struct acc_site *site);
void process_leave(void);

/* Call it after a kernel has been built and has run. */
void process_note_build(void);

#endif
