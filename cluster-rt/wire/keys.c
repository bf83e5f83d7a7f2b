#include "wire/keys.h"

#include "support/memory.h"
#include "support/settings.h"

#include <errno.h>
#include <jansson.h>
#include <openssl/crypto.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FILE_BYTES = 1 << 20 };

bool key_name_is_valid(const char *name) {
  size_t length =
      strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-@");
  return length && length < KEY_NAME_BYTES && !name[length];
}

const struct key *keys_find(const struct keys *keys, const char *name) {
  for (size_t i = 0; i < keys->count; i++)
    if (strcmp(keys->items[i].name, name) == 0)
      return &keys->items[i];
  return NULL;
}

static bool read_size(const json_t *value, int64_t *bytes) {
  *bytes = json_integer_value(value);
  return !value || *bytes > 0 ||
         (json_is_string(value) && settings_size(json_string_value(value), bytes));
}

static char *add_key(struct keys *keys, json_t *object) {
  json_int_t version = json_integer_value(json_object_get(object, "version")), connections = 0;
  if (version > KEY_FILE_VERSION)
    return format_text("this key has version %lld, so it needs a newer acccluster", version);
  const char *name = NULL, *secret = NULL;
  json_t *memory = NULL;
  json_error_t error;
  if (json_unpack_ex(object, &error, JSON_STRICT, "{sI ss ss s?o s?I}", "version", &version, "name",
                     &name, "secret", &secret, "memory", &memory, "connections", &connections))
    return format_text("this is not a key from 'acc-serve keygen': %s", error.text);
  struct key key = {.connections = connections};
  size_t bytes = 0;
  if (version < 1 || (connections < 1 && json_object_get(object, "connections")))
    return duplicate_text("\"version\" and \"connections\" must be positive");
  if (!key_name_is_valid(name))
    return format_text("a key's name has 1 to %d letters, digits and . _ - @", KEY_NAME_BYTES - 1);
  if (keys_find(keys, name))
    return format_text("this is the second key named '%s'; rename one", name);
  if (!OPENSSL_hexstr2buf_ex(key.secret, SECRET_BYTES, &bytes, secret, 0) || bytes != SECRET_BYTES)
    return format_text("a key's secret has %d hexadecimal digits", 2 * SECRET_BYTES);
  if (!read_size(memory, &key.memory))
    return duplicate_text("a key's memory is a size in bytes, or one such as \"64M\"");
  memcpy(key.name, name, strlen(name));
  keys->items = reserve(keys->items, &keys->capacity, keys->count + 1, sizeof key);
  keys->items[keys->count++] = key;
  return NULL;
}

/* Each of the joined files may begin with a byte-order mark. */
static const char *skip_blanks(const char *text) {
  static const char mark[] = "\xef\xbb\xbf";
  text += strspn(text, " \t\r\n");
  while (strncmp(text, mark, strlen(mark)) == 0)
    text += strlen(mark) + strspn(text + strlen(mark), " \t\r\n");
  return text;
}

/* Leaves `at` on the key that is wrong. Jansson's own words are not used, as they quote secrets. */
static char *parse(struct keys *keys, const char **at, const char *end) {
  for (*at = skip_blanks(*at); *at < end; *at = skip_blanks(*at)) {
    json_error_t error;
    json_t *object = json_loadb(*at, end - *at, JSON_DISABLE_EOF_CHECK, &error);
    char *problem = object ? add_key(keys, object)
                           : duplicate_text("this is not a key from 'acc-serve keygen': it is not "
                                            "valid JSON");
    json_decref(object);
    if (problem)
      return problem;
    *at += error.position;
  }
  return keys->count ? NULL : duplicate_text("there is no key; make one with 'acc-serve keygen'");
}

static char *parse_with_place(struct keys *keys, const char *path, const char *text, size_t bytes) {
  const char *at = text;
  char *problem = parse(keys, &at, text + bytes);
  if (!problem)
    return NULL;
  int line = 1;
  for (; text < at; text++)
    line += *text == '\n';
  char *placed = format_text("%s:%d: %s", path, line, problem);
  free(problem);
  return placed;
}

char *keys_read(struct keys *keys, const char *path) {
  *keys = (struct keys){0};
  FILE *file = fopen(path, "rbe");
  char *text = allocate(MOST_FILE_BYTES + 2, 1), *problem = NULL;
  size_t bytes = file ? fread(text, 1, MOST_FILE_BYTES + 1, file) : 0;
  if (!file || ferror(file))
    problem = format_text("the key file '%s' cannot be read: %s", path, strerror(errno));
  else if (bytes > MOST_FILE_BYTES)
    problem = format_text("'%s' is over 1 MiB, which no key file is", path);
  else
    problem = parse_with_place(keys, path, text, bytes);
  if (file)
    fclose(file);
  OPENSSL_cleanse(text, bytes);
  free(text);
  return problem;
}
