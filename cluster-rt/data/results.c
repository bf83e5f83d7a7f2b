#include "data/results.h"

#include "data/mapping.h"
#include "data/subarray.h"
#include "data/transfer.h"
#include "support/integers.h"
#include "support/memory.h"
#include "support/print.h"
#include "support/reduce.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_UNREPORTED = 256 };

struct outcome {
  struct outcome *next;
  uint64_t ticket;
  const struct acc_kernel *kernel;
  struct acc_bounds bounds[ACC_MAX_LOOPS];
  int64_t words;          /* of a reply */
  int64_t log, log_words; /* its place there, if the kernel prints */
  int rank_count;
  uint64_t *replies[]; /* null for a rank with no share */
};

struct outcome *results_expect(const struct runtime *runtime, const struct launch *launch,
                               const struct share *shares, const int64_t *sizes) {
  const struct acc_kernel *kernel = launch->kernel;
  int64_t words = ACC_RESULT_HEADER + kernel->reduction_count, log = 0, log_words = 0;
  for (int64_t i = 0; i < kernel->array_count; i++) {
    if (kernel->arrays[i].flags & ACC_PRINT_LOG) {
      log = words;
      log_words = words_of(sizes[i]);
    }
    words += kernel->arrays[i].flags & REPLIED_FLAGS ? words_of(sizes[i]) : 0;
  }
  if (words == ACC_RESULT_HEADER && !kernel->check_count)
    return NULL;
  int rank_count = runtime->planner.rank_count;
  struct outcome *outcome = allocate(1, sizeof *outcome + rank_count * sizeof *outcome->replies);
  *outcome = (struct outcome){.kernel = kernel,
                              .words = words,
                              .log = log,
                              .log_words = log_words,
                              .rank_count = rank_count};
  memcpy(outcome->bounds, launch->bounds, kernel->loop_count * sizeof *launch->bounds);
  for (int rank = 0; rank < rank_count; rank++)
    if (shares[rank].count)
      outcome->replies[rank] = allocate_raw(words * sizeof(uint64_t));
  return outcome;
}

int64_t results_bytes(const struct outcome *outcome) {
  return outcome ? outcome->words * (int64_t)sizeof(uint64_t) : 0;
}

void *results_reply(const struct outcome *outcome, int rank) {
  return outcome ? outcome->replies[rank] : NULL;
}

/* One reduction of a launch. */
struct combination {
  const struct outcome *outcome;
  int64_t word; /* where each reply has it */
  int64_t reducer, type, bytes;
  void *value; /* the variable, or a copy of the device's */
};

/* In rank order, so that the same job always rounds the same way. */
static void combine(void *context) {
  struct combination *combination = context;
  const struct outcome *outcome = combination->outcome;
  uint64_t *total = NULL;
  for (int rank = 0; rank < outcome->rank_count; rank++) {
    uint64_t *part = outcome->replies[rank] ? outcome->replies[rank] + combination->word : NULL;
    if (part && total)
      reduce_array(combination->reducer, combination->type, total, part, combination->bytes);
    total = total ? total : part;
  }
  reduce_array(combination->reducer, combination->type, combination->value, total,
               combination->bytes);
  free(combination);
}

static void queue_combination(struct runtime *runtime, struct combination combination) {
  runtime_borrow(runtime, bytes_at(address_of(combination.value), combination.bytes));
  runtime->link.then(combine, duplicate(&combination, sizeof combination));
}

static void collect_one(struct runtime *runtime, const char *name, struct combination combination) {
  struct range variable = bytes_at(address_of(combination.value), combination.bytes);
  const struct mapping *mapping = table_find(&runtime->table, variable);
  if (!mapping) {
    queue_combination(runtime, combination);
    return;
  }
  if (!table_covers(&runtime->table, variable)) {
    char description[DESCRIPTION_BYTES];
    snprintf(description, sizeof description, "'%s'", name);
    mapping_fail_partly(runtime, &combination.outcome->kernel->site, description, mapping,
                        "narrow the reduction");
  }
  combination.value = allocate(combination.bytes, 1);
  transfer(runtime, DOWNLOAD, false, variable.start, combination.value, combination.bytes);
  queue_combination(runtime, combination);
  transfer(runtime, UPLOAD, false, variable.start, combination.value, combination.bytes);
  runtime->link.then(free, combination.value);
}

static void collect_all(struct runtime *runtime, const struct outcome *outcome,
                        const struct arguments *arguments, const int64_t *sizes) {
  const struct acc_kernel *kernel = outcome->kernel;
  int64_t word = ACC_RESULT_HEADER;
  for (int64_t i = 0; i < kernel->reduction_count; i++) {
    const struct acc_reduction *reduction = &kernel->reductions[i];
    collect_one(runtime, reduction->name,
                (struct combination){outcome, word++, reduction->reducer, reduction->type,
                                     type_bytes(reduction->type), arguments->variables[i]});
  }
  for (int64_t i = 0; i < kernel->array_count; i++) {
    const struct acc_array *array = &kernel->arrays[i];
    if ((array->flags & ACC_REDUCED) && sizes[i])
      collect_one(runtime, array->name,
                  (struct combination){outcome, word, array->reducer, array->type, sizes[i],
                                       arguments->arrays[i].pointer});
    word += array->flags & REPLIED_FLAGS ? words_of(sizes[i]) : 0;
  }
}

void results_collect(struct runtime *runtime, struct outcome *outcome,
                     const struct arguments *arguments, const int64_t *sizes) {
  collect_all(runtime, outcome, arguments, sizes);
  runtime_borrow(runtime, (struct range){0});
  outcome->ticket = runtime->link.then(NULL, NULL);
  struct outcomes *outcomes = &runtime->outcomes;
  *(outcomes->first ? &outcomes->last->next : &outcomes->first) = outcome;
  outcomes->last = outcome;
  if (++outcomes->count > MOST_UNREPORTED) {
    runtime_wait_for(runtime, outcomes->first->ticket);
    results_report(runtime);
  }
}

static _Noreturn void fail_check(struct runtime *runtime, const struct acc_kernel *kernel,
                                 const uint64_t *header) {
  if (header[0] > (uint64_t)kernel->check_count) {
    report_error(&kernel->site, "this kernel wrote outside its arrays; check that it stays inside "
                                "the subarrays of its data clauses");
    runtime_abort(runtime);
  }
  const struct acc_check *check = &kernel->checks[header[0] - 1];
  struct acc_site site = {kernel->site.file, check->line};
  if (!check->array)
    report_error(&site, "%s", check->hint);
  else
    report_error(&site,
                 "this %s '%s' at subscript %" PRId64 ", %+" PRId64
                 " from the iteration's own part at %" PRId64 " and outside %s; %s",
                 check->is_write ? "writes" : "reads", check->array, (int64_t)header[1],
                 (int64_t)(header[1] - header[2]), (int64_t)header[2], check->hint,
                 check->is_write ? "remove the hint" : "widen the hint or remove it");
  runtime_abort(runtime);
}

static void print_log(struct runtime *runtime, const struct outcome *outcome, const uint64_t *log) {
  uint64_t room = outcome->log_words - LOG_HEADER_WORDS, used = log[0];
  print_records(stdout, outcome->kernel, outcome->bounds, log + LOG_HEADER_WORDS,
                (int64_t)(used < room ? used : room));
  if (used <= room)
    return;
  report_error(&outcome->kernel->site,
               "this kernel prints more than its log holds, and some of its output is lost; set "
               "ACCCLUSTER_PRINT_BUFFER to %" PRId64 "K or more",
               divide_up((int64_t)((LOG_HEADER_WORDS + used) * sizeof *log), 1024));
  runtime_abort(runtime);
}

static void report(struct runtime *runtime, const struct outcome *outcome) {
  for (int rank = 0; rank < outcome->rank_count; rank++) {
    const uint64_t *reply = outcome->replies[rank];
    if (reply && outcome->log)
      print_log(runtime, outcome, reply + outcome->log);
    if (reply && reply[0])
      fail_check(runtime, outcome->kernel, reply);
  }
}

void results_report(struct runtime *runtime) {
  struct outcomes *outcomes = &runtime->outcomes;
  while (outcomes->first && runtime->link.has_reached(outcomes->first->ticket)) {
    struct outcome *outcome = outcomes->first;
    runtime_wait_for(runtime, outcome->ticket);
    report(runtime, outcome);
    outcomes->first = outcome->next;
    outcomes->count--;
    for (int rank = 0; rank < outcome->rank_count; rank++)
      free(outcome->replies[rank]);
    free(outcome);
  }
}
