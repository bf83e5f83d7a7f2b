/* What compiled programs pass to libacccluster. The compiler builds these structures as LLVM
 * constants, so every field is 8 bytes wide and there is no padding to agree on. The version is in
 * each entry point's name: a mismatch fails at link time. */
#ifndef ACCCLUSTER_ABI_H
#define ACCCLUSTER_ABI_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ACC_ABI_PREFIX "acccluster_v1_"

enum { ACC_MAX_DIMENSIONS = 8, ACC_MAX_LOOPS = 8, ACC_MAX_WORDS = 400 };

struct acc_site {
  const char *file;
  int64_t line;
};

/* ---- Devices and queues ---- */

/* acc_async_noval and acc_async_sync. Any other queue is a number from 0 up. */
enum { ACC_DEFAULT_QUEUE = -1, ACC_NO_QUEUE = -2 };

/* Whether a compute construct runs on a device: `wanted` is nonzero, and the current device is not
 * the host. If not, the program runs its own copy of each kernel, and says so first. */
int64_t acccluster_v1_offload(const struct acc_site *site, int64_t wanted);
void acccluster_v1_runs_on_host(const struct acc_site *site, int64_t iterations);

/* Makes `queue`, or the host for ACC_NO_QUEUE, wait for `count` queues, or for all if it is -1. */
void acccluster_v1_wait(const struct acc_site *site, int64_t count, const int64_t *queues,
                        int64_t queue);

enum acc_control { ACC_INIT, ACC_SHUTDOWN, ACC_SET };

/* `type` is a name such as "nvidia" or "*", or null. `number` points to a word, or is null. */
void acccluster_v1_control(const struct acc_site *site, int64_t control, const char *type,
                           const int64_t *number);
void acccluster_v1_set_default_queue(const struct acc_site *site, int64_t queue);

/* ---- Data directives ---- */

enum acc_clause_kind {
  ACC_COPY,
  ACC_COPYIN,
  ACC_COPYOUT,
  ACC_CREATE,
  ACC_PRESENT,
  ACC_DELETE,
  ACC_UPDATE_SELF,
  ACC_UPDATE_DEVICE,
  ACC_NO_CREATE,
  ACC_ATTACH, /* these two have only a name and a `pointer` */
  ACC_DETACH,
};

enum acc_clause_flag {
  ACC_ZERO = 1,
  ACC_ALWAYS_IN = 2,
  ACC_ALWAYS_OUT = 4,
  /* The user did not write it: if any part of the variable is present, it does nothing. */
  ACC_IMPLICIT = 8,
};

enum acc_hint { ACC_NO_HINT, ACC_PARTITION, ACC_BROADCAST };

struct acc_dimension {
  int64_t lower, length; /* as the user wrote them; a negative length is the user's error */
  int64_t stride;        /* bytes from one index to the next */
  int64_t hint;          /* enum acc_hint; at most one dimension of a clause has one */
  /* The dimensions before this one select pointers, and it subscripts their targets, as the second
   * one does in a[0:n][0:m] for a double **a. Both the pointers and their targets are covered, and
   * the pointers are attached. */
  int64_t indirect;
};

/* One variable of a data clause. It covers, for every combination of indices, the `element_bytes`
 * at base + sum(index * stride). A whole variable has no dimensions. */
struct acc_clause {
  int64_t kind;     /* enum acc_clause_kind */
  const char *name; /* without subscripts */
  void *base;       /* the address of index 0, which the subarray need not include */
  int64_t element_bytes;
  int64_t dimension_count;
  const struct acc_dimension *dimensions; /* outermost first */
  int64_t flags;                          /* enum acc_clause_flag */
  /* Where `base` was loaded from, or null. If that is present, it is attached and detached along
   * with the data. A device's copy of a pointer holds the host address of its target. */
  void **pointer;
};

enum acc_directive_flag {
  ACC_FINALIZE = 1,
  ACC_IF_PRESENT = 2,
  ACC_SKIP = 4,        /* its condition is false: do nothing, and read no clause */
  ACC_ASYNC = 8,       /* it runs on `queue`, which may still be ACC_NO_QUEUE */
  ACC_COMPUTE = 16,    /* these are a compute construct's own clauses */
  ACC_ONE_LAUNCH = 32, /* and the host does nothing in that construct but make one launch */
};

/* The caller owns this and keeps it unchanged until the call, or the data region, ends. One
 * variable may be in several clauses. */
struct acc_directive {
  struct acc_site site;
  int64_t flags; /* enum acc_directive_flag */
  int64_t clause_count;
  const struct acc_clause *clauses;
  int64_t queue;
};

/* Each of these returns once the host's memory may be used again; on a queue, that is after a wait
 * for it. Device work that touches the same data runs in the order of the calls. */
void acccluster_v1_data_begin(const struct acc_directive *directive);
void acccluster_v1_data_end(const struct acc_directive *directive);
void acccluster_v1_enter_data(const struct acc_directive *directive);
void acccluster_v1_exit_data(const struct acc_directive *directive);
void acccluster_v1_update(const struct acc_directive *directive);
/* A file-scope declare directive, from a constructor. Its data stays until the program ends. */
void acccluster_v1_declare(const struct acc_directive *directive);

/* The device pointer for `host`, for host_data. `flags` is of enum acc_directive_flag. */
void *acccluster_v1_use_device(const struct acc_site *site, const char *name, void *host,
                               int64_t flags);

/* Host memory for an array that is private to a region: a copy of `initial` unless that is null. */
void *acccluster_v1_temporary(const struct acc_site *site, int64_t bytes, const void *initial);
void acccluster_v1_free_temporary(void *const *temporary);

/* The value that device code would see in the `bytes` (at most 8) at `host`: the device's if they
 * are present, otherwise the host's. It is in the low bytes of the result. Blocks. */
uint64_t acccluster_v1_device_value(const struct acc_site *site, const void *host, int64_t bytes);

/* ---- MPI in a compute region ---- */

enum acc_message_kind { ACC_SEND, ACC_RECV, ACC_SENDRECV, ACC_BARRIER, ACC_BCAST, ACC_ALLREDUCE };
enum { ACC_MOST_MESSAGE_ARGUMENTS = 12, ACC_FINISHED = -1, ACC_FRAMES_HEADER = 16 };
#define ACC_FRAMES_ADDRESS (INT64_C(1) << 60)

/* Makes that call on the device's data, between two launches, and returns MPI_SUCCESS. Its
 * arguments are words, and a buffer is its host address. `variables` has a bit for each that is in
 * a variable, which is used on the host if none of it is present. */
int64_t acccluster_v1_message(const struct acc_site *site, int64_t kind, const int64_t *arguments,
                              int64_t variables);

/* A call in a kernel. */
struct acc_message {
  int64_t kind; /* enum acc_message_kind */
  int64_t line;
};

/* An iteration takes a frame when it first needs one, by counting up the uint32_t at the start of
 * the ACC_FRAMES array. The frames follow ACC_FRAMES_HEADER bytes in. The kernel's last two scalars
 * are the number that there is room for, and the number to resume. That is 0 at the first launch.
 * At a later one, the launch's n-th iteration in the order of the serial loops stands for frame n.
 *
 * This is how a frame starts. The iteration's own variables follow. */
struct acc_request {
  int64_t iteration; /* its place in the order of the serial loops */
  int64_t call;      /* the number, from 1, of the call at which it resumes; or ACC_FINISHED */
  int64_t is_held;   /* the host sets it while the iteration is not to resume */
  int64_t unused;    /* keeps what follows aligned */
  int64_t arguments[ACC_MOST_MESSAGE_ARGUMENTS];
};

/* ---- Footprints ---- */

/* A footprint is a list of nodes over mathematical integers; `a` and `b` name earlier nodes unless
 * said otherwise. A node stands for the same value wherever it is used. */
enum acc_operation {
  ACC_OP_CONSTANT,  /* a is the value */
  ACC_OP_SCALAR,    /* the launch's scalar number a, as an int64_t */
  ACC_OP_INDEX,     /* the source index of the launch's loop number a */
  ACC_OP_COUNTER,   /* each of 0 .. a-1: an inner loop. With a <= 0, its accesses do not happen */
  ACC_OP_UNKNOWN,   /* any value */
  ACC_OP_BETWEEN,   /* some value from a to b inclusive */
  ACC_OP_EITHER,    /* a or b */
  ACC_OP_ADD,       /* a + b */
  ACC_OP_MULTIPLY,  /* a * b */
  ACC_OP_DIVIDE,    /* a / b, rounding towards zero */
  ACC_OP_REMAINDER, /* a % b, with the sign of a */
  ACC_OP_MINIMUM,   /* the smaller of a and b */
  ACC_OP_MAXIMUM,   /* the larger of a and b */
  ACC_OP_SIGNED,    /* node a wrapped into a signed integer of b bits (b is the number) */
  ACC_OP_UNSIGNED,  /* node a wrapped into an unsigned integer of b bits (b is the number) */
  ACC_OP_WHEN,      /* b if a >= 0; otherwise it has no value, and its accesses do not happen */
  /* The signed integer at offset a of array b (b is the number). Every access to that array is a
   * read of its `element_bytes`, which are 1, 2, 4 or 8. To take it as unknown is always right. */
  ACC_OP_ELEMENT,
};

struct acc_node {
  int64_t operation; /* enum acc_operation */
  int64_t a, b;
};

enum acc_access_flag {
  ACC_READS = 1,
  ACC_WRITES = 2,
  /* It happens for every value of the indices and counters in its offset. */
  ACC_ALWAYS = 4,
  ACC_ATOMIC = 8,
};

struct acc_access {
  int64_t array;  /* index into the kernel's arrays */
  int64_t offset; /* node: bytes from the array argument's pointer */
  int64_t bytes;
  int64_t flags; /* enum acc_access_flag */
  int64_t line;
};

/* ---- Kernels ---- */

enum acc_array_flag {
  /* Some access may go through this or another array, so its window cannot have a pitch. */
  ACC_FLAT_ONLY = 1,
  /* default(present): it is an error if it is absent, even though its size is known. */
  ACC_MUST_BE_PRESENT = 2,

  /* The program passes nothing for an array with one of the next five flags. */

  /* What one pointer in array `parent` points to. Node `node`, which uses only constants and
   * scalars, is the pointer's offset there. The kernel does not load that pointer, so the parent
   * may have no accesses. A pointer that cannot be read, is null or leads to nothing present is an
   * error only if the kernel must access its target. */
  ACC_TARGET = 4,
  /* What all the pointers in array `parent` point to, as one array: the runtime lays the targets
   * out in one buffer. If the pointer at each offset x of the parent then leads to this array's
   * offset x * scale, it sets scalar `scalar` to that scale, and the footprints hold. Otherwise it
   * sets it to 0, takes this array's footprints as unknown, and fills the ACC_ROW_TABLE that is
   * the next array. The kernel then finds the last entry at or below a pointer's host address. */
  ACC_ROWS = 8,
  /* Words: a count, then for each target, sorted, its first host address and that byte's offset. */
  ACC_ROW_TABLE = 16,
  /* Memory that is private to a work-item; node `node` is the most bytes that it needs. */
  ACC_SCRATCH = 32,
  /* Words that printf appends to: the number used after the first two, which is 0 before the
   * launch and counts on past the end, and the number that there is room for. A record is the
   * number of its format, the iteration's position (the index of each loop), and the format's
   * `argument_count` words: integers sign-extended, doubles, and for a string its format number. */
  ACC_PRINT_LOG = 64,

  /* Like scratch, with the size of the program's argument. Each work-item fills its part with a
   * partial reduction, and the runtime combines them all into the argument, wherever it is. */
  ACC_REDUCED = 128,

  /* An ordinary array whose every access is an atomic update of one element, with its `reducer`
   * and `type`, whose result is not used. Ranks may update separate copies, to be combined. */
  ACC_COMMUTATIVE = 256,

  /* In a kernel that calls MPI: see acc_request. The program passes ACC_FRAMES_ADDRESS for it, and
   * addresses in it count from there. */
  ACC_FRAMES = 512,
  /* Only MPI calls use it, so it is they that complain if it is absent. */
  ACC_ONLY_MESSAGES = 1024,

  /* The variable is a structure, or it points to one and `bytes` is that structure's size. */
  ACC_STRUCTURE = 2048,
  ACC_TO_STRUCTURE = 4096,
};

struct acc_array {
  const char *name;
  int64_t flags;                /* enum acc_array_flag */
  int64_t element_bytes;        /* for messages */
  int64_t parent, node, scalar; /* see the flags; a parent comes before its children */
  int64_t reducer, type;        /* see the flags: enum acc_reducer and enum acc_type */
};

enum acc_type {
  ACC_BOOL,
  ACC_INT8,
  ACC_UINT8,
  ACC_INT16,
  ACC_UINT16,
  ACC_INT32,
  ACC_UINT32,
  ACC_INT64,
  ACC_UINT64,
  ACC_FLOAT,
  ACC_DOUBLE,
};

/* Two more values of a type, which only an ACC_REDUCED array has. */
enum { ACC_COMPLEX_FLOAT = ACC_DOUBLE + 1, ACC_COMPLEX_DOUBLE };

enum acc_reducer {
  ACC_SUM,
  ACC_PRODUCT,
  ACC_MAX,
  ACC_MIN,
  ACC_BIT_AND,
  ACC_BIT_OR,
  ACC_BIT_XOR,
  ACC_AND,
  ACC_OR,
};

struct acc_reduction {
  const char *name;
  int64_t reducer; /* enum acc_reducer */
  int64_t type;    /* enum acc_type */
};

/* A subscript that only a hint bounds, and that the kernel therefore checks. With a null `array`,
 * it is a failed assert or the like, and `hint` is the whole message. */
struct acc_check {
  const char *array;
  const char *hint; /* such as "in_pattern(image[-1:1])" or "{partition}" */
  int64_t line;
  int64_t is_write;
};

struct acc_loop {
  const char *index_name;
  /* The ND-range axis, 0 to 2, that it runs along. Loops that share an axis (only axis 2 can be
   * shared) are collapsed, so the axis has the product of their counts. */
  int64_t axis;
  int64_t flags; /* enum acc_loop_flag */
};

enum acc_loop_flag {
  /* Nobody promised that its iterations are independent. Unless the footprints prove it, the
   * runtime keeps them in order: by launching them one by one, or by giving the axis a global size
   * of 1. A kernel with such a loop shares no axis, and a work-item runs its iterations in source
   * order. */
  ACC_AUTO = 1,
  ACC_SERIAL = 2, /* the kernel has no parallel loop; this one stands in, with one iteration */
};

/* An integer that footprints use, and that the kernel loads from an array that it does not write,
 * such as a row length in a structure. The runtime sets scalar `scalar` to it, sign-extended, or to
 * 0 if it cannot be read. Node `node`, its offset, uses only constants and the program's scalars.
 */
struct acc_load {
  int64_t array, node, bytes, scalar;
};

struct acc_format {
  const char *text;
  int64_t argument_count;
};

enum acc_tile_axis { ACC_TILE_ALONG_X = 1, ACC_TILE_ALONG_Y = 2 }; /* axes 0 and 1 */

/* The iterations that a work-item runs in lockstep, along axes 0 and 1. Both are powers of two. */
struct acc_tile {
  int64_t x, y;
};

enum { ACC_MAX_SIZES = 64, ACC_MAX_LANES = 16 };

/* Whether a work-group can run one iteration, sharing out its inner loops. */
enum acc_teams {
  ACC_NO_TEAMS,
  ACC_TEAMS_POSSIBLE,
  ACC_TEAMS_BETTER, /* those loops walk along rows */
};

/* A staged group is this many work-items square, and takes this many iterations at a time. Each
 * strip has ACC_STRIP * (ACC_STRIP * max(2, the tile's side) + 2) words of local memory. */
enum { ACC_STRIP = 16 };

/* How the runtime may specialise `source`, but not `source_for_overlap`. */
struct acc_specialties {
  uint64_t sizes;    /* a bit for each scalar that the driver would do better to know */
  int64_t tile_axes; /* of enum acc_tile_axis: where a GPU's tile may be longer than 1 */
  struct acc_tile gpu_tile, cpu_tile; /* the best, if there are iterations enough */
  struct acc_tile strips; /* the loads that a group can stage, along each axis; {0} if it cannot */
  int64_t teams;          /* enum acc_teams */
  int64_t lane_axes;      /* as tile_axes, for a CPU, whose tile is a vector along axis 0 */
  int64_t
      cost; /* a guess at the simple operations in an iteration, which weighs what is worth it */
};

/* The source defines
 *
 *   kernel void acc_main(acc_words words, global ulong *results, global char *array0, ...)
 *
 * `words` is a structure of 64-bit words, passed by value. In order, it holds:
 *   for each loop:   first, step, count: the share of iterations to run, as in acc_bounds
 *   for each array:  bias, origin, reciprocal, gap
 *   for each scalar: its word
 *
 * The byte at offset x from an array argument's pointer is at buffer + bias + x. If the window has
 * a pitch, mul_hi((ulong)(x + origin), reciprocal) * gap is subtracted from that: x + origin is the
 * offset from the start of some row, reciprocal is ceil(2^64 / row bytes), and gap is the bytes of
 * each row that the window leaves out. An array with no window may get a null buffer. In an
 * ACC_SCRATCH or ACC_REDUCED array, work-item w (axis 0 counts fastest) has the `gap` bytes at
 * w * origin, and the schedule is not ACC_SCHEDULE_POINT.
 *
 * results[0] is 0 before the launch. A failed check leaves its number plus one there, its subscript
 * in results[1], and the iteration's own index in results[2]. Work-group g (axis 0 counts fastest)
 * leaves its part of reduction r in the low bytes of
 * results[ACC_RESULT_HEADER + g * reduction_count + r].
 *
 * The runtime defines these macros when it builds the source:
 *   ACC_PITCHED_<n>  if array n's window has a pitch
 *   ACC_SCHEDULE     one of enum acc_schedule
 *   ACC_GROUP_SIZE   for reductions or a team: the work-items in a group, a power of two
 *   ACC_SCALAR_<n>   if scalar n is built in: its word
 *   ACC_TILE_X, ACC_TILE_Y, ACC_TILE_SPACING  if there is a tile. Its iterations along axis 0 are
 *                    that far apart, and so many neighbouring work-items interleave theirs
 *   ACC_REVERSIBLE   if, under ACC_SCHEDULE_POINT, a global offset along axis 2 is to mean that the
 *                    groups take their iterations from the last to the first
 *   ACC_NARROW       if, under that or ACC_SCHEDULE_STRIDE, no axis has over 2^30 iterations
 *   ACC_STAGED       if the tiles are staged
 *   ACC_SHARED_WORDS the local memory for staging, or for a team a word for each work-item */
enum { ACC_WORDS_PER_LOOP = 3, ACC_WORDS_PER_ARRAY = 4, ACC_RESULT_HEADER = 4 };

enum acc_schedule {
  ACC_SCHEDULE_POINT,  /* one tile a work-item; the ND-range covers every axis */
  ACC_SCHEDULE_STRIDE, /* any ND-range; work-items step along each axis by its global size */
  ACC_SCHEDULE_BLOCK,  /* any ND-range; each work-item takes a contiguous block of each axis */
  ACC_SCHEDULE_TEAM,   /* groups, which are rows of work-items, step along each axis by their number
                        */
};

struct acc_kernel {
  struct acc_site site;
  const char *source; /* assumes that no written array overlaps another array */
  const char *source_for_overlap;
  int64_t private_bytes; /* arrays on each work-item's stack */
  int64_t loop_count;    /* 1 to ACC_MAX_LOOPS, outermost first */
  const struct acc_loop *loops;
  int64_t array_count;
  const struct acc_array *arrays;
  int64_t scalar_count;
  int64_t reduction_count;
  const struct acc_reduction *reductions;
  int64_t node_count;
  const struct acc_node *nodes;
  int64_t access_count;
  const struct acc_access *accesses;
  int64_t check_count;
  const struct acc_check *checks;
  int64_t format_count;
  const struct acc_format *formats;
  int64_t load_count;
  const struct acc_load *loads;
  struct acc_specialties specialties;
  int64_t message_count;
  const struct acc_message *messages;
  int64_t frame_bytes;
};

/* The loop's source index takes `count` values: first, first + step, and so on. A negative count
 * is the user's error: the step is zero, or leads away from the loop's bound. */
struct acc_bounds {
  int64_t first, step, count;
};

struct acc_array_argument {
  void *pointer;
  /* The variable's size if it is an array or a structure; 0 for a pointer. If no part of such a
   * variable is present, it is copied in for the launch, and back if the kernel writes it. */
  int64_t bytes;
};

/* Runs the kernel. An integer scalar is sign-extended to its word, and a floating one is in the
 * low bytes. Each result points to a reduction's variable, which is combined with the kernel's
 * result: on the device if it is present there. Blocks only if there is something to bring back. */
void acccluster_v1_launch(const struct acc_kernel *kernel, const struct acc_bounds *bounds,
                          const struct acc_array_argument *arrays, const uint64_t *scalars,
                          void *const *results);
void acccluster_v1_launch_async(const struct acc_kernel *kernel, const struct acc_bounds *bounds,
                                const struct acc_array_argument *arrays, const uint64_t *scalars,
                                void *const *results, int64_t queue);
/* For a kernel that calls MPI: launches it until every iteration has finished. It waits for the
 * queue, and blocks. */
void acccluster_v1_launch_resumable(const struct acc_kernel *kernel,
                                    const struct acc_bounds *bounds,
                                    const struct acc_array_argument *arrays,
                                    const uint64_t *scalars, void *const *results, int64_t queue);

#ifdef __cplusplus
}
#endif

#endif
