#include "input/ranks.h"

#include "base/text.h"
#include "support/integers.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

static const char *label_of(int64_t rank) { return rank ? text_format(".%" PRId64, rank) : ""; }

static bool ends_with(const char *text, const char *end, const char *label) {
  return (size_t)(end - text) >= strlen(label) &&
         strncmp(end - strlen(label), label, strlen(label)) == 0;
}

/* The recorder puts the rank before the extension, or last. Null if the file has been renamed. */
static const char *path_of_rank(const struct recording *known, int64_t rank) {
  const char *path = known->path, *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
  const char *label = label_of(known->rank), *extension = strrchr(name, '.');
  if (!extension || extension == name || !ends_with(name, extension, label))
    extension = name + strlen(name);
  if (!ends_with(name, extension, label))
    return NULL;
  return text_format("%.*s%s%s", (int)(extension - path - strlen(label)), path, label_of(rank),
                     extension);
}

static bool is_loaded(const struct program *program, int64_t rank, const struct stat *file) {
  struct stat other;
  EACH (recording, program->recordings)
    if ((*recording)->rank == rank && stat((*recording)->path, &other) == 0 &&
        other.st_dev == file->st_dev && other.st_ino == file->st_ino)
      return true;
  return false;
}

static void load_siblings(struct program *program, const struct recording *known) {
  for (int64_t rank = 0; rank < known->rank_count; rank++) {
    const char *path = rank == known->rank ? NULL : path_of_rank(known, rank);
    struct stat file;
    if (path && stat(path, &file) != 0)
      return;
    if (path && !is_loaded(program, rank, &file))
      recording_load(program, path);
  }
}

/* Rank 0 speaks for its run, so that naming all ranks costs no more than naming one. */
void ranks_load_rest(struct program *program) {
  for (size_t i = 0; i < program->recordings.count; i++) {
    struct recording known = *program->recordings.items[i];
    known.rank_count = known.rank ? 1 : known.rank_count;
    load_siblings(program, &known);
  }
}

static bool has_rank(const struct program *program, const struct recording *known, int64_t rank) {
  EACH (other, program->recordings)
    if ((*other)->rank == rank && (*other)->rank_count == known->rank_count &&
        text_is((*other)->command, known->command))
      return true;
  return false;
}

const char *ranks_find_gap(const struct program *program) {
  EACH (known, program->recordings)
    for (int64_t rank = 0; rank < ((*known)->rank ? 1 : (*known)->rank_count); rank++)
      if (!has_rank(program, *known, rank))
        return text_format("rank %" PRId64 " of the %" PRId64 " of the run in %s has no database",
                           rank, (*known)->rank_count, (*known)->path);
  return NULL;
}

int64_t ranks_count_runs(const struct program *program) {
  int64_t count = 0;
  EACH (recording, program->recordings)
    count += (*recording)->rank == 0;
  return larger(count, 1);
}
