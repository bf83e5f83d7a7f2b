#include "comm/cost.h"

#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

static double occupancy(struct network network, const struct message *message) {
  return network.overhead + network.byte * (double)message->bytes;
}

double steps_time(const struct pattern *pattern, const struct steps *steps, struct network network,
                  struct passage *passages) {
  double *sent = allocate(pattern->rank_count, sizeof *sent);
  double *received = allocate(pattern->rank_count, sizeof *received);
  double *arrivals = allocate(pattern->delivery_count, sizeof *arrivals), last = 0;
  for (int i = 0; i < steps->send_count; i++) {
    const struct send *send = &steps->sends[i];
    double start = fmax(sent[send->from], received[send->to]);
    if (send->feeder != FROM_THE_SOURCE)
      start = fmax(start, arrivals[send->feeder]);
    double gone = start + occupancy(network, &pattern->messages[send->message]);
    double end = arrivals[send->delivery] = gone + network.latency;
    sent[send->from] = received[send->to] = steps->method == METHOD_TREES ? gone : end;
    last = fmax(last, end);
    if (passages)
      passages[i] = (struct passage){start, end};
  }
  free(sent);
  free(received);
  free(arrivals);
  return last;
}

double steps_least_time(const struct pattern *pattern, struct network network) {
  double *sent = allocate(pattern->rank_count, sizeof *sent);
  double *received = allocate(pattern->rank_count, sizeof *received), most = 0;
  for (int number = 0; number < pattern->message_count; number++) {
    const struct message *message = &pattern->messages[number];
    double time = occupancy(network, message) + network.latency;
    most = fmax(most, sent[message->from] += time);
    for (int i = message->first; i < message->first + message->count; i++)
      most = fmax(most, received[pattern->receivers[i]] += time);
  }
  free(sent);
  free(received);
  return most;
}
