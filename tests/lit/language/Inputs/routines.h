struct gas {
  double *table;
  int size;
};

extern double offset;
#pragma acc declare create(offset)

#pragma acc routine seq
double lookup(const struct gas *gas, int i);
#pragma acc routine seq
void smooth(double *out, const double *in, int i);
#pragma acc routine seq
double blend(double a, double b);

void set_gain(double value);
