#include "document.h"

#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const BUFFER_KEYS[SIDES] = {"send_buffer", "receive_buffer"};

/* Some writers spell every number as a real. */
static bool read_whole(const json_t *json, int64_t least, int64_t most, int64_t *value) {
  double number = json_number_value(json);
  if (!json_is_number(json) || number < (double)least || number > (double)most ||
      number != floor(number))
    return false;
  *value = (int64_t)number;
  return true;
}

bool check_version(const json_t *json, struct problem *problem) {
  int64_t version = 0;
  if (!read_whole(json_object_get(json, "version"), 1, INT32_MAX, &version))
    return refuse(problem, "version: expected an object with \"version\": %d", FORMAT_VERSION);
  return version <= FORMAT_VERSION ||
         refuse(problem,
                "version: this file is version %d, and this acc-comm reads up to %d; use a newer "
                "acc-comm",
                (int)version, FORMAT_VERSION);
}

bool read_rank_count(const json_t *json, int *rank_count, struct problem *problem) {
  int64_t value = 0;
  if (!read_whole(json, 1, MOST_RANKS, &value))
    return refuse(problem, "ranks: expected a number from 1 to the limit of %d", MOST_RANKS);
  *rank_count = (int)value;
  return true;
}

struct reading {
  struct pattern *pattern;
  int *last_message; /* by rank: the last that names it, from 1 */
  json_t *buffers;   /* a set of names */
  struct problem *problem;
};

/* Each of these leaves it to its caller to put the outer part of the place before its problem. */
static bool read_rank(struct reading *reading, const json_t *json, int *rank) {
  int last = reading->pattern->rank_count - 1;
  int64_t value = 0;
  if (!read_whole(json, 0, last, &value))
    return json_is_number(json) && json_number_value(json) == floor(json_number_value(json))
               ? refuse(reading->problem, ": rank %.15g is out of range; the ranks are 0 to %d",
                        json_number_value(json), last)
               : refuse(reading->problem, ": expected a rank from 0 to %d", last);
  *rank = (int)value;
  return true;
}

static bool refuse_within(struct problem *problem, const char *key, int index) {
  struct problem inner = *problem;
  return index < 0 ? refuse(problem, "%s%s", key, inner.text)
                   : refuse(problem, "%s[%d]%s", key, index, inner.text);
}

static bool read_receiver(struct reading *reading, const json_t *json) {
  struct pattern *pattern = reading->pattern;
  int rank = 0;
  if (!read_rank(reading, json, &rank))
    return false;
  if (rank == pattern->messages[pattern->message_count - 1].from)
    return refuse(reading->problem, ": rank %d is the sender, which has the data already", rank);
  if (reading->last_message[rank] == pattern->message_count)
    return refuse(reading->problem, ": rank %d is listed twice", rank);
  if (pattern->delivery_count == MOST_DELIVERIES)
    return refuse(reading->problem, ": the pattern is over the limit of %d deliveries",
                  MOST_DELIVERIES);
  reading->last_message[rank] = pattern->message_count;
  pattern_add_receiver(pattern, rank);
  return true;
}

static bool read_receivers(struct reading *reading, const json_t *list) {
  if (json_is_number(list))
    return read_receiver(reading, list) || refuse_within(reading->problem, ".to", -1);
  if (!json_array_size(list))
    return refuse(reading->problem, ".to: expected a list of one rank or more");
  for (size_t i = 0; i < json_array_size(list); i++)
    if (!read_receiver(reading, json_array_get(list, i)))
      return refuse_within(reading->problem, ".to", (int)i);
  return true;
}

/* Generated code names its buffers, so a name must be no more than a name. */
static bool read_buffer(struct reading *reading, const json_t *message, const char *key) {
  static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  const json_t *json = json_object_get(message, key);
  const char *name = json_string_value(json);
  if (!json)
    return true;
  if (!name || !*name || name[strspn(name, letters)] || strlen(name) > LONGEST_BUFFER_NAME)
    return refuse(reading->problem, ".%s: expected a name of 1 to %d letters, digits and '_'", key,
                  LONGEST_BUFFER_NAME);
  json_object_set_new(reading->buffers, name, json_true());
  return json_object_size(reading->buffers) <= MOST_BUFFERS ||
         refuse(reading->problem, ".%s: the pattern is over the limit of %d buffers", key,
                MOST_BUFFERS);
}

static bool read_message(struct reading *reading, const json_t *json) {
  int from = 0;
  int64_t bytes = 0;
  const json_t *sum = json_object_get(json, "sum");
  if (!json_is_object(json))
    return refuse(reading->problem, ": expected an object with \"from\", \"to\" and \"bytes\"");
  if (!read_rank(reading, json_object_get(json, "from"), &from))
    return refuse_within(reading->problem, ".from", -1);
  if (!read_whole(json_object_get(json, "bytes"), 0, MOST_MESSAGE_BYTES, &bytes))
    return refuse(reading->problem, ".bytes: expected a whole number from 0 to %d",
                  MOST_MESSAGE_BYTES);
  struct message *message = pattern_add_message(reading->pattern, from, bytes);
  message->is_addend = json_is_true(sum);
  if (!read_receivers(reading, json_object_get(json, "to")))
    return false;
  if (sum && !json_is_boolean(sum))
    return refuse(reading->problem, ".sum: expected true or false");
  if (message->is_addend && (message->count > 1 || bytes % sizeof(double)))
    return refuse(reading->problem, ".sum: a sum takes one receiver, and a multiple of 8 bytes");
  return read_buffer(reading, json, BUFFER_KEYS[SENDING]) &&
         read_buffer(reading, json, BUFFER_KEYS[RECEIVING]);
}

static bool read_messages(struct pattern *pattern, const json_t *list, struct problem *problem) {
  if (!json_is_array(list))
    return refuse(problem, "messages: expected a list");
  struct reading reading = {pattern, allocate(pattern->rank_count, sizeof(int)), json_object(),
                            problem};
  bool is_sound = true;
  for (size_t i = 0; is_sound && i < json_array_size(list); i++)
    is_sound = read_message(&reading, json_array_get(list, i)) ||
               refuse_within(problem, "messages", (int)i);
  free(reading.last_message);
  json_decref(reading.buffers);
  return is_sound;
}

static bool read_cost(const json_t *network, const char *key, double *cost,
                      struct problem *problem) {
  const json_t *json = json_object_get(network, key);
  if (!json)
    return true;
  *cost = json_number_value(json);
  return (json_is_number(json) && 0 <= *cost && *cost <= MOST_COST) ||
         refuse(problem, "network.%s: expected nanoseconds, from 0 to %g", key, MOST_COST);
}

static bool read_network(struct network *network, const json_t *json, struct problem *problem) {
  if (json && !json_is_object(json))
    return refuse(problem, "network: expected an object");
  return read_cost(json, "latency", &network->latency, problem) &&
         read_cost(json, "overhead", &network->overhead, problem) &&
         read_cost(json, "byte", &network->byte, problem);
}

static bool check_commands(const json_t *list, struct problem *problem) {
  if (list && !json_is_array(list))
    return refuse(problem, "commands: expected a list");
  for (size_t i = 0; i < json_array_size(list); i++)
    if (!json_is_string(json_object_get(json_array_get(list, i), "text")))
      return refuse(problem, "commands[%zu].text: expected a string", i);
  return true;
}

bool document_read(struct document *document, json_t *json, struct problem *problem) {
  int ranks = 0;
  if (!check_version(json, problem) ||
      !read_rank_count(json_object_get(json, "ranks"), &ranks, problem))
    return false;
  *document = (struct document){json, {.rank_count = ranks}, TYPICAL_NETWORK};
  if (read_network(&document->network, json_object_get(json, "network"), problem) &&
      check_commands(json_object_get(json, "commands"), problem) &&
      read_messages(&document->pattern, json_object_get(json, "messages"), problem))
    return true;
  pattern_free(&document->pattern);
  return false;
}

const char *document_buffer(const struct document *document, int message, enum side side) {
  const json_t *json = json_array_get(json_object_get(document->json, "messages"), message);
  const char *name = json_string_value(json_object_get(json, BUFFER_KEYS[side]));
  return name ? name : side == SENDING ? "outgoing" : "incoming";
}

json_t *document_blank(int rank_count) {
  return json_pack("{s:i, s:i, s:[]}", "version", FORMAT_VERSION, "ranks", rank_count, "messages");
}
