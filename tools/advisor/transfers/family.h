/* A family is some arrays that directives treat alike, and the plan for their transfers: what the
 * source has now, with the changes chosen so far. Most have one array. Those that a function is
 * called with, or whose pointers are swapped, belong together. */
#ifndef ACCCLUSTER_ADVISOR_FAMILY_H
#define ACCCLUSTER_ADVISOR_FAMILY_H

#include "findings/finding.h"
#include "model/cover.h"

/* As text for the scope of a directive. With a rank of 0, which elements it has is not known. */
struct subarray {
  int rank;
  const char *lower[MAX_RANK], *length[MAX_RANK];
};

typedef LIST(struct subarray) subarrays;

/* An entry's statement at one call of its function. */
struct instance {
  const struct moment *moment;
  struct symbol *base;
  const struct formula *offset;
};

enum form { FORM_REGION, FORM_ENTER, FORM_EXIT, FORM_UPDATE, FORM_IMPLICIT, FORM_PRESENT };

struct cost {
  int64_t bytes, transfers, waits;
};

/* One array in one directive, which the source has or the plan adds. */
struct entry {
  enum form form;
  const struct statement *statement;
  const struct item *item; /* null if it is implicit or new */
  const char *name;
  const char *view; /* a new pointer to the rows of a flat array, which its subarrays are of */
  struct subarray whole;
  LIST(struct instance) instances;
  subarrays parts[SIDES]; /* what goes to each side; plans share these, so they never change */
  bool is_changed[SIDES];
  bool is_idle;     /* its data is always present already */
  bool is_reliable; /* it transfers whenever it is reached */
  const char *obstacle;
  /* A new entry lies beside its statement, or round it, and has the geometry of another. */
  bool is_new, is_after;
  size_t pattern, owner; /* the owner's finding speaks for it */
  /* What has been changed and not yet reported. */
  struct advice {
    const char *rule, *message, *withheld;
    struct place place;
    bool is_observed;
    struct cost saving;
    LIST(struct note) notes;
  } advice;
};

typedef LIST(struct entry) plan;

struct family {
  const struct model *model;
  symbols classes;
  plan entries;
  LIST(const struct array *) arrays;
  const struct grid *grid; /* if some entries have views; its events then have that rank */
  bool has_rows;           /* that pointers lead to, as in `double **` */
  bool is_queued;          /* some directive that moves or uses its arrays has `async` or `wait` */
  bool is_declared;        /* a `declare` at file scope makes them present */
  const char *doubt;       /* why none of its changes can be trusted, or null */
};

bool family_has(const struct family *family, struct symbol *pointer);
/* Whether a routine of openacc.h moves or maps one of its arrays there; anywhere for null. */
bool family_has_routine_in(const struct family *family, const struct moment *moment);
plan plan_copy(const struct family *family);

/* Adds a new entry for `name` at the statement, with no transfers. Returns null if the name does
 * not lead to one of the family's arrays there. */
struct entry *family_add(struct family *family, enum form form, const struct statement *statement,
                         const char *name, size_t pattern);

/* Whether it may carry a part of what it names. That takes a new directive for `enter data` and
 * `exit data`, which would not be on their queue. */
bool entry_may_be_partial(const struct family *family, const struct entry *entry);
/* Returns false if its name cannot be followed at some call. */
bool entry_find_instances(const struct model *model, struct entry *entry);
bool entry_is_whole(const struct entry *entry, enum side to);
bool entry_has_use(const struct entry *entry, const struct use *use);
struct position entry_position(const struct entry *entry, const struct instance *instance,
                               enum side to);
bool uses_queue(const struct statement *directive);
bool moment_holds(const struct moment *outer, const struct moment *inner);
/* A region of the plan, other than `entry`, that the instance is in; only a new one if so asked. */
const struct entry *enclosing_region(const struct family *family, const struct entry *entry,
                                     const struct instance *instance, bool only_new);

struct section subarray_section(const struct subarray *subarray, const struct instance *instance);
/* Its rank is 0 if the scope cannot name the section. */
struct subarray section_subarray(struct section section, const struct instance *instance);
/* `given` if it means the section at the moment too, and otherwise other words for that. */
struct subarray subarray_restate(const struct subarray *given, struct section section,
                                 const struct moment *moment);
/* A variable that holds the pointer there, by choice the one that it came from; or null. */
const char *scope_name(const struct moment *moment, const struct symbol *pointer);
/* With a rank of 0 unless each extent is known. */
struct subarray whole_variable(const char *const *shape, size_t rank);
/* An array variable's extent in the terms of its declaration, or null. */
const char *declared_extent(const struct entry *entry, int dimension);
bool subarray_equal(const struct subarray *a, const struct subarray *b);
subarrays subarrays_of(struct subarray subarray);
const char *subarray_text(const struct entry *entry, const struct subarray *subarray);

#endif
