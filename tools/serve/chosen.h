/* The one device that is shared. The server's ACC_DEVICE_TYPE, ACC_DEVICE_NUM and ACCCLUSTER_CACHE
 * choose it and its cache. */
#ifndef ACCCLUSTER_SERVE_CHOSEN_H
#define ACCCLUSTER_SERVE_CHOSEN_H

#include "device/executor.h"

/* Ends the process if there is none. */
struct device_report chosen_describe(void);

/* As executor_run, for COMMAND_OPEN and COMMAND_DESCRIBE. The client sees `budget` bytes. Sets
 * the refusal if the client would open a device of another type. */
bool chosen_run(struct executor *executor, const struct command *command, int64_t budget,
                struct device_report *report, const char **refusal);

#endif
