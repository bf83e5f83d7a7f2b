#define _GNU_SOURCE
#include "mismatch.h"

#include "contents.h"

#include "acccluster/abi_check.h"

#include <stdlib.h>
#include <string.h>

/* An archive may have several versions. Returns ours if it has no other. */
static long other_version(struct contents file) {
  const char *end = file.start + file.bytes;
  size_t length = strlen(ACC_ABI_CHECK_PREFIX);
  for (const char *at = file.start; (at = memmem(at, end - at, ACC_ABI_CHECK_PREFIX, length));) {
    at += length;
    long version = memchr(at, '\0', end - at) ? strtol(at, NULL, 10) : 0;
    if (version && version != ACC_ABI_VERSION)
      return version;
  }
  return ACC_ABI_VERSION;
}

void explain_mismatch(const struct command *clang) {
  for (size_t i = 1; i < clang->count; i++) {
    struct contents file = contents_open(clang->words[i]);
    long version = other_version(file);
    contents_close(file);
    if (version != ACC_ABI_VERSION)
      fail("%s was compiled for ABI version %ld of acccluster, but this release has version %d; "
           "compile it again",
           clang->words[i], version, ACC_ABI_VERSION);
  }
}
