#include "base/text.h"

#include "base/pool.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *text_format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = NULL;
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length < 0)
    fail("no memory left");
  const char *kept = pool_copy(text, length + 1);
  free(text);
  return kept;
}

const char *text_of(const char *bytes, size_t count) {
  return text_format("%.*s", (int)count, bytes);
}

bool text_is(const char *a, const char *b) { return a && b && !strcmp(a, b); }

bool text_among(const char *word, const char *words) {
  size_t length = word ? strlen(word) : 0;
  for (const char *at = words; length && (at = strstr(at, word)); at++)
    if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' '))
      return true;
  return false;
}
