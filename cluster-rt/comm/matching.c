/* Fixed trees may send a message through a rank that is busy with others. This chooses who forwards
 * as it goes: each step is a heavy matching between ranks that have messages and ranks that lack
 * them, found by auction (Bertsekas). A send weighs more the nearer its receiver, its sender or its
 * message is to holding up the end. A step costs time for every delivery that is still to be made,
 * so the search has a budget. */
#include "comm/methods.h"

#include "support/integers.h"
#include "support/memory.h"
#include "support/random.h"

#include <stdlib.h>

enum { NONE = -1 };
enum { MOST_OFFERS = 6 }; /* of one delivery, by different holders */
/* Any send is worth the first weight. One for a rank or message with no slack gains the second. */
enum { BASE_WEIGHT = 8, URGENT_WEIGHT = 64, NOISE = 4, LEAST_RAISE = 1 };

struct offer {
  struct send send;
  int weight;
  int next; /* of the same sender, or NONE */
};

struct port {
  int to_receive, to_launch; /* the latter counts messages that only this rank has */
  int first_offer;
  int price, winner; /* of its receiving side; the winner is an offer */
};

struct matcher {
  const struct pattern *pattern;
  int *deliveries; /* in each message's stretch, those that are made come first */
  int *made;       /* by message */
  struct port *ports;
  struct offer *offers;
  size_t offer_count, offer_capacity;
  int horizon; /* about how many steps are left */
  uint64_t seed;
  int64_t budget;
};

/* The steps that a message needs if its holders double in each. */
static int depth_of(const struct matcher *matcher, int message) {
  int depth = 0;
  for (int64_t holders = matcher->made[message] + 1;
       holders <= matcher->pattern->messages[message].count; holders *= 2)
    depth++;
  return depth;
}

static int urgency(const struct matcher *matcher, int load) {
  int slack = (int)larger(matcher->horizon - load, 0);
  return URGENT_WEIGHT / (1 + slack);
}

static int weigh(struct matcher *matcher, const struct send *send, int depth) {
  int sender = urgency(matcher, matcher->ports[send->from].to_launch);
  int weight = BASE_WEIGHT + urgency(matcher, matcher->ports[send->to].to_receive) +
               (depth - 1) * NOISE + urgency(matcher, depth);
  weight += matcher->made[send->message] ? 0 : sender + BASE_WEIGHT;
  return weight + random_below(&matcher->seed, NOISE);
}

static void add_offer(struct matcher *matcher, struct send send, int depth) {
  matcher->offers = reserve(matcher->offers, &matcher->offer_capacity, matcher->offer_count + 1,
                            sizeof *matcher->offers);
  int *first = &matcher->ports[send.from].first_offer;
  matcher->offers[matcher->offer_count] =
      (struct offer){send, weigh(matcher, &send, depth), *first};
  *first = (int)matcher->offer_count++;
}

/* The holders take turns, so that each has something to offer. Holder 0 is the source. */
static void offer_message(struct matcher *matcher, int number, int step) {
  const struct message *message = &matcher->pattern->messages[number];
  const int *deliveries = matcher->deliveries + message->first;
  const int *receivers = matcher->pattern->receivers;
  int holders = matcher->made[number] + 1, depth = depth_of(matcher, number);
  int holder = random_below(&matcher->seed, holders);
  for (int i = holders - 1; i < message->count; i++)
    for (int turn = 0; turn < smaller(holders, MOST_OFFERS); turn++) {
      holder = (holder + 1) % holders;
      int feeder = holder ? deliveries[holder - 1] : FROM_THE_SOURCE;
      add_offer(matcher,
                (struct send){step, number, holder ? receivers[feeder] : message->from,
                              receivers[deliveries[i]], deliveries[i], feeder},
                depth);
    }
}

static void list_offers(struct matcher *matcher, int step) {
  const struct pattern *pattern = matcher->pattern;
  matcher->horizon = 0;
  matcher->offer_count = 0;
  for (struct port *port = matcher->ports; port < matcher->ports + pattern->rank_count; port++) {
    *port = (struct port){port->to_receive, port->to_launch, NONE, 0, NONE};
    matcher->horizon = (int)larger(matcher->horizon, larger(port->to_receive, port->to_launch));
  }
  for (int i = 0; i < pattern->message_count; i++)
    matcher->horizon = (int)larger(matcher->horizon, depth_of(matcher, i));
  for (int i = 0; i < pattern->message_count; i++)
    if (matcher->made[i] < pattern->messages[i].count)
      offer_message(matcher, i, step);
  matcher->budget -=
      4 * ((int64_t)matcher->offer_count + pattern->message_count) + pattern->rank_count;
}

/* The sender bids for its best receiver, as much as it prefers that to any other or to idling.
 * Returns the sender that it displaces, or NONE. */
static int bid(struct matcher *matcher, int sender) {
  const struct offer *offers = matcher->offers;
  int best = NONE, best_gain = 0, second_gain = 0;
  for (int i = matcher->ports[sender].first_offer; i != NONE; i = offers[i].next) {
    int gain = offers[i].weight - matcher->ports[offers[i].send.to].price;
    if (best != NONE && offers[i].send.to != offers[best].send.to)
      second_gain = (int)larger(second_gain, smaller(gain, best_gain));
    if (gain > best_gain) {
      best = i;
      best_gain = gain;
    }
    matcher->budget--;
  }
  if (best == NONE)
    return NONE;
  struct port *port = &matcher->ports[offers[best].send.to];
  int loser = port->winner == NONE ? NONE : offers[port->winner].send.from;
  port->price += best_gain - second_gain + LEAST_RAISE;
  port->winner = best;
  return loser;
}

static void deliver(struct matcher *matcher, const struct send *send) {
  int *made = &matcher->made[send->message];
  int *next = matcher->deliveries + matcher->pattern->messages[send->message].first + *made;
  int *found = next;
  while (*found != send->delivery)
    found++;
  *found = *next;
  *next = send->delivery;
  matcher->ports[send->to].to_receive--;
  matcher->ports[send->from].to_launch -= !(*made)++;
}

static void run_step(struct matcher *matcher, struct steps *steps, int step) {
  int rank_count = matcher->pattern->rank_count;
  list_offers(matcher, step);
  for (int rank = 0; rank < rank_count; rank++)
    for (int sender = rank; sender != NONE && matcher->budget > 0;)
      sender = bid(matcher, sender);
  for (const struct port *port = matcher->ports; port < matcher->ports + rank_count; port++)
    if (port->winner != NONE) {
      steps->sends[steps->send_count] = matcher->offers[port->winner].send;
      deliver(matcher, &steps->sends[steps->send_count++]);
    }
}

struct steps matching_schedule(const struct pattern *pattern, uint64_t seed, int64_t *budget) {
  int count = pattern->delivery_count;
  struct matcher matcher = {.pattern = pattern,
                            .deliveries = allocate(count, sizeof(int)),
                            .made = allocate(pattern->message_count, sizeof(int)),
                            .ports = allocate(pattern->rank_count, sizeof(struct port)),
                            .seed = seed,
                            .budget = *budget};
  for (int i = 0; i < count; i++) {
    matcher.deliveries[i] = i;
    matcher.ports[pattern->receivers[i]].to_receive++;
  }
  for (int i = 0; i < pattern->message_count; i++)
    matcher.ports[pattern->messages[i].from].to_launch++;
  struct steps steps = {allocate(count, sizeof *steps.sends), 0, 0, METHOD_MATCHING};
  for (int step = 0; steps.send_count < count && matcher.budget > 0; step++)
    run_step(&matcher, &steps, step);
  *budget = matcher.budget;
  free(matcher.deliveries);
  free(matcher.made);
  free(matcher.ports);
  free(matcher.offers);
  if (steps.send_count == count)
    return steps;
  free(steps.sends);
  return (struct steps){0};
}
