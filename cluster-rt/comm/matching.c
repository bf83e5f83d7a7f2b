/* Fixed trees may send a message through a rank that is busy with others. This chooses who forwards
 * as it goes: each step is a heavy matching between ranks that have messages and ranks that lack
 * them, found by auction (Bertsekas). A send weighs more the nearer its receiver, its sender or its
 * message is to holding up the end. A receiver asks for a sample of what it lacks, so a step costs
 * time in proportion to the ranks. Each try takes larger samples, and ends its auctions later. */
#include "comm/methods.h"

#include "support/integers.h"
#include "support/memory.h"
#include "support/random.h"

#include <stdlib.h>

enum { NONE = -1 };
enum { MOST_HOLDERS = 6 };  /* that offer one delivery */
enum { FEWEST_OFFERS = 8 }; /* to one receiver, in the first try */
enum { DEPTHS = 32 };
/* Any send is worth the first weight. One for a rank or message with no slack gains the second. */
enum { BASE_WEIGHT = 8, URGENT_WEIGHT = 64, NOISE = 4, FIRST_RAISE = 8 };

struct offer {
  struct send send;
  int weight;
  int next; /* of the same sender, or NONE */
};

struct port {
  int to_receive, to_launch; /* the latter counts messages that only this rank has */
  int *lacks;                /* the deliveries that it is to receive */
  int first_offer;
  int price, winner; /* of its receiving side; the winner is an offer */
};

struct progress {
  int made, depth;
  int turn; /* the holder that offered it last */
};

struct matcher {
  const struct pattern *pattern;
  int *arrivals;             /* each message's stretch has its deliveries that are made */
  int *messages, *lacks;     /* the former by delivery; the ports share out the latter */
  struct progress *progress; /* by message */
  int at_depth[DEPTHS];      /* how many messages */
  struct port *ports;
  struct offer *offers;
  size_t offer_count, offer_capacity;
  int horizon; /* about how many steps are left */
  int most_offers, least_raise;
  uint64_t seed;
  int64_t budget;
};

/* Its depth is the steps that a message needs if its holders double in each. */
static void set_depth(struct matcher *matcher, int message) {
  struct progress *progress = &matcher->progress[message];
  matcher->at_depth[progress->depth]--;
  progress->depth = 0;
  for (int64_t holders = progress->made + 1; holders <= matcher->pattern->messages[message].count;
       holders *= 2)
    progress->depth++;
  matcher->at_depth[progress->depth]++;
}

static int urgency(const struct matcher *matcher, int load) {
  int slack = (int)larger(matcher->horizon - load, 0);
  return URGENT_WEIGHT / (1 + slack);
}

static int weigh(struct matcher *matcher, const struct send *send) {
  int depth = matcher->progress[send->message].depth;
  int sender = urgency(matcher, matcher->ports[send->from].to_launch);
  int weight = BASE_WEIGHT + urgency(matcher, matcher->ports[send->to].to_receive) +
               (depth - 1) * NOISE + urgency(matcher, depth);
  weight += matcher->progress[send->message].made ? 0 : sender + BASE_WEIGHT;
  return weight + random_below(&matcher->seed, NOISE);
}

static void add_offer(struct matcher *matcher, struct send send) {
  matcher->offers = reserve(matcher->offers, &matcher->offer_capacity, matcher->offer_count + 1,
                            sizeof *matcher->offers);
  int *first = &matcher->ports[send.from].first_offer;
  matcher->offers[matcher->offer_count] = (struct offer){send, weigh(matcher, &send), *first};
  *first = (int)matcher->offer_count++;
}

/* The holders take turns, so that each has something to offer. Holder 0 is the source. */
static void offer_delivery(struct matcher *matcher, int delivery, int most_holders, int step) {
  int number = matcher->messages[delivery];
  const struct message *message = &matcher->pattern->messages[number];
  const int *receivers = matcher->pattern->receivers;
  struct progress *progress = &matcher->progress[number];
  for (int i = 0; i < most_holders && i <= progress->made; i++) {
    int holder = progress->turn = progress->turn < progress->made ? progress->turn + 1 : 0;
    int feeder = holder ? matcher->arrivals[message->first + holder - 1] : FROM_THE_SOURCE;
    add_offer(matcher, (struct send){step, number, holder ? receivers[feeder] : message->from,
                                     receivers[delivery], delivery, feeder});
  }
}

/* The sample moves to the front of what the port lacks. */
static void offer_sample(struct matcher *matcher, struct port *port, int step) {
  int count = (int)smaller(port->to_receive, matcher->most_offers);
  for (int i = 0; i < count; i++) {
    int other = i + random_below(&matcher->seed, port->to_receive - i);
    int delivery = port->lacks[other];
    port->lacks[other] = port->lacks[i];
    port->lacks[i] = delivery;
    offer_delivery(matcher, delivery, (int)smaller(matcher->most_offers / count, MOST_HOLDERS),
                   step);
  }
}

static void list_offers(struct matcher *matcher, int step) {
  struct port *end = matcher->ports + matcher->pattern->rank_count;
  matcher->offer_count = 0;
  for (matcher->horizon = DEPTHS - 1; !matcher->at_depth[matcher->horizon];)
    matcher->horizon--;
  for (struct port *port = matcher->ports; port < end; port++) {
    *port = (struct port){port->to_receive, port->to_launch, port->lacks, NONE, 0, NONE};
    matcher->horizon = (int)larger(matcher->horizon, larger(port->to_receive, port->to_launch));
  }
  for (struct port *port = matcher->ports; port < end; port++)
    offer_sample(matcher, port, step);
  matcher->budget -= 4 * (int64_t)matcher->offer_count + matcher->pattern->rank_count;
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
  port->price += best_gain - second_gain + matcher->least_raise;
  port->winner = best;
  return loser;
}

static void deliver(struct matcher *matcher, const struct send *send) {
  struct port *port = &matcher->ports[send->to];
  int *found = port->lacks, *made = &matcher->progress[send->message].made;
  while (*found != send->delivery)
    found++;
  *found = port->lacks[--port->to_receive];
  matcher->arrivals[matcher->pattern->messages[send->message].first + *made] = send->delivery;
  matcher->ports[send->from].to_launch -= !(*made)++;
  set_depth(matcher, send->message);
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

static void list_needs(struct matcher *matcher) {
  const struct pattern *pattern = matcher->pattern;
  for (int i = 0; i < pattern->delivery_count; i++)
    matcher->ports[pattern->receivers[i]].to_receive++;
  int *next = matcher->lacks;
  for (int rank = 0; rank < pattern->rank_count; rank++)
    matcher->ports[rank].lacks = next += matcher->ports[rank].to_receive;
  matcher->at_depth[0] = pattern->message_count;
  for (int number = 0; number < pattern->message_count; number++) {
    const struct message *message = &pattern->messages[number];
    matcher->ports[message->from].to_launch++;
    set_depth(matcher, number);
    for (int i = message->first; i < message->first + message->count; i++) {
      matcher->messages[i] = number;
      *--matcher->ports[pattern->receivers[i]].lacks = i;
    }
  }
}

struct steps matching_schedule(const struct pattern *pattern, int attempt, int64_t *budget) {
  int count = pattern->delivery_count;
  struct matcher matcher = {.pattern = pattern,
                            .arrivals = allocate(count, sizeof(int)),
                            .messages = allocate(count, sizeof(int)),
                            .lacks = allocate(count, sizeof(int)),
                            .progress = allocate(pattern->message_count, sizeof(struct progress)),
                            .ports = allocate(pattern->rank_count, sizeof(struct port)),
                            .most_offers = FEWEST_OFFERS << attempt,
                            .least_raise = (int)larger(FIRST_RAISE >> attempt, 1),
                            .seed = attempt,
                            .budget = *budget};
  list_needs(&matcher);
  struct steps steps = {allocate(count, sizeof *steps.sends), 0, 0, METHOD_MATCHING};
  for (int step = 0; steps.send_count < count && matcher.budget > 0; step++)
    run_step(&matcher, &steps, step);
  *budget = matcher.budget;
  free(matcher.arrivals);
  free(matcher.messages);
  free(matcher.lacks);
  free(matcher.progress);
  free(matcher.ports);
  free(matcher.offers);
  if (steps.send_count == count)
    return steps;
  free(steps.sends);
  return (struct steps){0};
}
