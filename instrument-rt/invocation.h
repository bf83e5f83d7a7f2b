/* How the program was started. The results last as long as the process. */
#ifndef ACCCLUSTER_INSTRUMENT_INVOCATION_H
#define ACCCLUSTER_INSTRUMENT_INVOCATION_H

/* Quoted as for a shell. */
const char *invocation_command(void);
const char *invocation_directory(void);

#endif
