/* How a tool ends on a mistake. */
#ifndef ACCCLUSTER_TOOLS_FAIL_H
#define ACCCLUSTER_TOOLS_FAIL_H

/* Each tool defines these. */
extern const char tool_name[];
extern const int tool_failure_status;

/* Prints "NAME: error: " and the message, and exits with that status. */
__attribute__((format(printf, 1, 2))) _Noreturn void fail(const char *format, ...);

#endif
