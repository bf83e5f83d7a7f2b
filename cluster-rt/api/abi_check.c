/* The runtime's side of acccluster/abi_check.h. */
#include "acccluster/abi_check.h"

#include <fnmatch.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char abi_check __asm__(ACC_ABI_CHECK) = 0;

/* The loader names a library by its SONAME, which ends with the version. */
static int check_object(struct dl_phdr_info *object, size_t bytes, void *unused) {
  (void)bytes, (void)unused;
  const char *name = basename(object->dlpi_name);
  if (fnmatch("libacccluster*.so.*", name, 0) != 0)
    return 0;
  long version = strtol(strstr(name, ".so.") + strlen(".so."), NULL, 10);
  if (version == ACC_ABI_VERSION)
    return 0;
  fprintf(stderr,
          "acccluster: error: the program has loaded runtimes with ABI versions %d and %ld (%s); "
          "build it and its libraries with one release of acccluster\n",
          ACC_ABI_VERSION, version, object->dlpi_name);
  _exit(EXIT_FAILURE);
}

/* Parts of a program that were linked apart can each bring a runtime, and each would start MPI and
 * have its own present table. */
__attribute__((constructor(101))) static void refuse_other_runtimes(void) {
  dl_iterate_phdr(check_object, NULL);
}
