#include "data/results.h"

#include "data/transfer.h"
#include "support/reduce.h"

#include <inttypes.h>

int64_t results_words(const struct acc_kernel *kernel) {
  return kernel->reduction_count || kernel->check_count
             ? ACC_RESULT_HEADER + kernel->reduction_count
             : 0;
}

static _Noreturn void fail_check(struct runtime *runtime, const struct acc_kernel *kernel,
                                 const uint64_t *header) {
  if (header[0] > (uint64_t)kernel->check_count) {
    report_error(&kernel->site, "this kernel wrote outside its arrays; check that it stays inside "
                                "the subarrays of its data clauses");
    runtime_abort(runtime);
  }
  const struct acc_check *check = &kernel->checks[header[0] - 1];
  report_error(&(struct acc_site){kernel->site.file, check->line},
               "iteration %" PRId64 " %s '%s' at subscript %" PRId64 ", outside its hint %s; %s",
               (int64_t)header[2], check->is_write ? "writes" : "reads", check->array,
               (int64_t)header[1], check->hint,
               check->is_write ? "remove the hint" : "widen the hint or remove it");
  runtime_abort(runtime);
}

/* In rank order, so that the same job always rounds the same way. */
static uint64_t combine_ranks(const struct acc_kernel *kernel, int64_t index, int rank_count,
                              const struct share *shares, const uint64_t *replies) {
  const struct acc_reduction *reduction = &kernel->reductions[index];
  uint64_t total = 0;
  bool first = true;
  for (int rank = 0; rank < rank_count; rank++)
    if (shares[rank].count) {
      uint64_t part = replies[rank * results_words(kernel) + ACC_RESULT_HEADER + index];
      total = first ? part : reduce(reduction->reducer, reduction->type, total, part);
      first = false;
    }
  return total;
}

void results_apply(struct runtime *runtime, const struct acc_kernel *kernel,
                   const struct share *shares, const uint64_t *replies, void *const *variables) {
  int rank_count = runtime->planner.rank_count;
  for (int rank = 0; rank < rank_count; rank++)
    if (shares[rank].count && replies[rank * results_words(kernel)])
      fail_check(runtime, kernel, &replies[rank * results_words(kernel)]);
  for (int64_t i = 0; i < kernel->reduction_count; i++) {
    const struct acc_reduction *reduction = &kernel->reductions[i];
    int64_t bytes = type_bytes(reduction->type);
    uint64_t old = scalar_load(runtime, &kernel->site, reduction->name, variables[i], bytes);
    uint64_t total = combine_ranks(kernel, i, rank_count, shares, replies);
    scalar_store(runtime, variables[i], bytes,
                 reduce(reduction->reducer, reduction->type, old, total));
  }
}
