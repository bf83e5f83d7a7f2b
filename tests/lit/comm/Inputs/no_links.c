// Preloaded, this makes every folder answer as one on a FAT stick does.
#include <errno.h>
#include <sys/types.h>

static int refuse(void) {
  errno = EPERM;
  return -1;
}

int link(const char *from, const char *to) {
  (void)from, (void)to;
  return refuse();
}

int fchmod(int descriptor, mode_t mode) {
  (void)descriptor, (void)mode;
  return refuse();
}
