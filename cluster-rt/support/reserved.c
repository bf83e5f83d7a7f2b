#include "support/reserved.h"

#include "support/host.h"
#include "support/integers.h"

#include <sys/mman.h>
#include <unistd.h>

/* Far from the heap and from where the system puts other mappings. They are given out in turn, so a
 * pointer that has been freed does not soon come to mean something else. */
#define FIRST_ADDRESS ((int64_t)3 << 44)
#define ADDRESS_COUNT ((int64_t)1 << 44)

static struct range pages_of(struct range range) {
  int64_t page = sysconf(_SC_PAGESIZE);
  return (struct range){range.start / page * page, round_up(range.end + 1, page)};
}

struct range reserved_new(int64_t skip, int64_t bytes) {
  static int64_t used;
  int64_t size = pages_of(bytes_at(skip, bytes)).end;
  void *start = mmap(pointer_to(FIRST_ADDRESS + used), size, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED)
    return (struct range){0};
  used = (used + size) % ADDRESS_COUNT;
  return bytes_at(address_of(start) + skip, bytes);
}

void reserved_free(struct range range) {
  struct range pages = pages_of(range);
  munmap(pointer_to(pages.start), pages.end - pages.start);
}

bool reserved_may_hold(int64_t address) {
  return FIRST_ADDRESS <= address && address < FIRST_ADDRESS + ADDRESS_COUNT;
}
