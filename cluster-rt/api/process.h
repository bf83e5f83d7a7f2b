/* The process's one runtime, from before main to after it. */
#ifndef ACCCLUSTER_API_PROCESS_H
#define ACCCLUSTER_API_PROCESS_H

#include "data/runtime.h"

/* Every entry point runs between these two, which let one thread in at a time. */
struct runtime *process_enter(const struct acc_site *site);
void process_leave(void);

/* After entering: charges the site with what the call costs until it leaves. */
void process_charge(const struct acc_site *site);
/* The call that is being charged is a CALL_DIRECTIVE unless this says otherwise. */
void process_count_as(enum call_kind kind);

struct work {
  struct runtime *runtime;
  int64_t queue;
  bool on_device; /* the current device is not the host */
};

/* The same, for one that may use the devices' data. `queue` is the argument of async. */
struct work process_begin(const struct acc_site *site, int64_t queue);
void process_end(struct work work);

/* The site of a routine of openacc.h, for use inside it. */
#define HERE (&(struct acc_site){__func__, 0})

/* A routine's pointer and size. Call it before entering; it ends the job if the size is absurd. */
struct range process_range(const struct acc_site *site, const void *start, size_t bytes);

/* Without entering first: waits for all queued work, unless the runtime has shut down. */
void process_drain(void);

/* Call it after a kernel has been built and has run. */
void process_note_build(void);

#endif
