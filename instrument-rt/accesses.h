/* The hooks of a kernel's loads and stores. */
#ifndef ACCCLUSTER_INSTRUMENT_ACCESSES_H
#define ACCCLUSTER_INSTRUMENT_ACCESSES_H

#include "data/bind.h"
#include "pieces.h"
#include "sites.h"

/* The launch that is running. */
struct scene {
  struct runtime *runtime;
  struct site *point;
  const struct launch *launch;
  const struct bound_arrays *bound;
  const struct pieces *pieces[MAX_SLOTS]; /* one a slot; their objects have tags */
  bool is_contended[MAX_SLOTS];           /* likewise; then they have stamps too */
};

/* Readies the kernel's probes. The scene stays valid while it runs. */
void accesses_begin(const struct scene *next, const struct acc_unit *unit);

#endif
