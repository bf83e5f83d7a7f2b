/* What can be learnt about the job without calling MPI. */
#ifndef ACCCLUSTER_LINK_LAUNCHER_H
#define ACCCLUSTER_LINK_LAUNCHER_H

#include <stdbool.h>
#include <stdint.h>

bool launcher_has_other_ranks(void);
/* Whether it says how many, and no launcher inside it has started this process alone. */
bool launcher_promises_other_ranks(void);
/* Whether Slurm started this very process as one of several tasks, with no way to join them. */
bool launcher_is_bare_slurm(void);
int launcher_rank(void);       /* 0 if the launcher does not say */
int launcher_rank_count(void); /* 1 likewise */
int launcher_node_rank(void);  /* 0 if the launcher does not say */
bool launcher_gives_node_rank(void);

/* A number that the job's ranks share, or 0 for a lone process. If the launcher names no job, only
 * the ranks that one process started share it. */
uint64_t launcher_job(void);

/* Keeps the program's children from taking themselves for ranks of this job. The first leaves the
 * variables that the program may read. */
void launcher_take_place(void);
void launcher_hide(void);
/* Whether that was done, so that the job's ranks are the runtime's and not the program's. */
bool launcher_is_hidden(void);

/* Whether the program calls MPI_Init itself, or ACCCLUSTER_MPI says so. Each of its ranks then
 * drives its own device. */
bool program_starts_mpi(void);

#endif
