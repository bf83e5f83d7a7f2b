#include "comm/pattern.h"

#include "support/memory.h"

#include <stdlib.h>

/* Between two ranks, any message would count as a collective. */
enum { FEWEST_FOR_A_COLLECTIVE = 3 };

struct message *pattern_add_message(struct pattern *pattern, int from, int64_t bytes) {
  pattern->messages = reserve(pattern->messages, &pattern->message_capacity,
                              pattern->message_count + 1, sizeof *pattern->messages);
  struct message *message = &pattern->messages[pattern->message_count++];
  *message = (struct message){.from = from, .first = pattern->delivery_count, .bytes = bytes};
  return message;
}

void pattern_add_receiver(struct pattern *pattern, int rank) {
  pattern->receivers = reserve(pattern->receivers, &pattern->delivery_capacity,
                               pattern->delivery_count + 1, sizeof *pattern->receivers);
  pattern->receivers[pattern->delivery_count++] = rank;
  pattern->messages[pattern->message_count - 1].count++;
}

void pattern_free(struct pattern *pattern) {
  free(pattern->messages);
  free(pattern->receivers);
  *pattern = (struct pattern){0};
}

/* Whether no two messages, which have one receiver each, join the same ranks the same way. */
static bool has_distinct_pairs(const struct pattern *pattern) {
  size_t ranks = pattern->rank_count;
  bool *is_seen = allocate(ranks * ranks, sizeof *is_seen), distinct = true;
  for (int i = 0; distinct && i < pattern->message_count; i++) {
    bool *seen = &is_seen[pattern->messages[i].from * ranks + pattern->receivers[i]];
    distinct = !*seen;
    *seen = true;
  }
  free(is_seen);
  return distinct;
}

static bool is_one_sum(const struct pattern *pattern) {
  bool *has_sent = allocate(pattern->rank_count, sizeof *has_sent), is_sum = true;
  for (int i = 0; is_sum && i < pattern->message_count; i++) {
    const struct message *message = &pattern->messages[i];
    is_sum = !has_sent[message->from] && message->bytes == pattern->messages[0].bytes &&
             pattern->receivers[i] == pattern->receivers[0];
    has_sent[message->from] = true;
  }
  free(has_sent);
  return is_sum;
}

enum collective pattern_collective(const struct pattern *pattern) {
  int64_t ranks = pattern->rank_count, count = pattern->message_count, addends = 0;
  for (int i = 0; i < count; i++)
    addends += pattern->messages[i].is_addend;
  if (ranks < FEWEST_FOR_A_COLLECTIVE)
    return COLLECTIVE_NONE;
  if (addends)
    return addends == count && count == ranks - 1 && is_one_sum(pattern) ? COLLECTIVE_SUM
                                                                         : COLLECTIVE_NONE;
  if (count == 1 && pattern->delivery_count == ranks - 1)
    return COLLECTIVE_BROADCAST;
  return count == pattern->delivery_count && count == ranks * (ranks - 1) &&
                 has_distinct_pairs(pattern)
             ? COLLECTIVE_ALL_TO_ALL
             : COLLECTIVE_NONE;
}
