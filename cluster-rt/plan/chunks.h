/* How many iterations go into each chunk of a pipeline. */
#ifndef ACCCLUSTER_PLAN_CHUNKS_H
#define ACCCLUSTER_PLAN_CHUNKS_H

#include <stdint.h>

/* In nanoseconds. */
struct stage {
  double per_chunk, per_iteration;
};

/* Each stage has a resource of its own. Uploads and downloads share the threads that stage them. */
enum { STAGE_LINK, STAGE_COPY, STAGE_KERNEL, STAGE_COUNT };

struct pipeline_model {
  int64_t iterations;
  int64_t wave; /* the iterations that fill the device once */
  struct stage stages[STAGE_COUNT];
};

/* The first chunk passes every stage, and each of the others adds the time of the slowest. */
double chunks_time(const struct pipeline_model *model, int64_t chunk);

/* A whole number of waves whose time is within a few percent of the least. */
int64_t chunks_choose(const struct pipeline_model *model);

#endif
