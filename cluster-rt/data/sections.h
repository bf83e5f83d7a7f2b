/* A directive's clauses as contiguous ranges of host memory. */
#ifndef ACCCLUSTER_DATA_SECTIONS_H
#define ACCCLUSTER_DATA_SECTIONS_H

#include "data/runtime.h"

struct section {
  const struct acc_clause *clause;
  struct range host;           /* may be empty */
  int64_t base;                /* the address of its index 0 */
  int64_t pointer;             /* where that was loaded from, or 0 */
  int level;                   /* how many pointers lead to it from the clause's base */
  bool has_pointers;           /* it is the pointers to the next level's rows, and no data */
  bool held, attached, vacant; /* what entering it did */
};

/* By clause, and then by level. {0} is none, and the owner frees `items`. */
struct sections {
  struct section *items;
  size_t count, capacity;
};

#define FOR_EACH_SECTION(section, sections)                                                        \
  for (struct section * (section) = (sections)->items;                                             \
       (section) != (sections)->items + (sections)->count; (section)++)

#define FOR_EACH_CLAUSE(clause, directive)                                                         \
  for (const struct acc_clause *(clause) = (directive)->clauses;                                   \
       (clause) != (directive)->clauses + (directive)->clause_count; (clause)++)

/* The clause with just the dimensions of one level, which start from `base`. */
struct acc_clause clause_level(const struct acc_clause *clause, int level, int64_t base);
int clause_last_level(const struct acc_clause *clause);

/* A hash of the clause's shape and of all the pointers that it follows. */
uint64_t clause_signature(const struct acc_clause *clause);

/* Ends the job if the clause's lengths make no sense, or it has gaps and is not an update's. */
void clause_check(struct runtime *runtime, const struct acc_site *site,
                  const struct acc_clause *clause);

/* Prints "'u[0:4096]' problem", and ends the job. */
_Noreturn void clause_fail(struct runtime *runtime, const struct acc_site *site,
                           const struct acc_clause *clause, const char *problem);

/* Appends a checked clause's sections, down to `last_level`. */
void sections_add(struct sections *sections, const struct acc_clause *clause, int last_level);

/* Whether all of a section is present; ends the job if only part is. */
bool section_is_present(struct runtime *runtime, const struct acc_site *site,
                        const struct section *section);

#endif
