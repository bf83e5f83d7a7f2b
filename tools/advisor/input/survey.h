/* What a recording says about its kernels' footprints, subscripts and launches. It leaves
 * recording.h out, which has other uses for some of the planner's names. */
#ifndef ACCCLUSTER_ADVISOR_SURVEY_H
#define ACCCLUSTER_ADVISOR_SURVEY_H

#include "acccluster/abi.h"
#include "input/program.h"
#include "plan/summary.h"

#include <sqlite3.h>

/* A subscript that analysis cannot work out, and its offsets from the iteration's own part. */
struct gauge {
  int64_t line, count;
  struct interval offsets;
  int64_t outside, example; /* how often the program's hint did not allow it, and the first case */
};

/* An offset that analysis can work out. `sample` orders those that are not constant. */
struct known_offset {
  int64_t sample, line;
  const char *text;
  bool is_constant;
};

/* One kernel's reads, or writes, in one dimension of one array. */
struct halo {
  struct surveyed *kernel;
  const char *array;
  int64_t dimension;
  bool writes;
  const char *hint;    /* the program's, or null */
  LIST(int64_t) given; /* its offsets, if all are constant */
  bool is_list;
  bool is_editable;
  struct span edit; /* its bracket; the place for a new hint; or the end of a first dimension */
  LIST(struct gauge) gauges;
  LIST(struct known_offset) known;
  bool is_irregular; /* it has known subscripts that no offset describes */
  int64_t ends[2];   /* the nodes that stand for a hint's least and greatest offset */
  /* For replays. */
  bool is_assumed, is_dropped; /* it has the assumed ends; or else, it has none */
  struct interval assumed;
};

/* What the compiler's remark says of one of a kernel's arrays. The two hints may be null. */
struct remark {
  int64_t array, dimension;
  const char *name, *text, *partition, *pattern;
};

struct surveyed {
  struct survey *survey;
  size_t number; /* among its kernels */
  struct place place;
  struct acc_kernel kernel;
  LIST(struct acc_access) hinted; /* its accesses if every halo were bounded */
  LIST(struct halo) halos;
  LIST(struct remark) remarks;
};

struct survey {
  const struct recording *recording; /* the caller sets this, and its number among them */
  size_t number;
  const char *path;
  struct json_t *json; /* it owns the texts */
  LIST(struct surveyed *) kernels;
  LIST(struct summary *) indices;
  LIST(int64_t) events; /* as in support/fold.h and data/itinerary.h */
  int64_t launches, kept_launches;
};

/* It is empty if the run ended before it had any. A damaged one ends the process. */
struct survey *survey_load(const struct program *program, sqlite3 *database, const char *path);
_Noreturn void survey_fail(const struct survey *survey);

/* For each node of the kernel, whether the halo's hint decides its value. The caller frees it. */
bool *halo_nodes(const struct halo *halo);

#endif
