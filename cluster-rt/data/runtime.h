/* The state of the process that runs the program. Its caller lets one thread in at a time. */
#ifndef ACCCLUSTER_DATA_RUNTIME_H
#define ACCCLUSTER_DATA_RUNTIME_H

#include "data/kernels.h"
#include "data/table.h"
#include "link/link.h"

struct rank {
  struct device_report device;
  int64_t used_bytes, peak_bytes;
};

struct traffic {
  int64_t bytes, transfers;
};

struct runtime {
  struct settings settings;
  struct link link;
  struct command command; /* the one being written */
  bool opened;            /* the devices are chosen at first need */
  bool busy;              /* something was sent since the devices were last known to be idle */
  bool failed;            /* an executor has, and it is reported at the next runtime_check */
  bool compiler_is_gone;  /* exit() has reached the destructors of the driver's compiler */
  struct rank *ranks;
  struct planner planner;
  struct table table;
  struct kernel_table kernels;
  struct traffic to_device, from_device;
  int64_t bytes_between_ranks;
};

/* On a runtime that has its link and is otherwise zero. Ends the job if the environment is wrong.
 */
void runtime_start(struct runtime *runtime, char *const *environment);

/* The host shares the program's memory, so it has no data to manage. */
static inline bool runtime_is_on_host(const struct runtime *runtime) {
  return runtime->settings.device_type == DEVICE_HOST;
}

/* Opens every rank's device if that has not been done, and blocks. */
void runtime_open(struct runtime *runtime, const struct acc_site *site);

/* Sends runtime->command, as link.send does. */
void runtime_send(struct runtime *runtime, int rank, const void *payload, void *reply);

/* Each of these ends the job if an executor is known to have failed. Call them only when every
 * rank has been sent its part of an exchange, or the others would wait for it for ever. */
void runtime_check(struct runtime *runtime);
void runtime_wait(struct runtime *runtime);   /* for payloads and replies */
void runtime_finish(struct runtime *runtime); /* until the devices are idle */

/* Print "file:line: error: ..." or "file:line: note: ...". After an error comes runtime_abort. */
__attribute__((format(printf, 2, 3))) void report_error(const struct acc_site *site,
                                                        const char *format, ...);
__attribute__((format(printf, 2, 3))) void report_note(const struct acc_site *site,
                                                       const char *format, ...);

/* Ends every rank in order, and the job with a non-zero status. */
_Noreturn void runtime_abort(struct runtime *runtime);

enum { PLACE_BYTES = 1024 };
void write_place(char place[PLACE_BYTES], const struct acc_site *site);

#endif
