/* The present table: which host bytes have a copy on the devices. */
#ifndef ACCCLUSTER_DATA_TABLE_H
#define ACCCLUSTER_DATA_TABLE_H

#include "plan/layout.h"

struct mapping {
  struct range host; /* addresses */
  int64_t number;    /* by which the executors know it */
  int64_t structured, dynamic;
  struct layout *layout;
  /* Index 0 of the clause that made it, and of the one that named it last. Either may lie outside
   * the mapping, and then so does a kernel's pointer. */
  int64_t base, latest_base;
  uint64_t made_by, named_by; /* directives, numbered in order of execution */
  struct acc_site site;
  char *description; /* such as "'u[0:4096]'" */
  bool copied_in;
};

/* {0} is empty. */
struct table {
  struct mapping **mappings; /* by address; they do not overlap */
  size_t count, capacity;
  int64_t *spare_numbers;
  size_t spare_count, spare_capacity;
  /* The bases of the zero-length subarrays in open regions: present, with nothing to map. */
  int64_t *empty_bases;
  size_t empty_count, empty_capacity;
  uint64_t directives;
};

static inline int64_t address_of(const void *pointer) { return (int64_t)(intptr_t)pointer; }

/* The index of the first mapping that ends after `address`, or the count. */
size_t table_seek(const struct table *table, int64_t address);

/* The lowest mapping that overlaps `host`, or null. */
struct mapping *table_find(const struct table *table, struct range host);

/* The table owns the mapping; only its range and number are set. */
struct mapping *table_insert(struct table *table, struct range host);
void table_remove(struct table *table, struct mapping *mapping);

void table_add_empty(struct table *table, int64_t base);
void table_remove_empty(struct table *table, int64_t base);
bool table_has_empty(const struct table *table, int64_t base);

#endif
