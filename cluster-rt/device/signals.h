/* The LLVM inside PoCL installs signal handlers over the program's. These put them back. */
#ifndef ACCCLUSTER_DEVICE_SIGNALS_H
#define ACCCLUSTER_DEVICE_SIGNALS_H

#include <signal.h>

enum { STANDARD_SIGNALS = 32 };

struct signal_handlers {
  struct sigaction actions[STANDARD_SIGNALS];
};

static inline void signals_save(struct signal_handlers *handlers) {
  for (int number = 1; number < STANDARD_SIGNALS; number++)
    sigaction(number, NULL, &handlers->actions[number]);
}

static inline void signals_restore(const struct signal_handlers *handlers) {
  for (int number = 1; number < STANDARD_SIGNALS; number++) {
    struct sigaction now;
    /* SIGFPE's handler is there only if the user asked PoCL for it. */
    if (number != SIGFPE && sigaction(number, NULL, &now) == 0 &&
        now.sa_handler != handlers->actions[number].sa_handler)
      sigaction(number, &handlers->actions[number], NULL);
  }
}

#endif
