#include "plan/chunks.h"

#include "support/integers.h"

#include <math.h>

double chunks_time(const struct pipeline_model *model, int64_t chunk) {
  double count = (double)divide_up(model->iterations, chunk), first = 0, slowest = 0;
  for (const struct stage *stage = model->stages; stage < model->stages + STAGE_COUNT; stage++) {
    double each =
        stage->per_chunk + stage->per_iteration * (double)smaller(chunk, model->iterations);
    first += each;
    slowest = fmax(slowest, count * stage->per_chunk +
                                (double)model->iterations * stage->per_iteration - each);
  }
  return first + slowest;
}

int64_t chunks_choose(const struct pipeline_model *model) {
  int64_t all = divide_up(model->iterations, model->wave), best = all;
  for (int64_t waves = 1; waves < all; waves += 1 + waves / 16)
    if (chunks_time(model, waves * model->wave) < chunks_time(model, best * model->wave))
      best = waves;
  return best * model->wave;
}
