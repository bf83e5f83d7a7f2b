#include "support/host.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int64_t host_pointer_at(int64_t address) {
  int64_t value = 0;
  memcpy(&value, pointer_to(address), sizeof value);
  return value;
}

static int add_constants(struct dl_phdr_info *object, size_t bytes, void *set) {
  (void)bytes;
  for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
       part++)
    if (part->p_type == PT_GNU_RELRO || (part->p_type == PT_LOAD && !(part->p_flags & PF_W)))
      ranges_push(set,
                  bytes_at((int64_t)(object->dlpi_addr + part->p_vaddr), (int64_t)part->p_memsz));
  return 0;
}

/* It stops at the first object, since each has the counts. */
static int count_loads(struct dl_phdr_info *object, size_t bytes, void *count) {
  (void)bytes;
  *(uint64_t *)count = object->dlpi_adds + object->dlpi_subs;
  return 1;
}

const struct ranges *host_constants(void) {
  static struct ranges constants;
  static uint64_t known_loads;
  uint64_t loads = 0;
  dl_iterate_phdr(count_loads, &loads);
  if (loads != known_loads) {
    known_loads = loads;
    constants.count = 0;
    dl_iterate_phdr(add_constants, &constants);
    ranges_sort(&constants);
  }
  return &constants;
}

bool host_has(int64_t address) {
  unsigned char resident = 0;
  return mincore(pointer_to(address & -sysconf(_SC_PAGESIZE)), 1, &resident) == 0;
}
