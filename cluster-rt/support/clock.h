/* Time in nanoseconds. */
#ifndef ACCCLUSTER_SUPPORT_CLOCK_H
#define ACCCLUSTER_SUPPORT_CLOCK_H

#include <stdint.h>
#include <time.h>

enum { MICROSECOND = 1000, MILLISECOND = 1000 * MICROSECOND, SECOND = 1000 * MILLISECOND };

static inline int64_t read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * SECOND + now.tv_nsec;
}

static inline int64_t nanoseconds(void) { return read_clock(CLOCK_MONOTONIC); }

/* What to add to that for a time that other machines share. */
static inline int64_t calendar_offset(void) { return read_clock(CLOCK_REALTIME) - nanoseconds(); }

#endif
