/* What the runtime keeps about each kernel that has been launched. */
#ifndef ACCCLUSTER_DATA_KERNELS_H
#define ACCCLUSTER_DATA_KERNELS_H

#include "data/specialise.h"
#include "plan/planner.h"

enum { KERNEL_BUCKETS = 256, REASON_BYTES = 256 };

struct kernel_record {
  struct kernel_record *next; /* in its bucket */
  struct kernel_memo memo;
  int64_t number;  /* by which the executors know it */
  int64_t *scales; /* one an array: an ACC_ROWS array's at the last launch */
  int64_t *loaded; /* one a load: its value at the last launch */
  struct versions versions;
  double light_work;    /* of its launches that were not worth a version by themselves */
  double time_for_work; /* nanoseconds a memory access, if a pipeline has timed it; otherwise 0 */
  int64_t chunk;        /* the iterations in one, in its latest pipeline; otherwise 0 */
  bool sent;
  bool on_host;       /* then it has no memo */
  uint64_t *variants; /* a hash for each way that it has run on rank 0 */
  size_t variant_count, variant_capacity;
  struct acc_site site; /* a copy, since the statistics may outlive the kernel's library */
  int64_t launches, split_launches;
  int64_t *iterations; /* one a rank */
  struct verdict verdict;
  char not_split_because[REASON_BYTES]; /* of the last launch that was not split */
};

/* {0} is empty. Records last as long as the process. */
struct kernel_table {
  struct kernel_record *buckets[KERNEL_BUCKETS];
  struct kernel_record **records; /* by number, which is the order of first launch */
  size_t count, capacity;
};

/* Makes the record if there is none. */
struct kernel_record *kernel_record(struct kernel_table *table, const struct acc_kernel *kernel,
                                    int rank_count);

/* The record of the host's runs of the kernel at `site`. */
struct kernel_record *kernel_record_on_host(struct kernel_table *table, const struct acc_site *site,
                                            int rank_count);

/* Returns whether the variant is new to the record. */
bool kernel_record_add_variant(struct kernel_record *record, uint64_t variant);

/* These add to the statistics: the iterations of a plan, and whether a launch was split. */
void kernel_record_count(struct kernel_record *record, const struct plan *plan, int rank_count);
void kernel_record_judge(struct kernel_record *record, struct verdict verdict);

#endif
