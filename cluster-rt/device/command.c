#include "device/command.h"

#include "support/memory.h"

#include <assert.h>
#include <string.h>

static size_t words_for(size_t bytes) { return (bytes + sizeof(int64_t) - 1) / sizeof(int64_t); }

void command_put_bytes(struct command *command, const void *bytes, size_t count) {
  if (!count)
    return;
  size_t end = command->count + words_for(count);
  command->words = reserve(command->words, &command->capacity, end, sizeof *command->words);
  command->words[end - 1] = 0;
  memcpy(command->words + command->count, bytes, count);
  command->count = end;
}

void command_begin(struct command *command, enum command_kind kind, int64_t payload_bytes,
                   int64_t reply_bytes) {
  struct command_header header = {kind, payload_bytes, reply_bytes};
  command->count = 0;
  command_put_bytes(command, &header, sizeof header);
}

void command_put(struct command *command, int64_t word) {
  command_put_bytes(command, &word, sizeof word);
}

void command_put_text(struct command *command, const char *text) {
  command_put(command, (int64_t)strlen(text) + 1);
  command_put_bytes(command, text, strlen(text) + 1);
}

void command_put_ranges(struct command *command, const struct ranges *set) {
  command_put(command, (int64_t)set->count);
  command_put_bytes(command, set->items, set->count * sizeof *set->items);
}

void command_put_move(struct command *command, struct window window, struct range held) {
  struct move move = {window, held};
  command_put_bytes(command, &move, sizeof move);
}

struct command_header command_header(const struct command *command) {
  assert(command->count >= words_for(sizeof(struct command_header)));
  return (struct command_header){command->words[0], command->words[1], command->words[2]};
}

struct reader command_operands(const struct command *command) {
  return (struct reader){command->words + words_for(sizeof(struct command_header)),
                         command->words + command->count};
}

const void *reader_bytes(struct reader *reader, size_t count) {
  assert(words_for(count) <= (size_t)(reader->end - reader->next));
  const void *bytes = reader->next;
  reader->next += words_for(count);
  return bytes;
}

int64_t reader_word(struct reader *reader) {
  return *(const int64_t *)reader_bytes(reader, sizeof(int64_t));
}

const char *reader_text(struct reader *reader) { return reader_bytes(reader, reader_word(reader)); }

struct ranges reader_ranges(struct reader *reader) {
  size_t count = reader_word(reader);
  return (struct ranges){(struct range *)reader_bytes(reader, count * sizeof(struct range)), count,
                         0};
}

struct move reader_move(struct reader *reader) {
  return *(const struct move *)reader_bytes(reader, sizeof(struct move));
}
