#include "support/cache.h"

#include "support/integers.h"
#include "support/memory.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

/* A key's hash picks one of these files, and replaces any other key that was there. */
enum { FILE_COUNT = 4096, FORMAT = 1, LARGEST_ENTRY = 16 << 20 };

/* The key and the value follow it. */
struct heading {
  uint64_t format, key_bytes, value_bytes, checksum;
};

static uint64_t hash_bytes(const void *bytes, size_t count) {
  uint64_t hash = count;
  for (size_t i = 0; i < count; i++)
    hash = hash_word(hash, ((const unsigned char *)bytes)[i]);
  return hash;
}

char *cache_folder(const char *setting) {
  if (*setting)
    return strcasecmp(setting, "off") == 0 ? NULL : duplicate_text(setting);
  const char *shared = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
  if (shared && *shared)
    return format_text("%s/acccluster", shared);
  return home && *home ? format_text("%s/.cache/acccluster", home) : NULL;
}

static char *path_for(const char *folder, const char *key) {
  return format_text("%s/%03x", folder, (unsigned)(hash_bytes(key, strlen(key)) % FILE_COUNT));
}

static void *read_entry(FILE *file, const char *key, size_t *bytes) {
  struct heading heading;
  size_t key_bytes = strlen(key);
  if (fread(&heading, sizeof heading, 1, file) != 1 || heading.format != FORMAT ||
      heading.key_bytes != key_bytes || heading.value_bytes > LARGEST_ENTRY)
    return NULL;
  *bytes = heading.value_bytes;
  char *entry = allocate_raw(key_bytes + *bytes);
  if (fread(entry, 1, key_bytes + *bytes, file) == key_bytes + *bytes &&
      memcmp(entry, key, key_bytes) == 0 &&
      hash_bytes(entry + key_bytes, *bytes) == heading.checksum)
    return memmove(entry, entry + key_bytes, *bytes);
  free(entry);
  return NULL;
}

void *cache_load(const char *folder, const char *key, size_t *bytes) {
  if (!folder)
    return NULL;
  char *path = path_for(folder, key);
  FILE *file = fopen(path, "rbe");
  free(path);
  if (!file)
    return NULL;
  void *value = read_entry(file, key, bytes);
  fclose(file);
  return value;
}

/* The entries become code that runs, so they are the user's alone. */
static void make_folders(char *path) {
  for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = '\0';
    mkdir(path, S_IRWXU);
  }
}

static bool write_entry(int descriptor, const char *key, const void *value, size_t bytes) {
  struct heading heading = {FORMAT, strlen(key), bytes, hash_bytes(value, bytes)};
  struct iovec parts[] = {
      {&heading, sizeof heading}, {(char *)key, heading.key_bytes}, {(void *)value, bytes}};
  return writev(descriptor, parts, 3) == (ssize_t)(sizeof heading + heading.key_bytes + bytes);
}

void cache_store(const char *folder, const char *key, const void *value, size_t bytes) {
  if (!folder || bytes > LARGEST_ENTRY)
    return;
  char *path = path_for(folder, key), *draft = format_text("%s.XXXXXX", path);
  make_folders(path);
  int descriptor = mkostemp(draft, O_CLOEXEC);
  if (descriptor >= 0) {
    bool is_written = write_entry(descriptor, key, value, bytes);
    if (close(descriptor) != 0 || !is_written || rename(draft, path) != 0)
      unlink(draft);
  }
  free(draft);
  free(path);
}
