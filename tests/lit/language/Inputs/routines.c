#include "routines.h"

double offset;
static double gain;
#pragma acc declare create(gain)

void set_gain(double value) {
  gain = value;
#pragma acc update device(gain)
}

static int wrap(int i, int size) { return i % size; }

double lookup(const struct gas *gas, int i) {
  return gain * gas->table[wrap(i, gas->size)] + offset;
}

void smooth(double *out, const double *in, int i) { *out = blend(in[i - 1], in[i + 1]); }
