/* How a rank waits for others: they test, then yield, then sleep. Waking from sleep takes longer
 * than a GPU's kernel may, but a thread that stays awake starves a CPU device. */
#ifndef ACCCLUSTER_LINK_WAITING_H
#define ACCCLUSTER_LINK_WAITING_H

#include <stdbool.h>
#include <stdint.h>

/* Call it once, with the number of ranks on this machine. */
void waiting_begin(int node_rank_count);

/* With a device that does not use the host's cores, waits stay awake if there are cores to spare.
 */
void waiting_note_device(bool uses_host_cores);

/* Call one of these after each test that fails; `since` is nanoseconds() at the first. The first
 * returns false, without pausing, when it is time to sleep. */
bool waiting_stay_awake(int64_t since);
void waiting_pause(int64_t since);

#endif
