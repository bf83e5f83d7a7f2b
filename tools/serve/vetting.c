#include "vetting.h"

#include "device/landlord.h"
#include "support/memory.h"

#include <stdlib.h>

enum { HEADER_WORDS = sizeof(struct command_header) / sizeof(int64_t) };

static const char MALFORMED[] = "the client sent a malformed command";
static const char FOREIGN[] = "the client used a handle that is not its own";

bool command_is_copy(int64_t kind) {
  return kind == COMMAND_WRITE || kind == COMMAND_FEED || kind == COMMAND_READ ||
         kind == COMMAND_DRAIN;
}

const char *vet_request(struct request request) {
  return request.word_count < HEADER_WORDS || request.word_count > MOST_COMMAND_WORDS
             ? "the client sent a command of an impossible length"
             : NULL;
}

/* No operand that is vetted may be negative. */
static int64_t next_word(struct reader *reader) {
  return reader->next < reader->end ? *reader->next++ : -1;
}

static int64_t size_of(const struct numbering *numbering, int64_t number) {
  return (size_t)number < numbering->capacity ? numbering->sizes[number] : 0;
}

static const char *define(struct numbering *numbering, int64_t number, int64_t size) {
  if (number < 0 || size <= 0)
    return MALFORMED;
  if (number >= MOST_NUMBERS)
    return "the client has over 4,194,304 arrays, kernels or plans";
  numbering->sizes = reserve(numbering->sizes, &numbering->capacity, number + 1, sizeof size);
  numbering->sizes[number] = size;
  return NULL;
}

static const char *vet_ranges(struct reader *reader, int64_t size, struct command_header header) {
  int64_t count = next_word(reader), end = 0, bytes = 0;
  for (; count > 0; count--) {
    int64_t start = next_word(reader);
    if (start < end || (end = next_word(reader)) < start || end > size)
      return MALFORMED;
    bytes += end - start;
  }
  bool reads = header.kind == COMMAND_READ || header.kind == COMMAND_DRAIN;
  bool agrees =
      header.payload_bytes == (reads ? 0 : bytes) && header.reply_bytes == (reads ? bytes : 0);
  return count == 0 && (agrees || !command_is_copy(header.kind)) ? NULL : MALFORMED;
}

static const char *vet_run(const struct vetting *vetting, struct reader *reader) {
  if (!size_of(&vetting->plans, next_word(reader)))
    return FOREIGN;
  int64_t count = next_word(reader);
  if (count < 0 || count > MAX_ARRAYS)
    return MALFORMED;
  for (; count > 0; count--)
    if (!size_of(&vetting->arrays, next_word(reader)))
      return FOREIGN;
  return NULL;
}

static const char *vet_array_command(struct vetting *vetting, struct command_header header,
                                     struct reader *reader) {
  int64_t number = next_word(reader), size = size_of(&vetting->arrays, number);
  if (header.kind == COMMAND_CREATE)
    return size ? MALFORMED : define(&vetting->arrays, number, next_word(reader));
  if (!size)
    return FOREIGN;
  if (header.kind == COMMAND_DESTROY)
    vetting->arrays.sizes[number] = 0;
  return header.kind == COMMAND_DESTROY || header.kind == COMMAND_MOVE
             ? NULL
             : vet_ranges(reader, size, header);
}

static const char *vet_handles(struct vetting *vetting, struct command_header header,
                               struct reader reader) {
  if (header.kind >= COMMAND_CREATE && header.kind <= COMMAND_DRAIN)
    return vet_array_command(vetting, header, &reader);
  if (header.kind == COMMAND_RUN)
    return vet_run(vetting, &reader);
  int64_t number = next_word(&reader);
  if (header.kind == COMMAND_KERNEL)
    return define(&vetting->kernels, number, 1);
  if (header.kind == COMMAND_PLAN)
    return size_of(&vetting->kernels, next_word(&reader)) ? define(&vetting->plans, number, 1)
                                                          : FOREIGN;
  return NULL;
}

const char *vet_command(struct vetting *vetting, struct request request,
                        const struct command *command) {
  struct command_header header = command_header(command);
  if (header.kind < 0 || header.kind >= COMMAND_STOP || header.payload_bytes < 0 ||
      header.reply_bytes < 0 || (header.reply_bytes && !request.waits))
    return MALFORMED;
  if (!command_is_copy(header.kind) &&
      (header.payload_bytes > MOST_WHOLE_BYTES || header.reply_bytes > MOST_WHOLE_BYTES))
    return "the client's reduced arrays and print buffer are over 1 GiB";
  bool reports = header.kind == COMMAND_OPEN || header.kind == COMMAND_DESCRIBE;
  if ((reports && header.reply_bytes != sizeof(struct device_report)) ||
      (header.kind == COMMAND_OPEN && vetting->is_open))
    return MALFORMED;
  const char *problem = vet_handles(vetting, header, command_operands(command));
  bool needs_device = header.kind >= COMMAND_CREATE && header.kind < COMMAND_EXPLAIN;
  vetting->is_open |= header.kind == COMMAND_OPEN;
  return !problem && needs_device && !vetting->is_open ? MALFORMED : problem;
}

void vetting_free(struct vetting *vetting) {
  free(vetting->arrays.sizes);
  free(vetting->kernels.sizes);
  free(vetting->plans.sizes);
}
