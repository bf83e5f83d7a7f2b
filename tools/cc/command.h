/* A command line under construction. It owns copies of its words. */
#ifndef ACC_CC_COMMAND_H
#define ACC_CC_COMMAND_H

#include "common/fail.h"

#include <stddef.h>

struct command {
  char **words; /* ends with a null pointer */
  size_t count;
};

void command_add(struct command *command, const char *word);
__attribute__((format(printf, 2, 3))) void command_format(struct command *command,
                                                          const char *format, ...);
void command_free(struct command *command);

/* Waits for it, and returns its exit status. */
int command_run(const struct command *command);

/* Replaces this process. */
_Noreturn void command_exec(const struct command *command);

#endif
