/* What instrumented programs pass to libacccluster-instrument. As in abi.h, every field is 8 bytes
 * wide, and the version is in each entry point's name. What never changes is JSON, which
 * docs/facts.md describes; the structures hold only what a run needs quickly. */
#ifndef ACCCLUSTER_INSTRUMENT_H
#define ACCCLUSTER_INSTRUMENT_H

#include "acccluster/abi.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { ACC_FACTS_VERSION = 1, ACC_PROBE_WORDS = 6 };

/* A probe's flags are these, and ACC_READS, ACC_WRITES and ACC_ATOMIC. An allocation with
 * ACC_WRITES starts out written. */
enum acc_probe_flag {
  /* In a kernel: its address depends on data, so none of its reads is quiet. */
  ACC_IRREGULAR = 16,
};

/* What an access does to elements with one tag, and the run of bytes that it has done it to. */
struct acc_stride {
  int64_t start, end;
  int32_t tag, old_tag;
};

/* Lets a kernel's load, or a store that changes the value, repeat its last hook without the call.
 * It must be of one of the `count` elements from `low` on, whose tag is the stride's old one. If
 * the new tag differs, the element must also be next in the run, which then takes it in; and the
 * element gets that tag and, unless `stamps` is null, the iteration. */
struct acc_groove {
  const char *low;
  uint64_t count;
  int64_t offset; /* of `low`, as the run counts */
  int32_t *tags;
  uint32_t *stamps;
  struct acc_stride *stride;
};

/* One of a unit's sites. It is writable, and `ran` and what follows start as 0. */
struct acc_probe {
  struct acc_unit *unit;
  int64_t number; /* in the unit's probes, and in the "sites" of its facts */
  int64_t flags;
  int64_t array; /* in a kernel: its index there, or -1 if it may be one of several */
  int64_t bytes; /* of a load or store */
  /* Nonzero once the site has run. Read it through `witness`, which is a probe that always runs
   * with this one, or this one. The program sets it. */
  const struct acc_probe *witness;
  int64_t ran;
  /* A host's load or store calls no hook if its address - quiet_low < quiet_bytes. */
  uint64_t quiet_low, quiet_bytes;
  struct acc_groove groove;
  uint64_t own[ACC_PROBE_WORDS]; /* the runtime's */
};

/* The text of one of the "files" of the facts, as it was compiled. */
struct acc_source {
  const char *text;
  int64_t bytes;
};

/* The host code of one source file, or one kernel. It is writable. */
struct acc_unit {
  const char *facts;
  int64_t probe_count;
  struct acc_probe *probes;
  int64_t source_count;
  const struct acc_source *sources;
  int64_t function_count; /* the instrumented functions that a pointer or another file can call */
  const void *const *functions;
  void *own; /* the runtime's; null at first */
};

/* ---- Host code ---- */

/* From a constructor that runs before those of the program and of its declare directives. The
 * file's globals follow, as allocations. */
void acccluster_v1_unit(struct acc_unit *unit);

/* The program is at a place where a directive could be put: just before or just after one of the
 * unit's "statements". `values` has the words of the variables in its "scope", in order. A
 * directive's calls of the runtime come between its two points. A jump skips the second. */
void acccluster_v1_point(struct acc_unit *unit, int64_t statement, int64_t is_after,
                         const int64_t *values);

/* A null address does nothing. Uninstrumented code and longjmp release memory unseen, so a new
 * allocation ends any that it overlaps. An address may be released that was never allocated. */
void acccluster_v1_allocated(struct acc_probe *probe, const void *address, uint64_t bytes);
void acccluster_v1_released(struct acc_probe *probe, const void *address);
/* After realloc. Before it, a read of the old block is not reported. Either address may be null. */
void acccluster_v1_reallocated(struct acc_probe *probe, const void *old, const void *address,
                               uint64_t bytes);

/* The probe's flags say whether these read, write or do both. They come before a load or store.
 * For a library call, reads come before it or, where its result gives the range, after it, and
 * writes come last. `bytes` may be 0. */
void acccluster_v1_host_access(struct acc_probe *probe, const void *address, uint64_t bytes);
/* The string with its terminator, but at most `most` bytes. It may be null. */
void acccluster_v1_host_string(struct acc_probe *probe, const char *string, uint64_t most);
/* Before a call that is given `pointer`. Unless `callee` is among some unit's functions, it
 * accesses all of the allocation that the pointer is in. */
void acccluster_v1_host_escape(struct acc_probe *probe, const void *pointer, const void *callee);
/* Before a call of mpi_buffers.h, for each of its buffers. One that may be written is the receive
 * buffer. */
void acccluster_v1_host_message(struct acc_probe *probe, const void *buffer);

/* ---- Kernels ---- */

/* One of a kernel's arrays, in host memory that stands for the device's. It has no pitch. */
struct acc_view {
  char *base; /* what the array argument's pointer becomes */
  /* A regular read of 1 << shift bytes at p calls no hook if (uint64_t)(p - low) < bytes and
   * tags[(p - low) >> shift] >= quiet. Any other read does. */
  const char *low;
  uint64_t bytes;
  const int32_t *tags;
  int64_t shift, quiet;
};

/* A box of iterations, which one work-item runs in source order. The kernel reads the first four
 * fields, and all that they point to but tags, once at its start. */
struct acc_run {
  const struct acc_bounds *bounds; /* one a loop */
  const struct acc_view *views;    /* one an array; scratch and the like need only a base */
  const uint64_t *scalars;
  /* One a reduction, in the low bytes. The caller sets these and each ACC_REDUCED array to the
   * identity, and the kernel accumulates into them. */
  uint64_t *results;
  int64_t iteration;              /* the caller sets it, and it goes up by one after each */
  int64_t indices[ACC_MAX_LOOPS]; /* the source index of each loop, in this iteration */
};

struct acc_native_kernel {
  struct acc_unit unit; /* it is not passed to acccluster_v1_unit */
  void (*run)(struct acc_run *run);
};

/* Comes just before each call of acccluster_v1_launch or acccluster_v1_launch_async. */
void acccluster_v1_next_kernel(struct acc_native_kernel *kernel);

/* Each comes before its access. Private memory, reductions and constant tables have none. A store
 * passes its bits, zero-extended. An atomic update calls only the second, and passes 0.
 *
 * A store with ACC_READS also stands for the load before it, which need call its own hook only if
 * it is outside its view. An inner loop need not report a second read of the same address, nor a
 * store to it once it has changed it. A load need not be reported after a store with ACC_READS to
 * its address, in the same iteration. */
void acccluster_v1_kernel_read(struct acc_run *run, struct acc_probe *probe, const char *address);
void acccluster_v1_kernel_write(struct acc_run *run, struct acc_probe *probe, const char *address,
                                uint64_t bits);
/* One of the acc_kernel's checks has failed. The run then returns. */
void acccluster_v1_kernel_check(struct acc_run *run, int64_t check, int64_t subscript, int64_t own);
/* Appends a record of `count` words to the ACC_PRINT_LOG at `log`. */
void acccluster_v1_kernel_print(uint64_t *log, int64_t count, const uint64_t *words);
/* The offset for a host address, from the ACC_ROW_TABLE at `table`. */
int64_t acccluster_v1_kernel_row(const uint64_t *table, uint64_t address);

#ifdef __cplusplus
}
#endif

#endif
