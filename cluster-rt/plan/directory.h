/* A layout turned inside out: from a byte to one rank, by bisection. With it, planning never asks
 * every rank on behalf of every other. */
#ifndef ACCCLUSTER_PLAN_DIRECTORY_H
#define ACCCLUSTER_PLAN_DIRECTORY_H

#include "plan/layout.h"

struct listing {
  struct range bytes;
  int rank;
};

/* The listings ascend and do not overlap. The caller frees `items`. */
struct directory {
  struct listing *items;
  size_t count, capacity;
};

struct directory directory_of_owners(const struct layout *layout);

/* One holder for each byte that has any: its owner, if that is one. */
struct directory directory_of_holders(const struct layout *layout);

/* The index of the first listing that ends after `byte`, or the count. */
size_t directory_seek(const struct directory *directory, int64_t byte);

#endif
