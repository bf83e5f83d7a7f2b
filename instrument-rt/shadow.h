/* The story of each element of each mapped allocation, and the flows that reads of them make.
 * Built for millions of accesses from a few sites to elements with a few stories: what an access
 * does is worked out once an epoch for each site and tag, as a step, and the elements that take a
 * step are counted a run at a time. It has no global state, and knows sites only by number. */
#ifndef ACCCLUSTER_INSTRUMENT_SHADOW_H
#define ACCCLUSTER_INSTRUMENT_SHADOW_H

#include "cohorts.h"

/* How an element is accessed. */
enum way_of_access {
  READS = 1,
  WRITES = 2,
  CHANGES = 4,   /* it writes a value that was not there */
  ON_DEVICE = 8, /* otherwise on the host */
  CONTENDS = 16, /* with other iterations of a parallel loop */
  PERHAPS = 32,  /* the program may not need it, so it counts only if it finds a good value */
};

struct flow {
  struct flow *next, *alike; /* in its array, and with its signature */
  struct story story;
  int32_t reader;
  enum side side;
  bool is_stale;
  int64_t bytes;
  struct byteset elements;
};

/* Allocations that are recorded as one. */
struct array {
  struct flow *flows;
  int64_t flow_count;
  struct notes notes;
  const char *doubt; /* why its flows may be incomplete, or null */
  /* The rest is not the shadow's. */
  struct array *next; /* of those that were first mapped at its point */
  const char *name, *storage;
  int32_t site;
  int64_t id, clause, bytes, element_bytes, allocations;
};

/* One allocation. Until it is first mapped it has no tags, and only remembers which bytes the host
 * has written. All of those are credited to the last write, which leaves fewer points at which a
 * transfer seems to serve them, never more. */
struct object {
  struct range host; /* addresses */
  struct array *array;
  int32_t *tags;    /* one for each cell of 1 << shift bytes */
  uint32_t *stamps; /* likewise, or null: the iteration of the cell's rival */
  int shift;
  int32_t site, writer;
  int32_t birth_tag, writer_tag; /* the second is 0 until a write has met a point */
  bool awaits_point;
  struct range run; /* written too */
  struct byteset written;
  struct notes notes;
  struct object *previous, *next;
  /* The rest is not the shadow's. */
  const char *storage;
  int64_t serial; /* changes when the object ends or gets tags */
  struct {
    int32_t site, first_mark;
    int64_t tick;
  } escape; /* the latest */
};

/* It begins as an acc_stride. */
struct step {
  struct range run;      /* of the elements that have taken it, and are not counted yet */
  int32_t tag, old_tag;  /* that it leads to, and from */
  int64_t key;           /* its site and way */
  bool is_idle;          /* there is nothing to count */
  bool stamps;           /* the iteration becomes the cell's */
  struct handling rival; /* has a site if this conflicts with it, should the iterations differ */
  struct step *alike, *next; /* from its mark, and in the epoch */
  struct cohort *from, *to;
  struct flow *flow;
  struct byteset *written;
};

struct shadow {
  struct cohorts cohorts;
  struct step *steps, *spare_steps;
  struct object *objects;
  int64_t cell_count;        /* with one for each object */
  struct object **unsettled; /* have no tags, and were written since the last point */
  size_t unsettled_count, unsettled_capacity;
  int32_t **retired; /* tags that a running kernel may still look at */
  size_t retired_count, retired_capacity;
  int32_t spare_marks; /* how many may pile up, besides those in proportion to the cells */
};

void shadow_start(struct shadow *shadow);

/* The caller owns the object, sets `host` and `site`, and keeps its memory for ever. `origin` is
 * the side that has a value from the start. */
void shadow_add(struct shadow *shadow, struct object *object, enum side origin);
void shadow_remove(struct shadow *shadow, struct object *object);

/* Gives it tags. All that follows needs them, save shadow_access on the host. */
void shadow_track(struct shadow *shadow, struct object *object, struct array *array);

/* Makes the cells no wider than the lowest bit of `edges`. */
void shadow_narrow(struct shadow *shadow, struct object *object, int64_t edges);
void shadow_need_stamps(struct object *object);

/* Ranges are of offsets into the object. */
void shadow_access(struct shadow *shadow, struct object *object, struct range range, int32_t site,
                   int way);
void shadow_affect(struct shadow *shadow, struct object *object, struct range range,
                   enum effect effect);

/* Ends the epoch, and the point whose effects came before. */
void shadow_pass(struct shadow *shadow, int32_t point);
void shadow_end_epoch(struct shadow *shadow);

/* Brings the flows up to date. Returns whether any step had been taken since the last time. */
bool shadow_count(struct shadow *shadow);

/* ---- The parts of shadow_access, for callers in a hurry ---- */

static inline bool shadow_is_cell(const struct object *object, int64_t offset, int64_t bytes) {
  return bytes == (int64_t)1 << object->shift && !(offset & (bytes - 1));
}

static inline int64_t step_key(int32_t site, int way) { return (int64_t)site << 8 | way; }
static inline int32_t step_site(int64_t key) { return (int32_t)(key >> 8); }

struct step *shadow_find_step(struct shadow *shadow, int32_t tag, int64_t key);
void step_count(struct step *step, int64_t next_offset);

/* The step that the cell at `offset` takes. Its `bytes` are fewer at the end of an object. */
static inline struct step *shadow_step(struct shadow *shadow, struct object *object, int64_t offset,
                                       int64_t bytes, int64_t key) {
  int32_t *tag = &object->tags[offset >> object->shift];
  struct step *step = cohorts_mark(&shadow->cohorts, *tag)->steps;
  if (__builtin_expect(!step || step->key != key, false))
    step = shadow_find_step(shadow, *tag, key);
  if (step->is_idle)
    return step;
  *tag = step->tag;
  if (__builtin_expect(step->run.end != offset, false))
    step_count(step, offset);
  step->run.end = offset + bytes;
  return step;
}

/* After a step that contends: whether the iteration conflicts with an earlier one, *rival. */
static inline bool shadow_contend(struct object *object, int64_t offset, const struct step *step,
                                  uint32_t iteration, uint32_t *rival) {
  uint32_t *stamp = &object->stamps[offset >> object->shift];
  *rival = step->rival.rival ? *stamp : iteration;
  if (step->stamps)
    *stamp = iteration;
  return *rival != iteration;
}

void shadow_start_run(struct shadow *shadow, struct object *object, int64_t offset);

/* The host writes an object that has no tags. */
static inline void shadow_write_early(struct shadow *shadow, struct object *object,
                                      struct range range, int32_t site) {
  if (!object->awaits_point || object->run.end != range.start)
    shadow_start_run(shadow, object, range.start);
  object->run.end = range.end;
  object->writer = site;
}

#endif
