/* Times the communication scheduler on 1,024 ranks with 16 sends each, and verifies what it times.
 */
#include "bench.h"

#include "comm/steps.h"
#include "support/random.h"

enum { RANKS = 1024, SENDS = 16, TRIALS = 5 };
enum shape { SHIFTS, PERMUTATIONS, RANDOM, SHARED, SHAPES };

static int receiver_for(enum shape shape, int from, int send, const int *order, uint64_t *seed) {
  if (shape == PERMUTATIONS)
    return order[(from + 1) % RANKS];
  return (from + 1 + (shape == SHIFTS ? 7 * send : random_below(seed, RANKS - 1))) % RANKS;
}

/* With SHARED, a rank's last four sends are one message. */
static struct pattern make(enum shape shape, uint64_t seed) {
  enum { SHARERS = 4 };
  struct pattern pattern = {.rank_count = RANKS};
  int order[RANKS];
  for (int rank = 0; rank < RANKS; rank++)
    order[rank] = rank;
  for (int send = 0; send < (shape == SHARED ? SENDS - SHARERS : SENDS); send++) {
    if (shape == PERMUTATIONS)
      random_shuffle(&seed, order, RANKS);
    for (int place = 0; place < RANKS; place++) {
      pattern_add_message(&pattern, order[place], 4096);
      pattern_add_receiver(&pattern, receiver_for(shape, place, send, order, &seed));
    }
  }
  for (int from = 0; shape == SHARED && from < RANKS; from++) {
    pattern_add_message(&pattern, from, 4096);
    for (int i = 0, to = from; i < SHARERS; i++)
      pattern_add_receiver(&pattern, (to += 1 + random_below(&seed, RANKS / SHARERS - 1)) % RANKS);
  }
  return pattern;
}

static void measure(enum shape shape, const char *name) {
  struct pattern pattern = make(shape, 1);
  double least = INFINITY, most = 0;
  int count = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    double start = now();
    struct steps steps = steps_schedule(&pattern);
    double time = (now() - start) * 1e3;
    least = fmin(least, time);
    most = fmax(most, time);
    char *fault = steps_verify(&pattern, &steps);
    if (fault) {
      fprintf(stderr, "%s: %s\n", name, fault);
      exit(1);
    }
    count = steps.count;
    free(steps.sends);
  }
  printf("| %-12s | %5d | %5d | %8.1f | %7.1f |\n", name, count, steps_lower_bound(&pattern), least,
         most);
  pattern_free(&pattern);
}

int main(void) {
  static const char *const names[SHAPES] = {"shifts", "permutations", "random", "some shared"};
  puts("| pattern      | steps | bound | least ms | most ms |\n"
       "| ---          |   --: |   --: |      --: |     --: |");
  for (enum shape shape = 0; shape < SHAPES; shape++)
    measure(shape, names[shape]);
  return 0;
}
