#include "link/launcher.h"

#include "support/integers.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const char joined_job[] = "ACC_JOINED_PMIX_NAMESPACE";
static bool is_hidden;

static int number_in(const char *name, int otherwise) {
  const char *text = getenv(name);
  return text ? (int)strtol(text, NULL, 10) : otherwise;
}

/* The first of the variables that is set. A launcher inherits the batch system's, so those are
 * last.
 */
static int first_number_in(const char *const *names, int otherwise) {
  while (*names && !getenv(*names))
    names++;
  return *names ? number_in(*names, otherwise) : otherwise;
}

/* Any launcher that starts a job of its own sets one of these afresh. */
static bool is_place_taken(void) {
  const char *job = getenv("PMIX_NAMESPACE"), *joined = getenv(joined_job);
  return getenv("PMI_FD") ? number_in("PMI_FD", 0) < 0 : job && joined && strcmp(job, joined) == 0;
}

void launcher_take_place(void) {
  const char *job = getenv("PMIX_NAMESPACE");
  if (job)
    setenv(joined_job, job, 1);
  if (!getenv("PMI_FD"))
    return;
  fcntl(number_in("PMI_FD", -1), F_SETFD, FD_CLOEXEC);
  setenv("PMI_FD", "-1", 1);
}

bool launcher_has_other_ranks(void) {
  if (is_place_taken())
    return false;
  /* A PMIx launcher other than Open MPI's, or Hydra on a port, does not give the job's size. */
  int unsized = getenv("PMIX_RANK") || getenv("PMI_PORT") ? 2 : 1;
  return number_in("PMI_SIZE", number_in("OMPI_COMM_WORLD_SIZE", unsized)) > 1;
}

int launcher_rank(void) {
  static const char *const names[] = {
      "PMI_RANK",    "PMIX_RANK",    "PMI_ID", "OMPI_COMM_WORLD_RANK",
      "PALS_RANKID", "SLURM_PROCID", NULL};
  return first_number_in(names, 0);
}

int launcher_rank_count(void) {
  static const char *const names[] = {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS",
                                      NULL};
  return first_number_in(names, 1);
}

bool launcher_promises_other_ranks(void) {
  return launcher_has_other_ranks() && launcher_rank_count() > 1 &&
         number_in("OMPI_COMM_WORLD_SIZE", 0) != 1;
}

bool launcher_is_bare_slurm(void) {
  return number_in("SLURM_TASK_PID", 0) == getpid() && number_in("SLURM_STEP_NUM_TASKS", 1) > 1 &&
         !getenv("PMI_RANK") && !getenv("PMIX_RANK");
}

static int stated_node_rank(void) {
  static const char *const names[] = {"MPI_LOCALRANKID",
                                      "OMPI_COMM_WORLD_LOCAL_RANK",
                                      "MV2_COMM_WORLD_LOCAL_RANK",
                                      "PALS_LOCAL_RANKID",
                                      "SLURM_LOCALID",
                                      NULL};
  return first_number_in(names, -1);
}

bool launcher_gives_node_rank(void) { return stated_node_rank() >= 0; }
int launcher_node_rank(void) { return launcher_gives_node_rank() ? stated_node_rank() : 0; }

static uint64_t mix_text(uint64_t hash, const char *text) {
  for (; text && *text; text++)
    hash = hash_word(hash, (unsigned char)*text);
  return hash;
}

uint64_t launcher_job(void) {
  if (!launcher_has_other_ranks())
    return 0;
  uint64_t named = mix_text(0, getenv("PMIX_NAMESPACE"));
  named = mix_text(mix_text(named, getenv("SLURM_JOB_ID")), getenv("SLURM_STEP_ID"));
  char host[256] = "";
  gethostname(host, sizeof host - 1);
  return (named ? named : mix_text(getppid(), host)) | 1;
}

bool launcher_is_hidden(void) { return is_hidden; }

static bool describes_job(const char *entry) {
  static const char *const starts[] = {
      "PMI_FD=",          "PMI_PORT=",        "PMI_RANK=",      "PMI_SIZE=",
      "MPI_LOCALNRANKS=", "MPI_LOCALRANKID=", "PMIX_",          "OMPI_COMM_WORLD_",
      "OMPI_MCA_ess",     "OMPI_MCA_orte_",   "OMPI_MCA_pmix=", "OMPI_UNIVERSE_SIZE="};
  for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
    if (strncmp(entry, starts[i], strlen(starts[i])) == 0)
      return true;
  return false;
}

void launcher_hide(void) {
  int descriptor = number_in("PMI_FD", -1);
  if (descriptor >= 0)
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  char **kept = environ;
  for (char **entry = environ; *entry; entry++)
    if (!describes_job(*entry))
      *kept++ = *entry;
  *kept = NULL;
  is_hidden = true;
}

/* Its entries end with DT_NULL. */
static const ElfW(Dyn) * dynamic_section(const struct dl_phdr_info *object) {
  static const ElfW(Dyn) none = {.d_tag = DT_NULL};
  for (int i = 0; i < object->dlpi_phnum; i++)
    if (object->dlpi_phdr[i].p_type == PT_DYNAMIC)
      return (const void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
  return &none;
}

/* The value of one of those entries; 0 if there is none. */
static ElfW(Addr) dynamic_entry(const struct dl_phdr_info *object, ElfW(Sxword) tag) {
  for (const ElfW(Dyn) *entry = dynamic_section(object); entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == tag)
      return entry->d_un.d_val;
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
    name += name[0] == 'P'; /* a profiler that is linked in has the calls' plain names */
    if (strcmp(name, "MPI_Init") == 0 || strcmp(name, "MPI_Init_thread") == 0)
      return true;
  }
  return false;
}

static bool needs_runtime(const struct dl_phdr_info *object) {
  const char *names = dynamic_table(object, DT_STRTAB);
  for (const ElfW(Dyn) *entry = dynamic_section(object); entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == DT_NEEDED && strstr(names + entry->d_un.d_val, "libacccluster"))
      return true;
  return false;
}

/* Only the executable, which comes first, and the libraries that use the runtime decide. Any other
 * library may merely mention MPI_Init. */
static int inspect_object(struct dl_phdr_info *object, size_t bytes, void *seen) {
  (void)bytes;
  return (++*(int *)seen == 1 || needs_runtime(object)) &&
         (relocates_mpi_init(object, DT_JMPREL, DT_PLTRELSZ) ||
          relocates_mpi_init(object, DT_RELA, DT_RELASZ));
}

/* The settings are read only once the link has started; a bad value is reported then. */
bool program_starts_mpi(void) {
  const char *choice = getenv("ACCCLUSTER_MPI");
  if (choice && (strcasecmp(choice, "program") == 0 || strcasecmp(choice, "runtime") == 0))
    return strcasecmp(choice, "program") == 0;
  int seen = 0;
  return dl_iterate_phdr(inspect_object, &seen);
}
