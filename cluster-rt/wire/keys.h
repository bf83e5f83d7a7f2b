/* Key files: one JSON object for each key, so that files can be joined with cat. */
#ifndef ACCCLUSTER_WIRE_KEYS_H
#define ACCCLUSTER_WIRE_KEYS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { KEY_FILE_VERSION = 1, KEY_NAME_BYTES = 64, SECRET_BYTES = 32 };

struct key {
  char name[KEY_NAME_BYTES];
  unsigned char secret[SECRET_BYTES];
  int64_t memory, connections; /* its quotas; 0 for none */
};

struct keys {
  struct key *items;
  size_t count, capacity;
};

/* Letters, digits and . _ - @ */
bool key_name_is_valid(const char *name);

/* There is at least one on success. The caller frees `items` in any case. */
char *keys_read(struct keys *keys, const char *path);

/* Null if there is none of that name. */
const struct key *keys_find(const struct keys *keys, const char *name);

#endif
