#define _GNU_SOURCE
#include "contents.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct contents contents_open(const char *path) {
  struct contents empty = {"", 0};
  int file = open(path, O_RDONLY | O_NONBLOCK);
  if (file < 0)
    return empty;
  struct stat status;
  void *start = fstat(file, &status) == 0
                    ? mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                    : MAP_FAILED;
  close(file);
  return start == MAP_FAILED ? empty : (struct contents){start, status.st_size};
}

void contents_close(struct contents contents) {
  if (contents.bytes)
    munmap((void *)contents.start, contents.bytes);
}

bool file_contains(const char *path, const char *text) {
  struct contents file = contents_open(path);
  bool found = memmem(file.start, file.bytes, text, strlen(text)) != NULL;
  contents_close(file);
  return found;
}
