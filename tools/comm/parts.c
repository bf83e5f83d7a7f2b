#include "parts.h"

#include "report.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdlib.h>

enum { WIDTH = 84, WORD_BITS = 64 };

/* What each active rank needs to know of its send, or of its receive. */
enum field { PEER, BUFFER, OFFSET, BYTES, AWAITED, FIELDS };

struct part {
  int rank;
  int64_t fields[FIELDS];
};

/* All of a step's sends, or all of its receives. */
struct half {
  const struct generator *generator;
  enum side side;
  struct part *parts; /* by rank */
  int count, stride;
};

void put_constants(const struct generator *generator) {
  const struct buffer_layout *layout = &generator->layout;
  FILE *file = generator->file;
  fprintf(file, "enum { RANKS = %d, STEPS = %d };\n\n", generator->pattern->rank_count,
          generator->steps->count);
  fputs("/* Each rank passes these to exchange, with room for so many bytes. */\nenum buffer {",
        file);
  for (int buffer = 0; buffer < layout->count; buffer++)
    fprintf(file, " BUFFER_%s,", layout->names[buffer]);
  fputs(" BUFFERS };\nconst size_t buffer_bytes[BUFFERS] = {", file);
  for (int buffer = 0; buffer < layout->count; buffer++)
    fprintf(file, "%s%" PRId64, buffer ? ", " : "", layout->sizes[buffer]);
  fputs("};\n", file);
}

static void put_spot(const struct generator *generator, struct spot spot) {
  fprintf(generator->file, ", {BUFFER_%s, %" PRId64 "}", generator->layout.names[spot.buffer],
          spot.offset);
}

void put_delivery_rows(const struct generator *generator) {
  const struct pattern *pattern = generator->pattern;
  const struct buffer_layout *layout = &generator->layout;
  for (int number = 0; number < pattern->message_count; number++) {
    const struct message *message = &pattern->messages[number];
    for (int i = message->first; i < message->first + message->count; i++) {
      fprintf(generator->file, "    {%d, %d, %d, %" PRId64, number, message->from,
              pattern->receivers[i], message->bytes);
      put_spot(generator, layout->sources[number]);
      put_spot(generator, layout->targets[i]);
      fprintf(generator->file, ", %" PRId64 "},\n",
              message->is_addend ? layout->landings[i].offset : -1);
    }
  }
}

static int compare_parts(const void *left, const void *right) {
  return ((const struct part *)left)->rank - ((const struct part *)right)->rank;
}

/* `arrivals` has the step of each delivery, from 1. */
static struct half half_of(const struct generator *generator, struct step step, enum side side,
                           const int *arrivals) {
  struct half half = {generator, side, allocate(step.count, sizeof(struct part)), step.count,
                      side == SENDING ? step.stride : -step.stride};
  for (int i = 0; i < step.count; i++) {
    const struct send *send = &step.sends[i];
    int landed = side == SENDING ? send->feeder : send->delivery;
    struct spot spot = landed == FROM_THE_SOURCE ? generator->layout.sources[send->message]
                                                 : generator->layout.landings[landed];
    bool awaits = generator->nonblocking && side == SENDING && landed != FROM_THE_SOURCE;
    half.parts[i] = (struct part){side == SENDING ? send->from : send->to,
                                  {side == SENDING ? send->to : send->from, spot.buffer,
                                   spot.offset, generator->pattern->messages[send->message].bytes,
                                   awaits ? arrivals[landed] : 0}};
  }
  qsort(half.parts, half.count, sizeof *half.parts, compare_parts);
  return half;
}

static bool is_shift(const struct half *half, enum field field) {
  return field == PEER && half->stride && half->count > 1;
}

static bool needs_table(const struct half *half, enum field field) {
  for (int i = 1; i < half->count && !is_shift(half, field); i++)
    if (half->parts[i].fields[field] != half->parts[0].fields[field])
      return true;
  return false;
}

static bool has_all_ranks(const struct half *half) {
  return half->count == half->generator->pattern->rank_count;
}

static const char *table_name(const struct half *half, enum field field) {
  static const char *const sending[FIELDS] = {"to", "send_buffer", "send_offset", "send_bytes",
                                              "came_in"};
  static const char *const receiving[FIELDS] = {"from", "receive_buffer", "receive_offset",
                                                "receive_bytes"};
  return (half->side == SENDING ? sending : receiving)[field];
}

static int put_constant(const struct half *half, enum field field, int64_t value) {
  const struct generator *generator = half->generator;
  return field == BUFFER ? fprintf(generator->file, "BUFFER_%s", generator->layout.names[value])
                         : fprintf(generator->file, "%" PRId64, value);
}

/* Starts an item of an initialiser, and returns the column. */
static int begin_item(FILE *file, int column, bool is_first, int index, bool is_next) {
  if (!is_first)
    column = column < WIDTH ? column + fprintf(file, ", ") : fprintf(file, ",\n        ");
  return column + (is_next ? 0 : fprintf(file, "[%d] = ", index));
}

static void put_table(const struct half *half, enum field field) {
  FILE *file = half->generator->file;
  int column = fprintf(file, "    static const %s %s[RANKS] = {",
                       field == OFFSET ? "size_t" : "int", table_name(half, field));
  for (int i = 0; i < half->count; i++) {
    column = begin_item(file, column, !i, half->parts[i].rank, has_all_ranks(half));
    column += put_constant(half, field, half->parts[i].fields[field]);
  }
  fputs("};\n", file);
}

static const char *set_name(const struct half *half) {
  return half->side == SENDING ? "senders" : "receivers";
}

static void put_rank_set(const struct half *half) {
  FILE *file = half->generator->file;
  int column = fprintf(file, "    static const rank_set %s = {", set_name(half));
  for (int i = 0, last = -1; i < half->count;) {
    int word = half->parts[i].rank / WORD_BITS;
    uint64_t bits = 0;
    for (; i < half->count && half->parts[i].rank / WORD_BITS == word; i++)
      bits |= (uint64_t)1 << half->parts[i].rank % WORD_BITS;
    column = begin_item(file, column, last < 0, word, word == last + 1);
    column += fprintf(file, "0x%" PRIx64, bits);
    last = word;
  }
  fputs("};\n", file);
}

static void put_tables(const struct half *half) {
  if (!has_all_ranks(half))
    put_rank_set(half);
  for (enum field field = 0; field < FIELDS; field++)
    if (needs_table(half, field))
      put_table(half, field);
}

static void put_value(const struct half *half, const char *before, enum field field) {
  FILE *file = half->generator->file;
  fputs(before, file);
  if (is_shift(half, field))
    fprintf(file, half->stride > 0 ? "(rank + %d) %% RANKS" : "(rank + RANKS - %d) %% RANKS",
            abs(half->stride));
  else if (needs_table(half, field))
    fprintf(file, "%s[rank]", table_name(half, field));
  else
    put_constant(half, field, half->parts[0].fields[field]);
}

static bool is_ever_set(const struct half *half, enum field field) {
  return half->parts[0].fields[field] || needs_table(half, field);
}

static void put_call(const struct half *half, int step) {
  FILE *file = half->generator->file;
  const char *indent = has_all_ranks(half) ? "    " : "      ";
  bool awaits = is_ever_set(half, AWAITED);
  if (!has_all_ranks(half))
    fprintf(file, "    if (has(%s, rank))%s\n", set_name(half), awaits ? " {" : "");
  if (awaits) {
    fputs(indent, file);
    put_value(half, "await(&run, ", AWAITED);
    fputs(");\n", file);
  }
  fprintf(file, "%s%s(&run", indent, half->side == SENDING ? "send_to" : "receive_from");
  if (half->generator->nonblocking && half->side == RECEIVING)
    fprintf(file, ", %d", step);
  put_value(half, ", ", PEER);
  put_value(half, ", buffers[", BUFFER);
  fputc(']', file);
  if (is_ever_set(half, OFFSET))
    put_value(half, " + ", OFFSET);
  put_value(half, ", ", BYTES);
  fputs(awaits && !has_all_ranks(half) ? ");\n    }\n" : ");\n", file);
}

static void put_step(const struct generator *generator, struct step step, const int *arrivals) {
  FILE *file = generator->file;
  int number = step.sends->step + 1;
  struct half halves[] = {half_of(generator, step, RECEIVING, arrivals),
                          half_of(generator, step, SENDING, arrivals)};
  fprintf(file, step.stride ? "  { /* Step %d: a shift by %+d. */\n" : "  { /* Step %d. */\n",
          number, step.stride);
  for (int i = 0; i < SIDES; i++)
    put_tables(&halves[i]);
  for (int i = 0; i < SIDES; i++) {
    put_call(&halves[i], number);
    free(halves[i].parts);
  }
  fputs(generator->nonblocking ? "  }\n" : "    end_step(&run);\n  }\n", file);
}

void put_steps(const struct generator *generator) {
  const struct steps *steps = generator->steps;
  int *arrivals = allocate(steps->send_count, sizeof *arrivals);
  for (int i = 0; i < steps->send_count; i++)
    arrivals[steps->sends[i].delivery] = steps->sends[i].step + 1;
  for (int first = 0; first < steps->send_count;) {
    struct step step = step_at(steps, first, generator->pattern->rank_count);
    put_step(generator, step, arrivals);
    first += step.count;
  }
  free(arrivals);
}
