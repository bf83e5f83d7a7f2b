/* Under the launcher of another MPI, each process starts as a job of its own. */
#ifndef ACCCLUSTER_LINK_FOREIGN_H
#define ACCCLUSTER_LINK_FOREIGN_H

/* Every rank calls it, once MPI has started. If that has happened, it ends the process, and the
 * launcher's first says why. */
void refuse_foreign_launcher(void);

/* The same happens under srun with no MPI plugin, but there it may be what the user wants. */
void warn_of_lone_tasks(void);

#endif
