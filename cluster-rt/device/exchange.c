#include "device/exchange.h"

#include "support/integers.h"
#include "support/memory.h"

enum { BERTH_ALIGNMENT = 64 };

/* Returns the staging memory that they need. */
static int64_t read_berths(struct exchange *exchange, struct reader *plan,
                           struct store *const *stores) {
  exchange->berth_count = reader_word(plan);
  exchange->berths = reserve(exchange->berths, &exchange->berth_capacity, exchange->berth_count,
                             sizeof *exchange->berths);
  int64_t total = 0;
  for (size_t i = 0; i < exchange->berth_count; i++) {
    struct berth *berth = &exchange->berths[i];
    berth->store = stores[reader_word(plan)];
    berth->is_outgoing = reader_word(plan);
    berth->bytes = reader_ranges(plan);
    berth->offset = total;
    berth->size = ranges_bytes(&berth->bytes);
    total += round_up(berth->size, BERTH_ALIGNMENT);
  }
  return total;
}

static void copy_berths(struct exchange *exchange, enum direction direction) {
  struct staging *staging = &exchange->stagings[exchange->turn];
  for (size_t i = 0; i < exchange->berth_count; i++) {
    const struct berth *berth = &exchange->berths[i];
    if (berth->is_outgoing != (direction == FROM_DEVICE))
      continue;
    store_copy_later(exchange->device, &staging->copies, berth->store, direction, &berth->bytes,
                     staging->bytes + berth->offset);
  }
  if (staging->copies.last)
    clFlush(exchange->device->copy_queues[direction]);
}

void exchange_start(struct exchange *exchange, struct reader *plan, struct store *const *stores) {
  int64_t bytes = read_berths(exchange, plan, stores);
  exchange->hop_count = reader_word(plan);
  exchange->hops = reader_bytes(plan, exchange->hop_count * sizeof *exchange->hops);
  if (!exchange->hop_count)
    return;
  exchange->turn = !exchange->turn;
  staging_reserve(exchange->device, &exchange->stagings[exchange->turn], bytes);
  /* Earlier kernels write what goes out, and read what is about to be replaced. */
  exchange->stagings[exchange->turn].copies.last = device_mark(exchange->device);
  copy_berths(exchange, FROM_DEVICE);
}

/* Returns the first hop of the next round. */
static size_t run_round(struct exchange *exchange, size_t first) {
  size_t end = first;
  for (; end < exchange->hop_count && exchange->hops[end].round == exchange->hops[first].round;
       end++) {
    const struct hop *hop = &exchange->hops[end];
    const struct berth *berth = &exchange->berths[hop->parcel];
    exchange->parcels[end - first] =
        (struct parcel){(int)hop->peer, hop->outgoing,
                        exchange->stagings[exchange->turn].bytes + berth->offset, berth->size};
  }
  if (!exchange->carry(exchange->parcels, end - first, !exchange->device->failed))
    exchange->device->failed = true;
  return end;
}

void exchange_finish(struct exchange *exchange) {
  if (!exchange->hop_count)
    return;
  struct staging *staging = &exchange->stagings[exchange->turn];
  exchange->parcels = reserve(exchange->parcels, &exchange->parcel_capacity, exchange->hop_count,
                              sizeof *exchange->parcels);
  staging_wait(exchange->device, staging);
  int64_t since = journal_now(&exchange->device->journal);
  for (size_t hop = 0; hop < exchange->hop_count;)
    hop = run_round(exchange, hop);
  journal_note(&exchange->device->journal, ACTIVITY_EXCHANGE, since);
  copy_berths(exchange, TO_DEVICE);
  device_await(exchange->device, staging->copies.last);
  staging_trim(exchange->device, staging);
}
