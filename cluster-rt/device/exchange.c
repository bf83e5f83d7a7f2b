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
    berth->arrival = 0;
    total += round_up(berth->size + (exchange->manner >= MANNER_BROADCAST), BERTH_ALIGNMENT);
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
  exchange->manner = reader_word(plan);
  exchange->root = (int)reader_word(plan);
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

static struct convoy form_convoy(struct exchange *exchange, char *staged) {
  size_t count = exchange->hop_count, arrivals = 0;
  exchange->parcels =
      reserve(exchange->parcels, &exchange->parcel_capacity, count, sizeof *exchange->parcels);
  exchange->awaited =
      reserve(exchange->awaited, &exchange->awaited_capacity, count, sizeof *exchange->awaited);
  for (size_t i = 0; i < count; i++) {
    const struct hop *hop = &exchange->hops[i];
    struct berth *berth = &exchange->berths[hop->parcel];
    exchange->parcels[i] =
        (struct parcel){(int)hop->peer, hop->outgoing, staged + berth->offset, berth->size};
    exchange->awaited[i] = berth->arrival;
    if (!hop->outgoing)
      berth->arrival = ++arrivals;
  }
  return (struct convoy){exchange->parcels, exchange->awaited, count, exchange->manner,
                         exchange->root};
}

void exchange_finish(struct exchange *exchange) {
  if (!exchange->hop_count)
    return;
  struct staging *staging = &exchange->stagings[exchange->turn];
  struct convoy convoy = form_convoy(exchange, staging->bytes);
  staging_wait(exchange->device, staging);
  int64_t since = journal_now(&exchange->device->journal);
  if (!exchange->carry(&convoy, !exchange->device->failed))
    exchange->device->failed = true;
  journal_note(&exchange->device->journal, ACTIVITY_EXCHANGE, since);
  copy_berths(exchange, TO_DEVICE);
  device_await(exchange->device, staging->copies.last);
  staging_trim(exchange->device, staging);
}
