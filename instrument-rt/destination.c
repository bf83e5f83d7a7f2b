#include "destination.h"

#include "support/memory.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { APPLICATION_ID_OFFSET = 68 }; /* in the header of an SQLite file */

/* Not through stderr, whose lock a thread that crashed may hold. */
static bool fail(const char *path, const char *why) {
  dprintf(STDERR_FILENO,
          "acccluster: error: cannot record in '%s': %s; set ACCCLUSTER_DB to another path\n", path,
          why);
  return false;
}

static char *labelled(const char *path, const char *label) {
  const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path, *dot = strrchr(name, '.');
  if (!dot || dot == name)
    dot = name + strlen(name);
  return format_text("%.*s.%s%s", (int)(dot - path), path, label, dot);
}

/* A link is followed, since a rename would replace the link itself. */
static char *absolute(const char *path) {
  char *resolved = realpath(path, NULL);
  char *directory = resolved || path[0] == '/' ? NULL : getcwd(NULL, 0);
  if (!resolved)
    resolved = directory ? format_text("%s/%s", directory, path) : duplicate_text(path);
  free(directory);
  return resolved;
}

static bool is_recording(const char *path) {
  uint32_t id = 0;
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return false;
  bool is_read = pread(file, &id, sizeof id, APPLICATION_ID_OFFSET) == sizeof id;
  close(file);
  return is_read && ntohl(id) == APPLICATION_ID;
}

/* Why a file that is there may not be replaced, or null. */
static const char *obstacle(const char *path, const struct stat *status) {
  if (!S_ISREG(status->st_mode))
    return S_ISDIR(status->st_mode) ? "it is a directory" : "it is not a regular file";
  if (status->st_size && !is_recording(path))
    return "it holds something that is not a recording, which would be lost";
  return access(path, W_OK) ? strerror(errno) : NULL;
}

static int open_draft(const struct destination *destination) {
  unlink(destination->draft);
  return open(destination->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

bool destination_choose(struct destination *destination, const char *path, const char *label) {
  char *wanted = label ? labelled(path, label) : duplicate_text(path);
  /* A forked child has its parent's. */
  if (destination->partial != destination->path)
    free(destination->partial);
  free(destination->path);
  free(destination->draft);
  destination->path = destination->partial = absolute(wanted);
  destination->draft = format_text("%s.%d.tmp", destination->path, (int)getpid());
  free(wanted);
  struct stat status;
  if (stat(destination->path, &status) == 0) {
    const char *why = obstacle(destination->path, &status);
    if (why)
      return fail(destination->path, why);
    if (status.st_size)
      destination->partial = format_text("%s.partial", destination->path);
  }
  int file = open_draft(destination);
  if (file < 0)
    return fail(destination->path, strerror(errno));
  close(file);
  unlink(destination->draft);
  return true;
}

static bool write_all(int file, struct image image) {
  for (int64_t done = 0; done < image.size;) {
    ssize_t written = write(file, image.bytes + done, image.size - done);
    if (written < 0 && errno != EINTR)
      return false;
    done += written < 0 ? 0 : written;
  }
  return true;
}

/* Returns an errno, or 0. An earlier run's file goes only once its successor is on the disk. */
static int replace(const struct destination *destination, const char *path, struct image image,
                   bool must_sync) {
  int file = open_draft(destination);
  if (file < 0)
    return errno;
  int error = write_all(file, image) && (!must_sync || fdatasync(file) == 0) ? 0 : errno;
  if (close(file) && !error)
    error = errno;
  if (!error && rename(destination->draft, path))
    error = errno;
  if (error)
    unlink(destination->draft);
  return error;
}

bool destination_write(const struct destination *destination, struct image image, bool is_whole,
                       bool is_silent) {
  const char *path = is_whole ? destination->path : destination->partial;
  bool replaces_earlier = is_whole && destination->partial != destination->path;
  int error = image.bytes ? replace(destination, path, image, replaces_earlier) : 0;
  if (error || !image.bytes)
    return !is_silent && fail(path, error ? strerror(error) : image.failure);
  if (replaces_earlier && is_recording(destination->partial))
    unlink(destination->partial);
  if (!is_whole && !is_silent)
    dprintf(STDERR_FILENO, "acccluster: note: what was recorded so far is in '%s'\n", path);
  return true;
}
