#include "plan/chunks.h"
#include "support/integers.h"
#include "unit.h"

#include <math.h>

/* Each chunk enters a stage once it has left the one before, and the last chunk has left this. */
static double simulate(const struct pipeline_model *model, int64_t chunk) {
  double free_at[STAGE_COUNT] = {0}, now = 0;
  for (int64_t done = 0; done < model->iterations; done += chunk) {
    double length = (double)smaller(chunk, model->iterations - done);
    now = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
      now = free_at[stage] = fmax(now, free_at[stage]) + model->stages[stage].per_chunk +
                             model->stages[stage].per_iteration * length;
  }
  return now;
}

TEST(the_chunk_is_whole_waves_and_near_the_best_that_a_simulation_finds) {
  uint64_t seed = 11;
  for (int round = 0; round < 300; round++) {
    struct pipeline_model model = {.iterations = pick(&seed, 1, 100000),
                                   .wave = pick(&seed, 100, 2000)};
    for (int stage = 0; stage < STAGE_COUNT; stage++)
      model.stages[stage] =
          (struct stage){(double)pick(&seed, 0, 5000), (double)pick(&seed, 0, 50)};
    double best = INFINITY;
    for (int64_t chunk = model.wave; chunk < model.iterations + model.wave; chunk += model.wave)
      best = fmin(best, simulate(&model, chunk));
    int64_t chosen = chunks_choose(&model);
    assert_int_equal(chosen % model.wave, 0);
    assert_true(simulate(&model, chosen) <= 1.05 * best);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_chunk_is_whole_waves_and_near_the_best_that_a_simulation_finds),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
