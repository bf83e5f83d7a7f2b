#include "link/launcher.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

static int number_in(const char *name, int otherwise) {
  const char *text = getenv(name);
  return text ? (int)strtol(text, NULL, 10) : otherwise;
}

bool launcher_has_other_ranks(void) {
  /* A PMIx launcher other than Open MPI's, or Hydra on a port, does not give the job's size. */
  int unsized = getenv("PMIX_RANK") || getenv("PMI_PORT") ? 2 : 1;
  return number_in("PMI_SIZE", number_in("OMPI_COMM_WORLD_SIZE", unsized)) > 1;
}

int launcher_rank(void) {
  return number_in("PMI_RANK", number_in("PMIX_RANK", number_in("PMI_ID", 0)));
}

int launcher_rank_count(void) {
  return number_in("PMI_SIZE", number_in("OMPI_COMM_WORLD_SIZE", 1));
}

int launcher_node_rank(void) {
  int rank = number_in("MPI_LOCALRANKID", number_in("OMPI_COMM_WORLD_LOCAL_RANK", 0));
  return rank < 0 ? 0 : rank;
}

void launcher_hide(void) {
  static const char *const names[] = {
      "PMI_FD",          "PMI_PORT",        "PMI_RANK",  "PMI_SIZE",
      "MPI_LOCALNRANKS", "MPI_LOCALRANKID", "PMIX_RANK", "OMPI_COMM_WORLD_SIZE"};
  int descriptor = number_in("PMI_FD", -1);
  if (descriptor >= 0)
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    unsetenv(names[i]);
}

/* The value of one entry of an object's dynamic section; 0 if there is none. */
static ElfW(Addr) dynamic_entry(const struct dl_phdr_info *object, ElfW(Sxword) tag) {
  for (int i = 0; i < object->dlpi_phnum; i++) {
    if (object->dlpi_phdr[i].p_type != PT_DYNAMIC)
      continue;
    const ElfW(Dyn) *entry = (const void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
    for (; entry->d_tag != DT_NULL; entry++)
      if (entry->d_tag == tag)
        return entry->d_un.d_val;
  }
  return 0;
}

/* Some loaders relocate these addresses in place, and some do not. */
static const void *dynamic_table(const struct dl_phdr_info *object, ElfW(Sxword) tag) {
  ElfW(Addr) address = dynamic_entry(object, tag);
  return (const void *)(address && address < object->dlpi_addr ? address + object->dlpi_addr
                                                               : address);
}

static bool relocates_mpi_init(const struct dl_phdr_info *object, ElfW(Sxword) table,
                               ElfW(Sxword) size) {
  const ElfW(Rela) *relocations = dynamic_table(object, table);
  const ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
  const char *names = dynamic_table(object, DT_STRTAB);
  size_t count = dynamic_entry(object, size) / sizeof *relocations;
  for (size_t i = 0; relocations && symbols && names && i < count; i++) {
    const char *name = names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name;
    if (strcmp(name, "MPI_Init") == 0 || strcmp(name, "MPI_Init_thread") == 0)
      return true;
  }
  return false;
}

/* The executable comes first, and only it decides: a library may merely mention MPI_Init. */
static int inspect_executable(struct dl_phdr_info *object, size_t bytes, void *found) {
  (void)bytes;
  *(bool *)found = relocates_mpi_init(object, DT_JMPREL, DT_PLTRELSZ) ||
                   relocates_mpi_init(object, DT_RELA, DT_RELASZ);
  return 1;
}

bool program_starts_mpi(void) {
  bool found = false;
  dl_iterate_phdr(inspect_executable, &found);
  return found;
}
