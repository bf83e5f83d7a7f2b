/* A block is one allocation on the devices, which the planner deals out among the ranks. It serves
 * one mapping, or several: the rows of an array of pointers, or host and device addresses. */
#ifndef ACCCLUSTER_DATA_BLOCK_H
#define ACCCLUSTER_DATA_BLOCK_H

#include "data/runtime.h"

/* A pointer in a block that has been attached. */
struct attachment {
  int64_t offset;
  int64_t count;  /* it is detached at 0 */
  int64_t value;  /* what the device's copy was given */
  int64_t inside; /* an address in the subarray that it was attached for, or 0 */
};

/* Where the pointers in a part of a block lead. */
struct row_set {
  struct row_set *next;
  struct range pointers;
  uint64_t row_changes, insertions; /* the table's, when this was worked out */
  bool has_strays;                  /* some word could be a pointer, but to nothing present */
  struct block *target;             /* null if none leads anywhere */
  int64_t origin, scale; /* the pointer at offset x leads to origin + x * scale, unless that is 0 */
  struct block *table;   /* if it is, the ACC_ROW_TABLE, which the set owns */
};

/* At most 8 of a block's bytes, as the devices have them. */
struct known_value {
  struct range offsets; /* empty for none */
  uint64_t value;
};
enum { KNOWN_VALUES = 8 };

/* Some of a block's bytes that launches have used as an index array, since they last changed. */
struct inspection {
  struct inspection *next;
  struct range bytes;
  int64_t element_bytes;
  bool is_exact;
  bool is_stale; /* they have changed, but a launch may still be using the summary */
  int64_t launches;
  struct summary *summary; /* null until it is worth making */
  bool *is_restless;       /* to be set if they change before the summary has paid; or null */
};

/* See cargo.h. {0} for an ordinary block. */
struct cargo {
  int64_t host; /* the address of its first byte */
  bool uploads, downloads;
  bool is_spent; /* a pipeline has moved all that had to move, and the layout does not show it */
};

struct block {
  int64_t number; /* by which the executors know it */
  int64_t references;
  struct layout *layout;
  char *description;
  struct attachment *attachments; /* by offset */
  size_t attachment_count, attachment_capacity;
  /* A copy of a few of the devices' bytes, so that reading them again need not wait. */
  struct range mirrored;
  char *mirror;
  /* Values that launches have read: they outlast the mirror, and changes to their neighbours. */
  struct known_value *known; /* KNOWN_VALUES of them, or null */
  unsigned known_count;      /* ever; the oldest is replaced */
  struct row_set *row_sets;
  struct inspection *inspections;
  struct cargo cargo;
  bool is_written; /* by more than copies from the host's array */
  bool is_moving;  /* while mappings are gathered */
};

/* Its bytes are undefined, and the caller has the one reference. */
struct block *block_create(struct runtime *runtime, const struct acc_site *site,
                           const char *description, struct deal deal);
void block_release(struct runtime *runtime, struct block *block);

/* Counts the memory of the change from the block's windows to those of `next`, and ends the job if
 * a device has too little. Drivers may hand out memory that does not exist. The message gives
 * `not_split_because` unless that is null. */
void block_charge(struct runtime *runtime, const struct acc_site *site, const struct block *block,
                  const struct layout *next, const char *not_split_because);

/* Each of these drops what is remembered of bytes that may change. */
void block_forget_values(struct block *block, struct range changed);
void block_forget_bytes(struct block *block, struct range changed); /* and the values */
void block_forget_rows(struct runtime *runtime, struct block *block, struct range changed);

void block_drop_stale_inspections(struct block *block);

/* Frees the set that *link points to, and unlinks it. */
void block_drop_row_set(struct runtime *runtime, struct row_set **link);

/* The index of the first attachment that ends after `offset`, or the count. */
size_t block_seek_attachment(const struct block *block, int64_t offset);

/* The one at `offset`, which is made, detached, if there is none. Valid until the next is made. */
struct attachment *block_attachment(struct block *block, int64_t offset);

/* Null unless the pointer at `offset` is attached. */
struct attachment *block_find_attached(const struct block *block, int64_t offset);

#endif
