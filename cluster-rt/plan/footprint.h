/* Which bytes a kernel's accesses touch, for given iterations and scalars. */
#ifndef ACCCLUSTER_PLAN_FOOTPRINT_H
#define ACCCLUSTER_PLAN_FOOTPRINT_H

#include "acccluster/abi.h"
#include "plan/indices.h"

/* An access with more pieces than this is covered by fewer, larger ones. */
enum { FOOTPRINT_MAX_PIECES = 1 << 16 };

/* A node's variable is its own number, and a loop's is negative. */
static inline int64_t footprint_loop_variable(int64_t loop) { return -1 - loop; }
static inline int64_t footprint_loop_of(int64_t variable) { return -1 - variable; }

/* One form for each of the kernel's nodes. The caller frees the result. */
struct form *footprint_evaluate(const struct acc_kernel *kernel, const struct acc_bounds *bounds,
                                const uint64_t *scalars);
/* Likewise for some of a launch's iterations, and with what is known of its index arrays. */
struct form *footprint_evaluate_launch(const struct launch *launch,
                                       const struct acc_bounds *bounds);

/* One step of that: node `number`, which has operands, from the forms before it. */
struct form footprint_operate(const struct form *forms, int64_t number, struct acc_node node);
int footprint_operand_count(struct acc_node node);

/* The bytes in `limit` that the access may touch, when its array's pointer is at `pointer`.
 * *certain tells whether it touches all of them for sure. `bindings` serves for its summaries, and
 * may be null. The caller owns the result. */
struct ranges footprint_ranges(const struct acc_kernel *kernel, const struct binding *bindings,
                               const struct form *forms, const struct acc_access *access,
                               int64_t pointer, struct range limit, int64_t max_pieces,
                               bool *certain);

/* How far a launch goes from one array argument's pointer, before any mapping clamps it. */
struct reach {
  struct range possible; /* covers every access */
  struct range certain;  /* its first and last bytes are touched for sure */
  struct range written;  /* covers every write */
  bool unguarded;        /* some access is under no condition but its loops' */
  struct range node;     /* the values of an ACC_TARGET or ACC_SCRATCH array's node, or none */
};

/* Likewise for one access. */
struct sweep {
  int64_t array;
  struct range hull; /* empty if it never happens */
  bool is_exact;     /* it touches both ends, if its conditions let it */
  bool is_certain;   /* and they do */
  bool has_origin;
  int64_t origin; /* its first offset if all that it loads, or is otherwise unknown, were 0 */
};

/* Fills in one reach for each of the kernel's arrays, and unless that is null one sweep for each
 * of its accesses. */
void footprint_reach(const struct acc_kernel *kernel, const struct acc_bounds *bounds,
                     const uint64_t *scalars, struct reach *reaches, struct sweep *sweeps);

/* An estimate of the memory accesses in a launch, and at least its iterations. */
double footprint_work(const struct acc_kernel *kernel, const struct acc_bounds *bounds,
                      const uint64_t *scalars);

/* Writes the numbers of the scalars that footprints depend on, and returns how many they are. */
int footprint_scalars(const struct acc_kernel *kernel, int numbers[ACC_MAX_WORDS]);

#endif
