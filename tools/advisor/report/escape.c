#include "report/escape.h"

#include "base/pool.h"
#include "base/text.h"
#include "support/columns.h"
#include "support/memory.h"

#include <assert.h>
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { NO_CHARACTER = -1, SPELLING_BYTES = 16 };

struct character {
  int32_t code;
  size_t bytes;
};

static struct character decode(const char *text, size_t count) {
  static const int32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  const struct character none = {NO_CHARACTER, 1};
  unsigned char lead = (unsigned char)*text;
  if (lead < 0x80)
    return (struct character){lead, 1};
  size_t bytes = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (lead < 0xc0 || lead > 0xf4 || bytes > count)
    return none;
  int32_t code = lead & (0x7f >> bytes);
  for (size_t i = 1; i < bytes; i++) {
    if ((text[i] & 0xc0) != 0x80)
      return none;
    code = code << 6 | (text[i] & 0x3f);
  }
  bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  return code < least[bytes] || code > 0x10ffff || is_surrogate ? none
                                                                : (struct character){code, bytes};
}

static bool is_control(int32_t code) {
  return (code < 0x20 && code != '\t') || (code >= 0x7f && code <= 0x9f) ||
         (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

/* Returns the length of what stands for the character, or 0 if it stands for itself. */
static int spell(char spelling[SPELLING_BYTES], const char *text, struct character character) {
  if (character.code == NO_CHARACTER)
    return snprintf(spelling, SPELLING_BYTES, "<%02X>", (unsigned char)*text);
  return is_control(character.code)
             ? snprintf(spelling, SPELLING_BYTES, "<U+%04X>", (unsigned)character.code)
             : 0;
}

static void put_plain(FILE *out, char byte) { fputc(byte, out); }

static void put_entity(FILE *out, char byte) {
  if (strchr("<>&\"'", byte))
    fprintf(out, "&#%d;", byte);
  else
    fputc(byte, out);
}

static void put_each(FILE *out, const char *bytes, size_t count, void put(FILE *, char)) {
  for (size_t at = 0; at < count;) {
    struct character character = decode(bytes + at, count - at);
    char spelling[SPELLING_BYTES];
    size_t length = (size_t)spell(spelling, bytes + at, character);
    const char *shown = length ? spelling : bytes + at;
    for (size_t i = 0; i < (length ? length : character.bytes); i++)
      put(out, shown[i]);
    at += character.bytes;
  }
}

void put_visible(FILE *out, const char *bytes, size_t count) {
  put_each(out, bytes, count, put_plain);
}

void put_visible_text(FILE *out, const char *text) { put_visible(out, text, strlen(text)); }
void put_html(FILE *out, const char *bytes, size_t count) {
  put_each(out, bytes, count, put_entity);
}
void put_html_text(FILE *out, const char *text) { put_html(out, text, strlen(text)); }

void put_blanks(FILE *out, const char *bytes, size_t count) {
  for (size_t at = 0; at < count;) {
    struct character character = decode(bytes + at, count - at);
    char spelling[SPELLING_BYTES];
    int length = spell(spelling, bytes + at, character);
    if (character.code == '\t')
      fputc('\t', out);
    else
      fprintf(out, "%*s", length ? length : columns_of(bytes + at, character.bytes), "");
    at += character.bytes;
  }
}

size_t count_characters(const char *bytes, size_t count) {
  size_t characters = 0;
  for (size_t at = 0; at < count; at += decode(bytes + at, count - at).bytes)
    characters++;
  return characters;
}

json_t *json_text(const char *text) {
  if (!text)
    return json_null();
  size_t count = strlen(text);
  char *valid = allocate_raw(3 * count), *next = valid;
  for (size_t at = 0; at < count;) {
    struct character character = decode(text + at, count - at);
    next = character.code == NO_CHARACTER ? mempcpy(next, "\xef\xbf\xbd", 3)
                                          : mempcpy(next, text + at, character.bytes);
    at += character.bytes;
  }
  json_t *json = json_stringn(valid, (size_t)(next - valid));
  free(valid);
  return json;
}

void put_json(FILE *out, json_t *json) {
  assert(json);
  json_dumpf(json, out, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6));
  fputc('\n', out);
  json_decref(json);
}

const char *uri_of(const char *path) {
  char *uri = pool_allocate(sizeof "file://" + 3 * strlen(path), 1);
  char *next = stpcpy(uri, *path == '/' ? "file://" : "");
  for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++)
    next += sprintf(next, isalnum(*byte) || strchr("/-._~", *byte) ? "%c" : "%%%02X", *byte);
  return uri;
}
