/* A program that passes device pointers to MPI may pass one to a call that cannot take it. */
#ifndef ACCCLUSTER_API_FAULTS_H
#define ACCCLUSTER_API_FAULTS_H

/* From now on, the host's access to a device pointer ends the process with an error. Any other
 * crash takes the course that it would have taken. */
void faults_explain(void);

#endif
