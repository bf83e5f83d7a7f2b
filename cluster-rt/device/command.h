/* The commands that an executor runs. Each is a run of 64-bit words with no pointers in it, so any
 * link can carry it. Bulk data travels beside a command: a payload in, or a reply out. */
#ifndef ACCCLUSTER_DEVICE_COMMAND_H
#define ACCCLUSTER_DEVICE_COMMAND_H

#include "acccluster/abi.h"
#include "support/window.h"

/* A kernel's arrays for which the executor finds memory, and those of them that it sends back. */
enum {
  PART_FLAGS = ACC_SCRATCH | ACC_REDUCED | ACC_PRINT_LOG,
  REPLIED_FLAGS = ACC_REDUCED | ACC_PRINT_LOG,
};
enum { LOG_HEADER_WORDS = 2 };
enum { MOST_VERSIONS = 3 }; /* of a kernel, besides the plain one */
enum { MAX_PIECES = 3 };    /* of a share: its interior and two edges */

/* After the header come the operands listed here. Arrays, kernels and plans are small numbers that
 * the sender chooses. */
enum command_kind {
  /* place (text), device type, device number, turn, schedule style, enum detail, whether tactics
     ignore a launch's size, ACCCLUSTER_CACHE (text). Replies a device_report. */
  COMMAND_OPEN,
  /* device type, device number, turn. Replies the device_report that opening would, or one with no
   * name if there is no such device. A turn that is not negative replaces the rank on the node. */
  COMMAND_DESCRIBE,
  /* array, size, description (text) */
  COMMAND_CREATE,
  /* array */
  COMMAND_DESTROY,
  /* array, move (a window, then the range in which the rank holds anything) */
  COMMAND_MOVE,
  /* array, ranges. The payload is their bytes, packed. */
  COMMAND_WRITE,
  /* array, ranges, the rank to get their bytes from, and a count of ranks to pass them on to and
   * each of those. With -1 for the first rank, they are the payload. */
  COMMAND_RELAY,
  /* array, ranges */
  COMMAND_ZERO,
  /* array, ranges. Replies their bytes, packed. */
  COMMAND_READ,
  /* As COMMAND_WRITE, of bytes that no earlier kernel uses, so it waits for none. */
  COMMAND_FEED,
  /* As COMMAND_READ, of bytes that the latest chunk does not write, so it does not wait for that.
   */
  COMMAND_DRAIN,
  /* kernel, place (text), source, source for overlap, private bytes, acc_specialties, whether the
   * user chose their tiles, array count, scalar count, loop count and each loop's axis, reduction
   * count and each one's reducer and type, each array's flags, reducer and type */
  COMMAND_KERNEL,
  /* plan, kernel, whether arrays overlap, a bit for each loop that stays in order, each array's
   * slot and offset, and then these lists, each after its count:
   *   pieces, after whether the first runs before the transfers: each loop's bounds, and for each
   *     slot the row of its window that the piece stays in, or -1
   *   moves: slot, move
   *   parcels, after an enum manner and a broadcast's root: slot, whether this rank packs it,
   * ranges hops, in order merges: slot, blend, ranges, the ranges to fill first, the rank to send
   * the result to or -1, and a list of the ranks whose copies to take in */
  COMMAND_PLAN,
  /* plan, slot count and each slot's array, a chunk_order, a version, the scalars, and if any array
   * has PART_FLAGS, each array's size: the bytes of a work-item's part, or of the log. If a reply
   * is asked for, it is the words of the results' header, one word for each reduction, and the
   * words of each array with REPLIED_FLAGS, combined over the work-items. */
  COMMAND_RUN,
  /* Replies a struct device_costs. */
  COMMAND_TIME_DEVICE,
  /* Replies a double: how many times a second the device runs a fixed kernel. */
  COMMAND_TIME_KERNEL,
  /* peer, whether this rank goes first. Both ranks get it, and reply a struct link_costs. */
  COMMAND_TIME_LINK,
  /* kernel count. Replies the count of spans, and each kernel's nanoseconds in each activity. */
  COMMAND_TOTALS,
  /* Replies the spans that COMMAND_TOTALS counted. */
  COMMAND_SPANS,
  /* Replies one word once the device is idle. */
  COMMAND_FINISH,
  /* Replies the text of the executor's own failure; it is empty if another rank's is to blame. */
  COMMAND_EXPLAIN,
  /* Ends the link; executors never see it. */
  COMMAND_STOP,
};

struct command_header {
  int64_t kind, payload_bytes, reply_bytes;
};

/* A kernel with a tile, and with some scalars built in. Number 0 is the plain kernel. */
struct version {
  int64_t number;
  uint64_t sizes;    /* as in acc_specialties; they have the same values at every run */
  int64_t depth;     /* about how many memory accesses each iteration of this run makes */
  int64_t may_build; /* the executor may try other tactics */
};

enum phase {
  PHASE_WHOLE,
  PHASE_PREPARE,     /* only the plan's moves and transfers, and it waits for them */
  PHASE_CHUNK,       /* only a part of the share. The last one may reply for them all */
  PHASE_TIMED_CHUNK, /* likewise, and it replies its nanoseconds on the device */
};

/* Which part of a plan to run. */
struct chunk_order {
  int64_t phase;
  int64_t loop; /* the rest is for a chunk */
  struct acc_bounds bounds;
  int64_t has_results;
};

/* One message of a plan. */
struct hop {
  int64_t parcel, peer, outgoing;
};

struct device_report {
  char name[256], vendor[256], driver[256];
  int64_t type; /* the most exact enum device_type that fits */
  int64_t runs_as_gpu;
  int64_t wave;                       /* the work-items that it runs at once */
  int64_t memory_bytes, buffer_bytes; /* the most in all, and in one buffer */
  int64_t spills;                     /* the first bounds each launch, not the present data */
  int64_t number, count;              /* among the machine's devices of the type asked for */
};

/* In nanoseconds. */
struct device_costs {
  double launch;                   /* of a trivial command that is waited for */
  double access;                   /* of one word, when the device is busy with many */
  double byte;                     /* copied to the host */
  double staged_copy, staged_byte; /* of a large copy, which goes through pinned memory */
};

struct link_costs {
  double message, byte;
};

/* How much an executor records of its time. */
enum detail { DETAIL_NONE, DETAIL_TOTALS, DETAIL_SPANS };

enum activity {
  ACTIVITY_RUN, /* on the device; all others are the executor's own time */
  ACTIVITY_BUILD,
  ACTIVITY_EXCHANGE,
  ACTIVITY_MERGE,
  ACTIVITY_MOVE,
  ACTIVITY_UPLOAD,
  ACTIVITY_DOWNLOAD,
  ACTIVITY_COUNT,
};

struct span {
  int64_t activity;
  int64_t subject;       /* the number of the kernel at work, or -1 */
  int64_t start, length; /* nanoseconds, by the calendar */
};
enum { MOST_SPANS = 1 << 20 };

enum { FAILURE_TEXT_BYTES = 1 << 16 };

/* A command being written. {0} is empty, and its owner frees `words`. */
struct command {
  int64_t *words;
  size_t count, capacity;
};

/* Starts afresh, keeping the memory. */
void command_begin(struct command *command, enum command_kind kind, int64_t payload_bytes,
                   int64_t reply_bytes);
void command_put(struct command *command, int64_t word);
void command_put_bytes(struct command *command, const void *bytes, size_t count);
void command_put_text(struct command *command, const char *text);
void command_put_ranges(struct command *command, const struct ranges *set);
void command_put_move(struct command *command, struct window window, struct range held);
struct command_header command_header(const struct command *command);

/* Reads the operands in the order that they were put. Pointers and sets are borrowed from the
 * command, and must not be changed or freed. */
struct reader {
  const int64_t *next, *end;
};

struct reader command_operands(const struct command *command);
int64_t reader_word(struct reader *reader);
const void *reader_bytes(struct reader *reader, size_t count);
const char *reader_text(struct reader *reader);
struct ranges reader_ranges(struct reader *reader);

struct move {
  struct window window;
  struct range held;
};
struct move reader_move(struct reader *reader);

#endif
