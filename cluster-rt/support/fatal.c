#include "support/fatal.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { HANDLER_STACK_BYTES = 64 << 10, TEXT_BYTES = 4096 };

bool fatal_is_crash(int number) {
  return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL ||
         number == SIGABRT || number == SIGTRAP;
}

void fatal_catch_one(int number, void (*handler)(int number)) {
  struct sigaction old, ours = {.sa_handler = handler, .sa_flags = SA_ONSTACK};
  sigfillset(&ours.sa_mask);
  if (sigaction(number, NULL, &old) == 0 && old.sa_handler == SIG_DFL)
    sigaction(number, &ours, NULL);
}

void fatal_catch(void (*handler)(int number)) {
  static const int numbers[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGTRAP,
                                SIGABRT, SIGBUS,  SIGFPE,  SIGUSR1, SIGSEGV,
                                SIGUSR2, SIGPIPE, SIGALRM, SIGTERM, SIGXCPU};
  static char stack[HANDLER_STACK_BYTES];
  stack_t old_stack;
  if (sigaltstack(NULL, &old_stack) == 0 && (old_stack.ss_flags & SS_DISABLE))
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
    fatal_catch_one(numbers[i], handler);
}

void fatal_pass_on(int number) {
  signal(number, SIG_DFL);
  raise(number);
}

void fatal_print(const char *format, ...) {
  char text[TEXT_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  (void)!write(STDERR_FILENO, text, strlen(text));
}

void fatal_exit(int status) {
  for (;;)
    syscall(SYS_exit_group, status);
}
