/* Where a recording goes. A file is only ever replaced as a whole, by a rename, and one that was
 * there before the run only by the recording of a run that exits. */
#ifndef ACCCLUSTER_INSTRUMENT_DESTINATION_H
#define ACCCLUSTER_INSTRUMENT_DESTINATION_H

#include "database.h"

#include <stdbool.h>

struct destination {
  char *path;    /* absolute, since the program may change its directory */
  char *partial; /* for an unfinished run: the same path, unless an earlier file is there */
  char *draft;
};

/* `label`, unless it is null, goes before the extension, as in run.1.db. These two print an error
 * and return false if the path cannot be written, or holds something that is no recording. */
bool destination_choose(struct destination *destination, const char *path, const char *label);
bool destination_write(const struct destination *destination, struct image image, bool is_whole,
                       bool is_silent);

#endif
