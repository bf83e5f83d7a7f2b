#include "verbs.h"
#include "wire/keys.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <openssl/rand.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAME_BYTES = 4 };

static void random_hex(char *text, size_t bytes) {
  unsigned char random[SECRET_BYTES];
  if (RAND_priv_bytes(random, (int)bytes) != 1 ||
      !OPENSSL_buf2hexstr_ex(text, 2 * bytes + 1, NULL, random, bytes, 0))
    fail("OpenSSL has no random numbers");
}

static char *key_text(const struct options *options) {
  char name[2 * NAME_BYTES + 1], secret[2 * SECRET_BYTES + 1];
  random_hex(name, NAME_BYTES);
  random_hex(secret, SECRET_BYTES);
  json_t *key = json_pack("{si ss ss so* so*}", "version", KEY_FILE_VERSION, "name",
                          options->name ? options->name : name, "secret", secret, "memory",
                          options->memory ? json_integer(options->memory) : NULL, "connections",
                          options->connections ? json_integer(options->connections) : NULL);
  char *text = json_dumps(key, 0);
  json_decref(key);
  return text;
}

static void write_new_file(const char *path, const char *text) {
  int file = open(path, O_WRONLY | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
  if (file < 0 && errno == EEXIST)
    fail("'%s' exists already; name a new file, and join the two with cat", path);
  if (file >= 0 && dprintf(file, "%s\n", text) > 0 && close(file) == 0)
    return;
  const char *cause = strerror(errno);
  if (file >= 0)
    unlink(path);
  fail("'%s' cannot be written: %s", path, cause);
}

void make_key(const struct options *options) {
  if (options->name && !key_name_is_valid(options->name))
    fail("--name takes 1 to %d letters, digits and . _ - @, not '%s'", KEY_NAME_BYTES - 1,
         options->name);
  char *text = key_text(options);
  struct stat output;
  if (options->operand && strcmp(options->operand, "-") != 0) {
    write_new_file(options->operand, text);
  } else {
    /* The shell has made the file, for all to read. */
    if (fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode) && !output.st_size)
      fchmod(STDOUT_FILENO, S_IRUSR | S_IWUSR);
    puts(text);
  }
  free(text);
}
