/* The C library never sees the user's format: each conversion is rebuilt for the type that is
 * really passed. */
#include "support/format.h"

#include "support/host.h"
#include "support/integers.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define FLAGS "-+ #0'"

struct cursor {
  const char *text;
  const uint64_t *argument, *end;
};

struct conversion {
  char flags[sizeof FLAGS];
  int width, precision; /* a negative precision is none */
  int bits;             /* of an integer */
  char letter;
};

static uint64_t next_argument(struct cursor *cursor) {
  return cursor->argument < cursor->end ? *cursor->argument++ : 0;
}

static bool skip(struct cursor *cursor, char letter) {
  bool found = *cursor->text == letter;
  cursor->text += found;
  return found;
}

static int read_number(struct cursor *cursor) {
  if (skip(cursor, '*'))
    return (int)next_argument(cursor);
  int64_t number = 0;
  while ('0' <= *cursor->text && *cursor->text <= '9')
    number = smaller(10 * number + (*cursor->text++ - '0'), INT_MAX);
  return (int)number;
}

static int read_bits(struct cursor *cursor) {
  if (skip(cursor, 'h'))
    return skip(cursor, 'h') ? 8 : 16;
  size_t letters = strspn(cursor->text, "lLjzt");
  cursor->text += letters;
  return letters ? 64 : 32;
}

static struct conversion read_conversion(struct cursor *cursor) {
  struct conversion conversion = {0};
  for (; *cursor->text && strchr(FLAGS, *cursor->text); cursor->text++)
    if (!strchr(conversion.flags, *cursor->text))
      conversion.flags[strlen(conversion.flags)] = *cursor->text;
  conversion.width = read_number(cursor);
  conversion.precision = skip(cursor, '.') ? read_number(cursor) : -1;
  conversion.bits = read_bits(cursor);
  conversion.letter = *cursor->text;
  cursor->text += conversion.letter != 0;
  return conversion;
}

static bool is_one_of(const struct conversion *conversion, const char *letters) {
  return conversion->letter && strchr(letters, conversion->letter);
}

static void print_value(FILE *out, const struct acc_kernel *kernel,
                        const struct conversion *conversion, uint64_t word) {
  char own[sizeof FLAGS + sizeof "%*.*llx"];
  snprintf(own, sizeof own, "%%%s*%s%s%c", conversion->flags,
           is_one_of(conversion, "cp") ? "" : ".*", is_one_of(conversion, "diouxX") ? "ll" : "",
           conversion->letter);
  int width = conversion->width, precision = conversion->precision, spare = 64 - conversion->bits;
  double real = 0;
  memcpy(&real, &word, sizeof real);
  if (is_one_of(conversion, "di"))
    fprintf(out, own, width, precision, (long long)(word << spare) >> spare);
  else if (is_one_of(conversion, "ouxX"))
    fprintf(out, own, width, precision, (unsigned long long)(word << spare) >> spare);
  else if (conversion->letter == 'c')
    fprintf(out, own, width, (int)word);
  else if (conversion->letter == 'p')
    fprintf(out, own, width, pointer_to((int64_t)word));
  else if (conversion->letter == 's')
    fprintf(out, own, width, precision,
            word < (uint64_t)kernel->format_count ? kernel->formats[word].text : "(null)");
  else
    fprintf(out, own, width, precision, real);
}

void format_print(FILE *out, const struct acc_kernel *kernel, int64_t number,
                  const uint64_t *arguments) {
  const struct acc_format *format = &kernel->formats[number];
  struct cursor cursor = {format->text, arguments, arguments + format->argument_count};
  for (;;) {
    size_t plain = strcspn(cursor.text, "%");
    fwrite(cursor.text, 1, plain, out);
    const char *start = cursor.text += plain;
    if (!skip(&cursor, '%'))
      return;
    struct conversion conversion = read_conversion(&cursor);
    if (is_one_of(&conversion, "diouxXcspfFeEgGaA"))
      print_value(out, kernel, &conversion, next_argument(&cursor));
    else
      fwrite(start, 1, conversion.letter == '%' ? 1 : cursor.text - start, out);
  }
}
