#include "routines.h"

double blend(double a, double b) {
  static const double weights[] = {0.25, 0.75};
  return weights[a < b] * a + weights[a >= b] * b;
}
