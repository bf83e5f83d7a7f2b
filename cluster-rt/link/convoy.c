#include "link/convoy.h"

#include "link/messages.h"
#include "link/waiting.h"
#include "support/clock.h"
#include "support/memory.h"

#include <stdlib.h>

/* One direction of a convoy. Its parcels are posted in order, which is how MPI matches them. */
struct lane {
  struct batch batch;
  size_t next; /* the first parcel that it has not passed */
};

/* One thread at a time makes a rank's MPI calls, and these keep their memory between convoys. */
static struct lane sends, receives;
static struct {
  size_t *ends; /* for each parcel that is posted, the batch's count after it */
  size_t count, capacity;
} arrivals;

static bool is_idle(struct lane *lane) {
  return batch_has_reached(&lane->batch, lane->batch.count);
}

static void post_receives(const struct convoy *convoy) {
  for (; receives.next < convoy->count; receives.next++) {
    const struct parcel *parcel = &convoy->parcels[receives.next];
    if (parcel->outgoing)
      continue;
    if (convoy->manner == MANNER_STEPS && !is_idle(&receives))
      return;
    batch_receive(&receives.batch, parcel->peer, TAG_PARCEL, parcel->data, parcel->bytes);
    arrivals.ends =
        reserve(arrivals.ends, &arrivals.capacity, arrivals.count + 1, sizeof *arrivals.ends);
    arrivals.ends[arrivals.count++] = receives.batch.count;
  }
}

static bool have_come(size_t count) {
  return !count ||
         (count <= arrivals.count && batch_has_reached(&receives.batch, arrivals.ends[count - 1]));
}

static void post_sends(const struct convoy *convoy, bool sound) {
  for (; sends.next < convoy->count; sends.next++) {
    const struct parcel *parcel = &convoy->parcels[sends.next];
    if (!parcel->outgoing)
      continue;
    if ((convoy->manner == MANNER_STEPS && !is_idle(&sends)) ||
        (convoy->awaited && !have_come(convoy->awaited[sends.next])))
      return;
    batch_send(&sends.batch, parcel->peer, TAG_PARCEL, parcel->data, parcel->bytes,
               sound && !receives.batch.is_spoilt);
  }
}

/* A parcel waits only for others of earlier rounds, so no ranks wait for each other in a ring. */
static bool carry_each(const struct convoy *convoy, bool sound) {
  sends.next = receives.next = arrivals.count = 0;
  for (int64_t since = 0;;) {
    size_t passed = sends.next + receives.next;
    post_receives(convoy);
    post_sends(convoy, sound);
    if (sends.next + receives.next == 2 * convoy->count)
      break;
    if (!since || sends.next + receives.next > passed)
      since = nanoseconds();
    waiting_pause(since);
  }
  bool came_sound = batch_wait(&receives.batch);
  batch_wait(&sends.batch);
  return came_sound;
}

/* A collective's sizes are fixed, so a byte after each parcel says whether its sender is sound. */
static bool broadcast(const struct convoy *convoy, bool sound) {
  const struct parcel *parcel = convoy->parcels;
  parcel->data[parcel->bytes] = (char)sound;
  batch_broadcast(&sends.batch, convoy->root, parcel->data, (int)parcel->bytes + 1);
  batch_wait(&sends.batch);
  return parcel->outgoing || parcel->data[parcel->bytes];
}

/* There is one parcel each way for each other rank. The caller frees the counts. */
static struct spread spread_of(const struct convoy *convoy, bool outgoing) {
  size_t rank_count = convoy->count / 2 + 1;
  const struct parcel *first = convoy->parcels, *end = first + convoy->count;
  while (first->outgoing != outgoing)
    first++;
  int *counts = allocate(2 * rank_count, sizeof *counts);
  struct spread spread = {first->data, counts, counts + rank_count};
  for (const struct parcel *parcel = first; parcel < end; parcel++)
    if (parcel->outgoing == outgoing && parcel->data < spread.base)
      spread.base = parcel->data;
  for (const struct parcel *parcel = first; parcel < end; parcel++)
    if (parcel->outgoing == outgoing) {
      spread.counts[parcel->peer] = (int)parcel->bytes + 1;
      spread.offsets[parcel->peer] = (int)(parcel->data - spread.base);
    }
  return spread;
}

static bool all_to_all(const struct convoy *convoy, bool sound) {
  const struct parcel *end = convoy->parcels + convoy->count;
  for (const struct parcel *parcel = convoy->parcels; parcel < end; parcel++)
    parcel->data[parcel->bytes] = (char)sound;
  struct spread out = spread_of(convoy, true), in = spread_of(convoy, false);
  batch_all_to_all(&sends.batch, out, in);
  batch_wait(&sends.batch);
  free(out.counts);
  free(in.counts);
  bool came_sound = true;
  for (const struct parcel *parcel = convoy->parcels; parcel < end; parcel++)
    came_sound &= parcel->outgoing || parcel->data[parcel->bytes];
  return came_sound;
}

bool exchange_parcels(const struct convoy *convoy, bool sound) {
  if (convoy->manner == MANNER_BROADCAST)
    return broadcast(convoy, sound);
  return convoy->manner == MANNER_ALL_TO_ALL ? all_to_all(convoy, sound)
                                             : carry_each(convoy, sound);
}
