#include "problem.h"

#include <jansson.h>
#include <string.h>

/* The bytes of the character that the text starts with, or 0 if it is broken or a control code. */
static size_t printable_length(const char *text) {
  const unsigned char *bytes = (const unsigned char *)text;
  if (bytes[0] < ' ' || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0))
    return 0;
  size_t length = strnlen(text, 1 + (bytes[0] >= 0xc0) + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0));
  json_t *letter = json_stringn(text, length);
  length = letter ? length : 0;
  json_decref(letter);
  return length;
}

bool refuse(struct problem *problem, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(problem->text, sizeof problem->text, format, arguments);
  va_end(arguments);
  /* A quoted fragment may be cut inside a character, or hold a terminal's control codes. */
  for (char *letter = problem->text; *letter;) {
    size_t length = printable_length(letter);
    if (length)
      letter += length;
    else
      *letter++ = '?';
  }
  return false;
}
