/* The parts of generated code that are made from the pattern. They suit every target. */
#ifndef ACCCLUSTER_TOOL_PARTS_H
#define ACCCLUSTER_TOOL_PARTS_H

#include "comm/steps.h"
#include "layout.h"

struct generator {
  const struct pattern *pattern;
  const struct steps *steps;
  struct buffer_layout layout;
  bool nonblocking;
  FILE *file;
};

void put_constants(const struct generator *generator);
void put_delivery_rows(const struct generator *generator);
void put_steps(const struct generator *generator);

#endif
