/* The signals that end a process unless it handles them. */
#ifndef ACCCLUSTER_SUPPORT_FATAL_H
#define ACCCLUSTER_SUPPORT_FATAL_H

#include <stdbool.h>

/* Whether a thread brings this signal on itself, by crashing. */
bool fatal_is_crash(int number);

/* Handles those that are neither handled nor ignored yet, on a stack that serves after an overflow.
 * A handler that the program sets later takes its place. */
void fatal_catch(void (*handler)(int number));
void fatal_catch_one(int number, void (*handler)(int number));

/* From such a handler: the process ends by the signal as soon as the handler returns. */
void fatal_pass_on(int number);

/* Prints on standard error with no lock and no allocation, unlike even dprintf. */
__attribute__((format(printf, 1, 2))) void fatal_print(const char *format, ...);

/* Ends the process without _exit, which the runtime replaces. */
_Noreturn void fatal_exit(int status);

#endif
