/* MPI buffers in host memory. The compiler says which site each is, and cluster-rt/mpi what is done
 * to it and when. */
#include "data/observer.h"
#include "guard.h"
#include "lifetime.h"
#include "objects.h"
#include "sites.h"

const bool observer_records = true;

/* The send buffer and the receive buffer of the call that this thread is about to make. */
static _Thread_local struct argument {
  const struct acc_probe *probe;
  int64_t address;
} arguments[2];

void acccluster_v1_host_message(struct acc_probe *probe, const void *buffer) {
  arguments[(probe->flags & ACC_WRITES) != 0] = (struct argument){probe, address_of(buffer)};
}

/* A call from uninstrumented code has no site. What that code was given has escaped already. */
int64_t observe_argument(int64_t address, bool receives) {
  struct argument argument = arguments[receives];
  arguments[receives].probe = NULL;
  return argument.probe && argument.address == address ? site_of(argument.probe)->id : 0;
}

void observe_message(int64_t argument, struct range bytes, bool writes) {
  if (argument)
    objects_access(bytes, (int32_t)argument, writes ? WRITES : READS);
}

void observe_abort(void) {
  if (!guard_enter())
    return;
  lifetime_end_with_error();
  guard_leave();
}
