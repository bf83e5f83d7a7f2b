/* What the runtime tells whoever watches the program's data. The choice is made by the linker:
 * libacccluster has data/unobserved.c, which does nothing, and libacccluster-instrument records. */
#ifndef ACCCLUSTER_DATA_OBSERVER_H
#define ACCCLUSTER_DATA_OBSERVER_H

#include "data/bind.h"
#include "data/sections.h"
#include "data/transfer.h"

/* Before main, once the settings are read. */
void observe_start(struct runtime *started);

/* All that follows comes between these two. */
void observe_enter(const struct acc_site *site);
void observe_leave(void);

enum deed { DEED_BEGIN, DEED_END, DEED_ENTER, DEED_EXIT, DEED_UPDATE };

/* Each of these two is the cause of what follows, until the next. */
void observe_directive(const struct acc_directive *directive, enum deed deed);
void observe_launch(const struct acc_kernel *kernel, const struct arguments *arguments);

/* What follows is done for this section's clause. It may come several times for one section. */
void observe_section(const struct section *section);

/* A new mapping has only its range, its block and its description. */
void observe_creation(const struct mapping *mapping);
void observe_release(const struct mapping *mapping);

/* Before it is sent. Its segments are sorted. */
void observe_shipment(const struct shipment *shipment);

/* Before the COMMAND_RUN of a launch, or of one of its steps. */
void observe_run(const struct launch *launch, const struct bound_arrays *bound);

/* The runtime reads a value as device code would see it. */
void observe_value(struct range bytes);

/* It copies bytes for the program. Either address may be a device pointer, and `to` may be 0. */
void observe_copy(int64_t to, int64_t from, int64_t bytes);

/* ---- MPI ---- */

/* Whether observe_message does anything. */
extern const bool observer_records;

/* The MPI call that has just been made has its send or receive buffer there. Returns a name for
 * that argument. */
int64_t observe_argument(int64_t address, bool receives);
/* MPI reads or writes host memory for such an argument, perhaps in a later call. */
void observe_message(int64_t argument, struct range bytes, bool writes);

/* MPI reads present data, as a download to a buffer of the runtime's, or writes it, as an upload.
 * The addresses are the host's or the device's, and lie in one mapping. */
void observe_mirror(struct range bytes, enum way way);

/* Without entering: the program ends with MPI_Abort. */
void observe_abort(void);

#endif
