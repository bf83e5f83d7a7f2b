/* All-pairs gravity: much arithmetic on little data, which every rank needs whole in each step. The
 * bodies start at rest on a tilted ring, which shrinks and stays a ring, so following its radius
 * gives every expected position. */
#include "bench.h"

/* The second is the first to need positions that other ranks have written. */
enum { WARM_UP_STEPS = 2 };
/* The run is short beside the ring's collapse, and close pairs are softened, so that rounding does
 * not grow. */
#define DURATION 0.5
#define SOFTENING 0.01

static inline double attraction(double x, double y, double z) {
  double square = x * x + y * y + z * z + SOFTENING;
  return 1 / (square * sqrt(square));
}

static void advance(int n, double position[n][3], double velocity[n][3], double interval) {
#pragma acc parallel loop present(position[0:n][0:3], velocity[0:n][0:3])
  for (int i = 0; i < n; i++) {
    double pull_x = 0, pull_y = 0, pull_z = 0;
#pragma acc loop seq
    for (int j = 0; j < n; j++) {
      double x = position[j][0] - position[i][0], y = position[j][1] - position[i][1];
      double z = position[j][2] - position[i][2], strength = attraction(x, y, z);
      pull_x += strength * x;
      pull_y += strength * y;
      pull_z += strength * z;
    }
    velocity[i][0] += interval * pull_x / n;
    velocity[i][1] += interval * pull_y / n;
    velocity[i][2] += interval * pull_z / n;
  }

#pragma acc parallel loop present(position[0:n][0:3], velocity[0:n][0:3])
  for (int i = 0; i < n; i++) {
    position[i][0] += interval * velocity[i][0];
    position[i][1] += interval * velocity[i][1];
    position[i][2] += interval * velocity[i][2];
  }
}

static void place(int n, int body, double radius, double point[3]) {
  double angle = 2 * acos(-1) * body / n;
  point[0] = radius * cos(angle);
  point[1] = radius * sin(angle) * 0.6;
  point[2] = radius * sin(angle) * 0.8;
}

/* Body 0 lies on the x axis, and moves along it. */
static double radius_after(int n, int steps, double interval) {
  double radius = 1, speed = 0;
  for (int step = 0; step < steps; step++) {
    double pull = 0, other[3];
    for (int j = 0; j < n; j++) {
      place(n, j, radius, other);
      pull += attraction(other[0] - radius, other[1], other[2]) * (other[0] - radius);
    }
    speed += interval * pull / n;
    radius += interval * speed;
  }
  return radius;
}

int main(int argc, char **argv) {
  struct problem problem = read_problem(argc, argv, (struct problem){"nbody", 131072, 10});
  int n = problem.size, steps = WARM_UP_STEPS + problem.steps;
  double (*position)[3] = allocate(n, 3), (*velocity)[3] = allocate(n, 3);
  for (int i = 0; i < n; i++)
    place(n, i, 1, position[i]);

  double interval = DURATION / steps, start = 0, seconds;
#pragma acc data copy(position[0:n][0:3]) copyin(velocity[0:n][0:3])
  {
    for (int step = 0; step < steps; step++) {
      if (step == WARM_UP_STEPS) {
        wait_for_devices();
        start = now();
      }
      advance(n, position, velocity, interval);
    }
    wait_for_devices();
    seconds = now() - start;
  }

  long wrong = 0;
  double radius = radius_after(n, steps, interval), expected[3];
  for (int i = 0; i < n; i++) {
    place(n, i, radius, expected);
    for (int axis = 0; axis < 3; axis++)
      wrong += is_wrong(position[i][axis], expected[axis]);
  }
  free(position);
  free(velocity);
  return report(problem, wrong, seconds, 1e-9 * n * n, "Gpairs/s");
}
