#include "json_text.h"

#include "support/memory.h"

#include <float.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t byte_order_mark(const char *text, size_t bytes) {
  return bytes >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

static json_t *parse_utf8(const char *text, size_t bytes, struct problem *problem) {
  json_error_t error;
  json_t *json = json_loadb(text, bytes, JSON_REJECT_DUPLICATES, &error);
  if (!json)
    refuse(problem, "line %d, column %d: %s%s", error.line, error.column, error.text,
           json_error_code(&error) == json_error_invalid_utf8 ? "; save the file as UTF-8" : "");
  return json;
}

/* Windows PowerShell's > writes this. Two of its bytes become three at most. */
static json_t *parse_utf16(const char *text, size_t bytes, struct problem *problem) {
  size_t left = bytes, room = 2 * bytes;
  char *plain = allocate_raw(room), *in = (char *)text, *out = plain;
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  bool is_open = (intptr_t)converter != -1;
  json_t *json = NULL;
  if (is_open && iconv(converter, &in, &left, &out, &room) != (size_t)-1)
    json = parse_utf8(plain, out - plain, problem);
  else
    refuse(problem, "byte %zu: cannot read this as UTF-16; save the file as UTF-8", bytes - left);
  if (is_open)
    iconv_close(converter);
  free(plain);
  return json;
}

json_t *parse_json(const char *text, size_t bytes, struct problem *problem) {
  if (bytes >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0))
    return parse_utf16(text, bytes, problem);
  size_t mark = byte_order_mark(text, bytes);
  return parse_utf8(text + mark, bytes - mark, problem);
}

/* Whether its reals would change if written with DBL_DIG digits, which keep 0.8 as 0.8. */
static bool needs_all_digits(json_t *json) {
  if (json_is_real(json)) {
    char text[2 * DBL_DECIMAL_DIG];
    snprintf(text, sizeof text, "%.*g", DBL_DIG, json_real_value(json));
    return strtod(text, NULL) != json_real_value(json);
  }
  for (size_t i = 0; i < json_array_size(json); i++)
    if (needs_all_digits(json_array_get(json, i)))
      return true;
  for (void *item = json_object_iter(json); item; item = json_object_iter_next(json, item))
    if (needs_all_digits(json_object_iter_value(item)))
      return true;
  return false;
}

static void write_value(json_t *value, FILE *file) {
  int digits = needs_all_digits(value) ? DBL_DECIMAL_DIG : DBL_DIG;
  json_dumpf(value, file, JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits));
}

void write_json(json_t *json, FILE *file) {
  const char *key, *separator = "{";
  json_t *value;
  json_object_foreach(json, key, value) {
    json_t *name = json_string(key);
    fputs(separator, file);
    write_value(name, file);
    json_decref(name);
    fputs(": ", file);
    for (size_t i = 0; i < json_array_size(value); i++) {
      fputs(i ? ",\n  " : "[\n  ", file);
      write_value(json_array_get(value, i), file);
    }
    if (json_array_size(value))
      fputs("]", file);
    else
      write_value(value, file);
    separator = ",\n ";
  }
  fputs("}\n", file);
}
