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

static int has_constant(struct dl_phdr_info *object, size_t bytes, void *address) {
  (void)bytes;
  for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
       part++) {
    bool is_constant =
        part->p_type == PT_GNU_RELRO || (part->p_type == PT_LOAD && !(part->p_flags & PF_W));
    if (is_constant && (uintptr_t)address - (object->dlpi_addr + part->p_vaddr) < part->p_memsz)
      return 1;
  }
  return 0;
}

bool host_is_constant(int64_t address) {
  return dl_iterate_phdr(has_constant, pointer_to(address));
}

bool host_has(int64_t address) {
  unsigned char resident = 0;
  return mincore(pointer_to(address & -sysconf(_SC_PAGESIZE)), 1, &resident) == 0;
}
