/* The state of the process that runs the program. Its caller lets one thread in at a time. */
#ifndef ACCCLUSTER_DATA_RUNTIME_H
#define ACCCLUSTER_DATA_RUNTIME_H

#include "data/kernels.h"
#include "data/ledger.h"
#include "data/table.h"
#include "link/link.h"

struct rank {
  struct device_report device;
  int64_t room_bytes; /* for the windows of all present data */
  int64_t used_bytes, peak_bytes;
  /* Fetched at exit, if there are to be statistics; otherwise null. */
  int64_t *totals; /* COMMAND_TOTALS's reply */
};

struct traffic {
  int64_t bytes, transfers;
};

enum { MAX_SLOTS = ACC_MAX_WORDS / ACC_WORDS_PER_ARRAY, KNOWN_ROWS = 64 };

/* Each of these four belongs to the file of its name, and outcomes to results.c. */
struct blocks {
  int64_t count, bytes;
  int64_t *spare_numbers;
  size_t spare_count, spare_capacity;
};

struct regions {
  struct region *open;
  size_t open_count, open_capacity;
  struct acc_directive *declared;
  size_t declared_count, declared_capacity, applied_count;
  uint64_t known_rows[KNOWN_ROWS]; /* stamps of clauses whose rows are all present */
};

struct queues {
  int64_t default_queue;
  bool is_open; /* the latest work on a queue, which is `open`, has no ticket yet */
  int64_t open;
  struct queue *busy;
  size_t count, capacity;
  uint64_t last_ticket;
};

struct outcomes {
  struct outcome *first, *last; /* not yet reported */
  int count;
};

/* See tune_costs. */
struct machine_costs {
  bool is_measured;
  struct device_costs device; /* rank 0's */
  struct link_costs link;     /* to the last rank */
};

/* This process's place in a job whose program runs on every rank. */
struct membership {
  bool is_member;
  int rank;
  int64_t turn;          /* which of its machine's devices it takes; negative for the launcher's */
  void (*abandon)(void); /* ends all ranks, unless it is null or returns */
};

struct runtime {
  struct settings settings; /* its device type is never the host */
  struct link link;
  struct membership membership;
  struct command command; /* the one being written */
  bool on_host;           /* it shares the program's memory, so it has no data to manage */
  bool starts_on_host;
  bool weighs_ranks;     /* the weights are to be measured */
  bool has_drivers;      /* they are loaded, even if no device is open */
  bool opened;           /* the devices are chosen at first need */
  bool busy;             /* something was sent since the devices were last known to be idle */
  bool has_launched;     /* since the last fence */
  bool failed;           /* an executor has, and it is reported at the next runtime_check */
  bool compiler_is_gone; /* exit() has reached the destructors of the driver's compiler */
  bool has_borrowed;     /* queued work may use host memory */
  bool must_settle;      /* so the call at work must wait for it, unless that call is async */
  struct ranges landing; /* covers the host memory that queued work may write */
  struct device_report candidate; /* the device that would be opened */
  struct rank *ranks;
  struct machine_costs costs;
  struct planner planner;
  struct table table;
  struct blocks blocks;
  struct regions regions;
  struct queues queues;
  struct outcomes outcomes;
  struct kernel_table kernels;
  struct traffic to_device, from_device;
  int64_t bytes_between_ranks;
  struct ledger ledger;
};

/* On a runtime that has its link and its membership, and is otherwise zero. Ends the job if the
 * environment is wrong. */
void runtime_start(struct runtime *runtime, char *const *environment);

/* Opens every rank's device if that has not been done, and blocks. */
void runtime_open(struct runtime *runtime, const struct acc_site *site);

/* Sends runtime->command, as link.send does. */
void runtime_send(struct runtime *runtime, int rank, const void *payload, void *reply);

/* Notes that queued work uses host memory, and may write `written`. */
void runtime_borrow(struct runtime *runtime, struct range written);
bool runtime_will_write(const struct runtime *runtime, struct range host);

/* A ticket for the moment when all that has been sent is complete, kernels included. */
uint64_t runtime_fence(struct runtime *runtime);

/* Each of these ends the job if an executor is known to have failed. Call them only when every
 * rank has been sent its part of an exchange, or the others would wait for it for ever. */
void runtime_check(struct runtime *runtime);
void runtime_wait_for(struct runtime *runtime, uint64_t ticket);
void runtime_settle(struct runtime *runtime); /* until no host memory is in use */
void runtime_finish(struct runtime *runtime); /* until the devices are idle */

/* Print "file:line: error: ..." or "file:line: note: ...". After an error comes runtime_abort. A
 * site with line 0 is a routine of openacc.h, and its file is the routine's name. */
__attribute__((format(printf, 2, 3))) void report_error(const struct acc_site *site,
                                                        const char *format, ...);
__attribute__((format(printf, 2, 3))) void report_note(const struct acc_site *site,
                                                       const char *format, ...);

/* Ends every rank in order, and the job with a non-zero status. */
_Noreturn void runtime_abort(struct runtime *runtime);

enum { PLACE_BYTES = 1024 };
void write_place(char place[PLACE_BYTES], const struct acc_site *site);

#endif
