/* What messages cost. */
#ifndef ACCCLUSTER_COMM_NETWORK_H
#define ACCCLUSTER_COMM_NETWORK_H

/* In nanoseconds. A send occupies its sender and its receiver for `overhead` plus `byte` for each
 * byte, and its data is there `latency` after that. */
struct network {
  double latency, overhead, byte;
};

/* About 10 gigabit Ethernet, for when nothing is measured. */
#define TYPICAL_NETWORK ((struct network){5000, 1000, 0.8})

#endif
