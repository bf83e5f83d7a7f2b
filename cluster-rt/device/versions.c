#include "device/versions.h"

#include "support/cache.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Another tactic would round some sum differently, and a run must be repeatable. */
static bool is_tunable(const struct device *device, const struct program *program) {
  for (int64_t i = 0; i < program->reduction_count; i++)
    if (program->reductions[i].type >= ACC_FLOAT && program->reductions[i].reducer <= ACC_PRODUCT)
      return false;
  return !device->processor.keeps_tactics && !program->has_parts && !program->is_untuned &&
         program->specialties.teams == ACC_NO_TEAMS;
}

static void start(const struct device *device, const struct program *program,
                  struct version_state *state, const struct workload *workload) {
  memcpy(state->counts, workload->counts, sizeof state->counts);
  state->tuner.known.best = tactic_choose(&program->specialties, workload, &device->processor);
  if (!is_tunable(device, program))
    return;
  state->key =
      format_text("tactic 1\n%s\n%d %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 "\n%s",
                  device->identity, device->processor.is_gpu, workload->counts[0],
                  workload->counts[1], workload->counts[2], workload->depth, program->source);
  size_t bytes = 0;
  void *known = cache_load(device->cache, state->key, &bytes);
  if (known && bytes == sizeof state->tuner.known)
    memcpy(&state->tuner.known, known, bytes);
  free(known);
}

bool version_tactic(const struct device *device, struct program *program, struct version version,
                    const struct workload *workload, bool may_tune, struct tactic *tactic) {
  if (!version.number) {
    *tactic = tactic_choose(&(struct acc_specialties){.gpu_tile = {1, 1}, .cpu_tile = {1, 1}},
                            workload, &device->processor);
    return false;
  }
  struct version_state *state = &program->versions[version.number - 1];
  if (!state->counts[0])
    start(device, program, state, workload);
  *tactic = state->tuner.known.best;
  return state->key && may_tune && version.may_build &&
         memcmp(state->counts, workload->counts, sizeof state->counts) == 0 &&
         tuner_next(&state->tuner, &program->specialties, &device->processor, tactic);
}

void version_record(const struct device *device, struct program *program, struct version version,
                    int64_t time, int64_t total) {
  struct version_state *state = &program->versions[version.number - 1];
  if (tuner_record(&state->tuner, time, total))
    cache_store(device->cache, state->key, &state->tuner.known, sizeof state->tuner.known);
}
