/* A kernel's source, and the variants of it that have been built. */
#ifndef ACCCLUSTER_DEVICE_PROGRAM_H
#define ACCCLUSTER_DEVICE_PROGRAM_H

#include "device/device.h"
#include "device/tuner.h"

/* What a variant is built for. It has no padding, so it compares as bytes. */
struct variant_key {
  int64_t overlap;      /* whether a written array may overlap another */
  int64_t schedule;     /* enum acc_schedule */
  int64_t is_narrow;    /* as ACC_NARROW */
  int64_t group_size;   /* 0 without reductions or a team */
  int64_t version;      /* its number */
  uint64_t sizes;       /* the version's */
  struct acc_tile tile; /* {0} for none */
  int64_t tile_spacing, is_staged, shared_words;
  uint64_t pitched[(MAX_ARRAYS + 63) / 64];
};

static inline bool variant_is_reversible(const struct variant_key *key) {
  return key->version && key->schedule == ACC_SCHEDULE_POINT;
}

struct variant {
  struct variant_key key;
  cl_kernel kernel;
  int64_t max_group_size;
};

struct reduction {
  int64_t reducer, type;
};

struct array_role {
  int64_t flags, reducer, type; /* as in acc_array */
};

/* {0} until its first run. */
struct version_state {
  int64_t counts[AXES]; /* of that run */
  struct tuner tuner;
  char *key; /* in the cache; null if it is not tuned */
};

struct program {
  char *place, *source, *source_for_overlap;
  int64_t private_bytes, array_count, scalar_count, loop_count, reduction_count;
  int64_t axes[ACC_MAX_LOOPS];
  struct acc_specialties specialties;
  bool is_untuned; /* the user chose its tile */
  struct version_state versions[MOST_VERSIONS];
  struct reduction *reductions;
  struct array_role *arrays;
  bool has_parts; /* some array has PART_FLAGS */
  struct variant *variants;
  size_t variant_count, variant_capacity;
};

/* From the operands of COMMAND_KERNEL that follow the kernel's number. */
struct program program_read(struct reader *reader);

/* Builds it if it is new, which blocks. Null if the device has failed. Valid until the next call.
 * `scalars` has those that the key's version builds in. */
const struct variant *program_variant(struct device *device, struct program *program,
                                      const struct variant_key *key, const uint64_t *scalars);

#endif
