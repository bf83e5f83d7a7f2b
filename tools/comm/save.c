#include "save.h"

#include "support/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool has_content(const char *path, const char *text, size_t bytes) {
  FILE *file = fopen(path, "rb");
  if (!file)
    return false;
  char *old = allocate_raw(bytes + 1);
  bool is_same = fread(old, 1, bytes + 1, file) == bytes && memcmp(old, text, bytes) == 0;
  free(old);
  fclose(file);
  return is_same;
}

static mode_t mode_for(const char *path) {
  struct stat status;
  mode_t mask = umask(0);
  umask(mask);
  return stat(path, &status) == 0 ? status.st_mode & ACCESSPERMS : DEFFILEMODE & ~mask;
}

static bool is_unsupported(int error) {
  return error == EPERM || error == ENOTSUP || error == ENOSYS;
}

/* These return false with errno set. This one closes the descriptor. */
static bool write_durably(int descriptor, mode_t mode, const char *text, size_t bytes) {
  FILE *file = fdopen(descriptor, "wb");
  if (!file) {
    close(descriptor);
    return false;
  }
  /* FAT and some shared folders have no modes to set. */
  bool is_written = (fchmod(descriptor, mode) == 0 || is_unsupported(errno)) &&
                    fwrite(text, 1, bytes, file) == bytes && fflush(file) == 0 &&
                    fsync(descriptor) == 0;
  return fclose(file) == 0 && is_written;
}

/* Without hard links the file moves, and its own name is missing for a moment. */
static bool keep_as(const char *path, const char *name) {
  if (link(path, name) == 0)
    return true;
  if (!is_unsupported(errno))
    return false;
  if (access(name, F_OK) != 0)
    return rename(path, name) == 0;
  errno = EEXIST;
  return false;
}

static bool back_up(const char *path, char **backup) {
  for (int number = 1;; number++) {
    *backup = format_text("%s.~%d~", path, number);
    if (keep_as(path, *backup))
      return true;
    int error = errno;
    free(*backup);
    *backup = NULL;
    errno = error;
    if (error != EEXIST)
      return error == ENOENT;
  }
}

static bool replace(const char *path, const char *text, size_t bytes, char **backup,
                    struct problem *problem) {
  char *draft = format_text("%s.XXXXXX", path);
  int descriptor = mkstemp(draft);
  bool is_saved = descriptor >= 0 && write_durably(descriptor, mode_for(path), text, bytes) &&
                  back_up(path, backup) && rename(draft, path) == 0;
  if (!is_saved)
    refuse(problem, "cannot save %s: %s", path, strerror(errno));
  if (!is_saved && descriptor >= 0)
    unlink(draft);
  free(draft);
  return is_saved;
}

bool save_file(const char *path, const char *text, size_t bytes, char **backup,
               struct problem *problem) {
  *backup = NULL;
  struct stat status;
  if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
    return refuse(problem, "cannot save %s: it is not an ordinary file", path);
  /* A symbolic link stays one. */
  char *real = lstat(path, &status) == 0 && S_ISLNK(status.st_mode) ? realpath(path, NULL) : NULL;
  bool is_saved =
      has_content(path, text, bytes) || replace(real ? real : path, text, bytes, backup, problem);
  free(real);
  return is_saved;
}
