/* How the runtime moves the parcels of one exchange. None of the first two has a barrier: a rank
 * waits only for its own partners, and for what it is to pass on. */
#ifndef ACCCLUSTER_COMM_MANNER_H
#define ACCCLUSTER_COMM_MANNER_H

enum manner {
  MANNER_AT_ONCE,
  MANNER_STEPS, /* a rank has one send and one receive under way at most */
  /* The library's collectives, in which every rank takes part. */
  MANNER_BROADCAST,
  MANNER_ALL_TO_ALL,
};

#endif
