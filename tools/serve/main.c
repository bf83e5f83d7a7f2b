#include "verbs.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

int main(int count, char **words) {
  static void (*const verbs[VERBS])(const struct options *) = {serve, show_status, make_key, work};
  struct options options = options_read(count, words);
  verbs[options.verb](&options);
  if (fflush(stdout) || ferror(stdout))
    fail("standard output cannot be written: %s", strerror(errno));
  return 0;
}
