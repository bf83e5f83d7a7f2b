/* The hooks in host code. */
#ifndef ACCCLUSTER_INSTRUMENT_HOST_H
#define ACCCLUSTER_INSTRUMENT_HOST_H

/* A probe that has nothing more to say about some memory stops calling. This makes all call again,
 * since there is a new point, allocation or mapping. */
void host_end_quiet(void);

#endif
