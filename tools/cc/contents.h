/* Looks into object files and libraries. One that cannot be read is empty. */
#ifndef ACC_CC_CONTENTS_H
#define ACC_CC_CONTENTS_H

#include <stdbool.h>
#include <stddef.h>

struct contents {
  const char *start;
  size_t bytes;
};

struct contents contents_open(const char *path);
void contents_close(struct contents contents);

bool file_contains(const char *path, const char *text);

#endif
