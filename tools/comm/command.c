#include "command.h"

#include "selection.h"
#include "support/integers.h"
#include "support/memory.h"
#include "support/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_COMMAND = 1 << 20, NO_ROOT = -1 };
enum shape { ALL_TO_ALL, SHIFT, ONE_TO_ONE, BROADCAST, SUM };

struct command {
  int rank_count;
  struct selection senders, receivers;
  bool has_receivers; /* of its own; otherwise they are the senders */
  enum shape shape;
  const char *shape_place;
  int64_t stride, bytes, seed;
  int root;
  struct dice dice;
};

static bool read_shift(struct scanner *scanner, struct command *command) {
  bool leads = scan_word(scanner, "shift");
  if (leads)
    scan_word(scanner, "by");
  bool is_negative = !scan_word(scanner, "+") && scan_word(scanner, "-");
  if (!scan_number(scanner, &command->stride) || !(leads || scan_word(scanner, "shift")))
    return scan_refuse(scanner, command->shape_place,
                       "expected a pattern: all to all, +2 shift, 1 to 1 random, broadcast or sum. "
                       "Ranks go before it, as in '0-3 -> 4-7: all to all'");
  command->stride *= is_negative ? -1 : 1;
  return true;
}

static bool read_shape(struct scanner *scanner, struct command *command) {
  static const struct {
    const char *word;
    enum shape shape;
  } shapes[] = {{"alltoall", ALL_TO_ALL},   {"all-to-all", ALL_TO_ALL},
                {"1to1random", ONE_TO_ONE}, {"1-to-1random", ONE_TO_ONE},
                {"broadcast", BROADCAST},   {"sum", SUM}};
  command->shape_place = scan_place(scanner);
  command->shape = SHIFT;
  for (size_t i = 0; command->shape == SHIFT && i < sizeof shapes / sizeof *shapes; i++)
    if (scan_word(scanner, shapes[i].word))
      command->shape = shapes[i].shape;
  if (command->shape == SHIFT)
    return read_shift(scanner, command);
  if (command->shape >= BROADCAST && !command->has_receivers &&
      scan_word(scanner, command->shape == SUM ? "to" : "from"))
    return rank_read(scanner, command->rank_count, &command->root);
  return true;
}

static bool read_size(struct scanner *scanner, int64_t *bytes) {
  static const struct {
    const char *word;
    int shift;
  } units[] = {{"byte", 0}, {"b", 0},  {"kib", 10}, {"kb", 10}, {"k", 10}, {"mib", 20},
               {"mb", 20},  {"m", 20}, {"gib", 30}, {"gb", 30}, {"g", 30}};
  const char *place = scan_place(scanner);
  double size = 0;
  if (!scan_decimal(scanner, &size))
    return scan_expected(scanner, "a size such as 4 KiB, a seed such as 'seed 7', or the end");
  for (size_t i = 0; i < sizeof units / sizeof *units; i++)
    if (scan_word(scanner, units[i].word)) {
      /* Spaces do not matter, so the plural's s could be that of "seed". */
      struct scanner ahead = *scanner;
      if (i == 0 && !scan_word(&ahead, "seed"))
        scan_word(scanner, "s");
      size = round(ldexp(size, units[i].shift));
      if (size > MOST_MESSAGE_BYTES)
        return scan_refuse(scanner, place, "this is over the limit of %d bytes",
                           MOST_MESSAGE_BYTES);
      *bytes = (int64_t)size;
      return true;
    }
  return scan_expected(scanner, "a unit: bytes, KiB, MiB or GiB");
}

static bool read_seed(struct scanner *scanner, int64_t *seed) {
  const char *place = scan_place(scanner);
  return (scan_number(scanner, seed) && *seed <= UINT32_MAX) ||
         scan_refuse(scanner, place, "expected a seed from 0 to %u", UINT32_MAX);
}

static bool read_options(struct scanner *scanner, struct command *command) {
  while (scan_word(scanner, ","), !scan_end(scanner))
    if (!(scan_word(scanner, "seed") ? read_seed(scanner, &command->seed)
                                     : read_size(scanner, &command->bytes)))
      return false;
  return true;
}

static bool read_ranks(struct scanner *scanner, struct command *command) {
  if (!selection_read(scanner, command->rank_count, &command->dice, &command->senders))
    return false;
  command->has_receivers =
      scan_word(scanner, "->") || scan_word(scanner, ">") || scan_word(scanner, "to");
  if (command->has_receivers &&
      !selection_read(scanner, command->rank_count, &command->dice, &command->receivers))
    return false;
  return scan_word(scanner, ":") ||
         scan_expected(scanner, command->has_receivers ? "':'" : "':' or '->'");
}

static bool read_command(struct scanner scanner, struct command *command) {
  command->dice = (struct dice){(uint64_t)command->seed, false};
  if (!strchr(scanner.text, ':'))
    command->senders = selection_of_all(command->rank_count);
  else if (!read_ranks(&scanner, command))
    return false;
  if (!command->has_receivers) {
    command->receivers = command->senders;
    command->receivers.ranks =
        duplicate(command->senders.ranks, command->senders.count * sizeof(int));
  }
  return read_shape(&scanner, command) && read_options(&scanner, command);
}

static bool has_ranks(struct scanner *scanner, const struct selection *selection) {
  return selection->count || scan_refuse(scanner, selection->place, "this selects no rank");
}

static void forget_ranks(struct command *command) {
  free(command->senders.ranks);
  free(command->receivers.ranks);
  command->senders = command->receivers = (struct selection){0};
}

/* Within one set of ranks, a broadcast comes from its root, and a sum goes to it. */
static void choose_root(struct command *command) {
  struct selection *roots = command->shape == SUM ? &command->receivers : &command->senders;
  if (command->root != NO_ROOT)
    roots->ranks[0] = command->root;
  roots->count = 1;
}

/* Shuffles both sides, and then parts each rank that is paired with itself. */
static void pair_randomly(struct command *command) {
  int *senders = command->senders.ranks, *receivers = command->receivers.ranks;
  random_shuffle(&command->dice.state, senders, command->senders.count);
  random_shuffle(&command->dice.state, receivers, command->receivers.count);
  command->dice.is_used = true;
  int count = (int)smaller(command->senders.count, command->receivers.count);
  struct selection *longer =
      command->receivers.count > count ? &command->receivers : &command->senders;
  for (int i = 0; i < count; i++)
    if (senders[i] == receivers[i]) {
      int other = (i + 1) % longer->count, rank = longer->ranks[i];
      longer->ranks[i] = longer->ranks[other];
      longer->ranks[other] = rank;
    }
  command->senders.count = count;
}

/* It stops once the pattern has more than `room` deliveries. */
static struct pattern expand(struct command *command, int room) {
  struct pattern pattern = {.rank_count = command->rank_count};
  if (command->shape == ONE_TO_ONE)
    pair_randomly(command);
  if (command->shape >= BROADCAST && !command->has_receivers)
    choose_root(command);
  const struct selection *receivers = &command->receivers;
  bool is_single = command->shape == SHIFT || command->shape == ONE_TO_ONE;
  for (int i = 0; i < command->senders.count && pattern.delivery_count <= room; i++) {
    int from = command->senders.ranks[i], before = pattern.message_count;
    int first =
        is_single ? (int)modulo(i + command->stride % receivers->count, receivers->count) : 0;
    for (int j = first; j < (is_single ? first + 1 : receivers->count); j++) {
      if (receivers->ranks[j] == from)
        continue;
      if (command->shape != BROADCAST || pattern.message_count == before)
        pattern_add_message(&pattern, from, command->bytes);
      pattern_add_receiver(&pattern, receivers->ranks[j]);
    }
  }
  return pattern;
}

static void append_messages(json_t *list, const struct pattern *pattern, bool are_addends) {
  for (int number = 0; number < pattern->message_count; number++) {
    const struct message *message = &pattern->messages[number];
    json_t *receivers = json_array();
    for (int i = 0; i < message->count; i++)
      json_array_append_new(receivers, json_integer(pattern->receivers[message->first + i]));
    json_array_append_new(list, json_pack("{s:i, s:o, s:I, s:o*}", "from", message->from, "to",
                                          receivers, "bytes", (json_int_t)message->bytes, "sum",
                                          are_addends ? json_true() : NULL));
  }
}

static void note_command(json_t *json, const char *text, const struct command *command) {
  if (!json_object_get(json, "commands"))
    json_object_set_new(json, "commands", json_array());
  json_array_append_new(json_object_get(json, "commands"),
                        json_pack("{s:s, s:o*}", "text", text, "seed",
                                  command->dice.is_used ? json_integer(command->seed) : NULL));
}

static bool add_messages(const struct document *document, struct scanner *scanner,
                         struct command *command) {
  int room = MOST_DELIVERIES - document->pattern.delivery_count;
  struct pattern added = expand(command, room);
  bool is_added = false;
  if (added.delivery_count > room)
    scan_refuse(scanner, command->shape_place,
                "this takes the pattern over the limit of %d deliveries", MOST_DELIVERIES);
  else if (!added.delivery_count)
    scan_refuse(scanner, command->shape_place, "this adds nothing: ranks would send to themselves");
  else if (command->shape == SUM && command->bytes % sizeof(double))
    scan_refuse(scanner, command->shape_place, "a sum of doubles takes a multiple of 8 bytes");
  else
    is_added = true;
  if (is_added) {
    append_messages(json_object_get(document->json, "messages"), &added, command->shape == SUM);
    note_command(document->json, scanner->text, command);
  }
  pattern_free(&added);
  return is_added;
}

bool command_apply(const struct document *document, const char *text, int64_t bytes,
                   struct problem *problem) {
  if (strlen(text) > LONGEST_COMMAND)
    return refuse(problem, "the command is over the limit of %d bytes", LONGEST_COMMAND);
  struct scanner scanner = {text, text, problem};
  int64_t seed = 1 + (int64_t)json_array_size(json_object_get(document->json, "commands"));
  struct command command = {
      .rank_count = document->pattern.rank_count, .bytes = bytes, .seed = seed, .root = NO_ROOT};
  bool is_read = read_command(scanner, &command);
  /* A seed is typed after the random selections that it decides. */
  if (is_read && command.seed != seed) {
    forget_ranks(&command);
    is_read = read_command(scanner, &command);
  }
  bool is_added = is_read && has_ranks(&scanner, &command.senders) &&
                  has_ranks(&scanner, &command.receivers) &&
                  add_messages(document, &scanner, &command);
  forget_ranks(&command);
  return is_added;
}
