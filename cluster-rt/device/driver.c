#include "device/driver.h"

#include "device/device.h"
#include "support/fatal.h"
#include "support/memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* PoCL writes out each source with its headers, even if it has the kernel already. */
enum { BYTES_FOR_A_BUILD = 2 << 20 };

static const struct device *watched;
static const char *cache; /* null unless the driver is PoCL */
static const char *remedy = "";

static bool is_pocl(cl_platform_id platform) {
  char name[64] = "";
  clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
  return strcmp(name, "Portable Computing Language") == 0;
}

static char *pocl_cache(void) {
  const char *own = getenv("POCL_CACHE_DIR"), *shared = getenv("XDG_CACHE_HOME"),
             *home = getenv("HOME");
  if (own)
    return duplicate_text(own);
  if (shared && *shared)
    return format_text("%s/pocl", shared);
  return home ? format_text("%s/.cache/pocl", home) : duplicate_text("/tmp/pocl");
}

/* LLVM installs its signal handlers once, and would do so in the first build, where they hide a
 * crash from ours. Made to do it now, it has them undone with the rest of the driver's. */
static void spend_llvm_handlers(cl_platform_id platform) {
  Dl_info object;
  void *driver =
      dladdr(platform, &object) ? dlopen(object.dli_fname, RTLD_NOW | RTLD_NOLOAD) : NULL;
  void *install = driver ? dlsym(driver, "LLVMEnablePrettyStackTrace") : NULL;
  struct sigaction division; /* which signals_restore leaves alone */
  sigaction(SIGFPE, NULL, &division);
  if (install)
    ((void (*)(void))install)();
  sigaction(SIGFPE, &division, NULL);
}

void driver_watch(struct device *device) {
  cl_platform_id platform = NULL;
  clGetDeviceInfo(device->id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), (void *)&platform, NULL);
  watched = device;
  if (cache || !is_pocl(platform))
    return;
  spend_llvm_handlers(platform);
  cache = pocl_cache();
  remedy = format_text("; if PoCL's cache is damaged, delete '%s'", cache);
}

/* An errno, or 0. Only root may use a disk's last blocks. */
static int cache_obstacle(void) {
  struct statvfs disk;
  if (access(cache, W_OK) != 0)
    return errno;
  if (statvfs(cache, &disk) != 0 || !disk.f_blocks)
    return 0;
  uint64_t blocks = geteuid() ? disk.f_bavail : disk.f_bfree;
  return blocks * disk.f_frsize < BYTES_FOR_A_BUILD ? ENOSPC : 0;
}

bool driver_can_build(struct device *device) {
  int error = cache ? cache_obstacle() : 0;
  if (error)
    device_fail(device,
                "PoCL cannot build this kernel in its cache '%s': %s; set POCL_CACHE_DIR to "
                "another folder",
                cache, strerror(error));
  return !error;
}

const char *driver_remedy(void) { return remedy; }

static bool program_takes_children(void) {
  struct sigaction action;
  return sigaction(SIGCHLD, NULL, &action) == 0 && action.sa_handler != SIG_DFL;
}

static const char *likely_cause(int number) {
  if (number == SIGFPE)
    return "; check the kernels for an integer division by zero";
  if (number != SIGABRT)
    return "; check that the kernels stay inside the subarrays of their data clauses";
  return cache && program_takes_children()
             ? "; PoCL waits for a linker, so leave SIGCHLD at its default while kernels are built"
             : "";
}

void driver_explain_crash(int number) {
  fatal_print("%s: error: the OpenCL driver crashed here or in an earlier kernel (%s)%s%s\n",
              watched && watched->place ? watched->place : "acccluster", sigdescr_np(number),
              likely_cause(number), number == SIGFPE ? "" : remedy);
}
