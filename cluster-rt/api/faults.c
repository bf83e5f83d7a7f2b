#include "api/faults.h"

#include "support/fatal.h"
#include "support/host.h"
#include "support/reserved.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static struct sigaction earlier;

/* Any other access is made again when this returns, and meets the earlier handler. */
static void explain(int number, siginfo_t *fault, void *context) {
  static const char text[] =
      "acccluster: error: the host used a device pointer as memory. Only MPI-3's point-to-point "
      "and "
      "collective calls take one, and only if no profiler or MPI library is linked before "
      "libacccluster; give any other call the host's array, after 'update self'\n";
  (void)context;
  bool was_sent = fault->si_code <= 0;
  /* Not _exit, which a recorder takes for the program's own. */
  if (!was_sent && reserved_may_hold(address_of(fault->si_addr)) &&
      write(STDERR_FILENO, text, sizeof text - 1) > 0)
    fatal_exit(EXIT_FAILURE);
  sigaction(number, &earlier, NULL);
  if (was_sent)
    raise(number);
}

void faults_explain(void) {
  struct sigaction ours = {.sa_sigaction = explain, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  sigaction(SIGSEGV, &ours, &earlier);
}
