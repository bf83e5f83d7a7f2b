/* When the recording is saved: now and then while the program runs, and however it ends. */
#ifndef ACCCLUSTER_INSTRUMENT_LIFETIME_H
#define ACCCLUSTER_INSTRUMENT_LIFETIME_H

#include "data/runtime.h"

/* Before main. Ends the process if the database could not be written. */
void lifetime_start(const struct runtime *runtime);

/* The program has called the runtime. A forked child that never does has nothing of its own. */
void lifetime_note_use(void);

/* The runtime is about to end the process. The caller is inside the guard. */
void lifetime_end_with_error(void);

#endif
