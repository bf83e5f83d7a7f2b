/* The observer of a program that is not instrumented. */
#include "data/observer.h"

#define IGNORED __attribute__((unused))

void observe_start(IGNORED struct runtime *started) {}
void observe_enter(IGNORED const struct acc_site *site) {}
void observe_leave(void) {}
void observe_directive(IGNORED const struct acc_directive *directive, IGNORED enum deed deed) {}
void observe_launch(IGNORED const struct acc_kernel *kernel,
                    IGNORED const struct arguments *arguments) {}
void observe_section(IGNORED const struct section *section) {}
void observe_creation(IGNORED const struct mapping *mapping) {}
void observe_release(IGNORED const struct mapping *mapping) {}
void observe_shipment(IGNORED const struct shipment *shipment) {}
void observe_run(IGNORED const struct launch *launch, IGNORED const struct bound_arrays *bound) {}
void observe_value(IGNORED struct range bytes) {}
void observe_copy(IGNORED int64_t to, IGNORED int64_t from, IGNORED int64_t bytes) {}

const bool observer_records = false;

int64_t observe_argument(IGNORED int64_t address, IGNORED bool receives) { return 0; }
void observe_message(IGNORED int64_t argument, IGNORED struct range bytes, IGNORED bool writes) {}
void observe_mirror(IGNORED struct range bytes, IGNORED enum way way) {}
void observe_abort(void) {}
