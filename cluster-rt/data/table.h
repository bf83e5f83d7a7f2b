/* The present table: which addresses stand for bytes on the devices. */
#ifndef ACCCLUSTER_DATA_TABLE_H
#define ACCCLUSTER_DATA_TABLE_H

#include "acccluster/abi.h"
#include "support/host.h"

enum mapping_kind {
  MAPPING_CLAUSE,    /* host memory, present until its counts are zero */
  MAPPING_LENT,      /* host memory, from acc_map_data to acc_unmap_data */
  MAPPING_HANDLE,    /* the device addresses of another mapping */
  MAPPING_ALLOCATED, /* device addresses, from acc_malloc to acc_free */
};

enum { RECENT_ALIASES = 8 };

struct alias {
  int64_t base;
  uint64_t name; /* a hash */
};

struct mapping {
  struct range host; /* addresses */
  enum mapping_kind kind;
  struct block *block;
  int64_t offset; /* of its first byte in the block */
  int64_t structured, dynamic;
  /* The address of that byte on the other side: on the device for host memory, and on the host for
   * a handle. 0 if there is none yet. */
  int64_t twin;
  /* Index 0 of the clause that made it, and the latest clauses that named it, newest first. A base
   * may lie outside the mapping, and then so does a kernel's pointer. */
  int64_t base;
  struct alias aliases[RECENT_ALIASES];
  uint64_t made_by, named_by; /* directives, numbered in order of execution */
  struct acc_site site;
  char *description; /* such as "'u[0:4096]'" */
  bool copied_in;
  bool is_transient; /* it lasts one synchronous compute construct, so the host's copy cannot change
                      */
  bool in_rows;      /* something that is remembered about rows of pointers depends on it */
};

/* A base that an open region names, though nothing is mapped for it. */
struct vacancy {
  int64_t base;
  bool may_copy; /* the clause is no_create, and not a subarray of no length */
};

/* {0} is empty. */
struct table {
  /* By address; they do not overlap. The spare room is kept after the first `gap` of them, where
   * the last change was, so the rows of an array come and go in constant time each. */
  struct mapping **mappings;
  size_t count, capacity, gap;
  struct vacancy *vacancies;
  size_t vacancy_count, vacancy_capacity;
  uint64_t directives, insertions;
  uint64_t row_changes; /* how often a mapping that is in_rows has moved or gone */
};

static inline bool mapping_is_on_host(const struct mapping *mapping) {
  return mapping->kind == MAPPING_CLAUSE || mapping->kind == MAPPING_LENT;
}

/* Where an address lies in the mapping's block. */
static inline int64_t mapping_offset(const struct mapping *mapping, int64_t address) {
  return mapping->offset + (address - mapping->host.start);
}

/* Whether they are in one block, and as far apart there as on the host. */
static inline bool mappings_lie_as_on_host(const struct mapping *a, const struct mapping *b) {
  return a->block == b->block && mapping_offset(a, b->host.start) == b->offset;
}

static inline struct mapping *table_at(const struct table *table, size_t i) {
  return table->mappings[i < table->gap ? i : i + table->capacity - table->count];
}

/* The index of the first mapping that ends after `address`, or the count. */
size_t table_seek(const struct table *table, int64_t address);

/* The lowest mapping that overlaps `host`, or null. */
struct mapping *table_find(const struct table *table, struct range host);

/* The next one after `mapping` that does. */
struct mapping *table_next(const struct table *table, const struct mapping *mapping,
                           struct range host);

#define FOR_EACH_MAPPING(item, table, range)                                                       \
  for (struct mapping * (item) = table_find(table, range); (item);                                 \
       (item) = table_next(table, item, range))

/* Whether mappings of one block cover all of `host`, as adjacent rows may. */
bool table_covers(const struct table *table, struct range host);

/* The table owns the mapping; only its range is set. */
struct mapping *table_insert(struct table *table, struct range host);
void table_remove(struct table *table, struct mapping *mapping);

void table_add_vacancy(struct table *table, struct vacancy vacancy);
void table_remove_vacancy(struct table *table, int64_t base);
const struct vacancy *table_find_vacancy(const struct table *table, int64_t base); /* the latest */

#endif
