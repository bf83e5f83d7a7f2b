// Stops a Clang or an opt that has loaded a plugin which was built for another LLVM. The loader
// gives it both LLVMs, with their names mixed up, so it would crash. This runs before the second
// LLVM's constructors, since the plugins are linked with -z initfirst, and so calls nothing of it.
#include "llvm/Config/llvm-config.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <unistd.h>

namespace {

// Every LLVM has it.
constexpr char witness[] = "LLVMContextCreate";

// Null stands for the program, with the libraries that it had before this one.
void *findWitness(const char *library) {
  void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  return handle ? dlsym(handle, witness) : nullptr;
}

__attribute__((constructor(101))) void checkHost() {
  Dl_info plugin, library;
  void *theirs = findWitness(nullptr);
  if (!theirs || !dladdr(reinterpret_cast<void *>(&findWitness), &plugin) ||
      theirs == findWitness(plugin.dli_fname) || !dladdr(theirs, &library))
    return;
  fprintf(stderr,
          "acccluster: error: the plugin was built for Clang %d with the shared libraries of LLVM "
          "%s, but %s has another version, in %s; compile with acc-cc or clang-%d\n",
          LLVM_VERSION_MAJOR, LLVM_VERSION_STRING, program_invocation_short_name, library.dli_fname,
          LLVM_VERSION_MAJOR);
  _exit(EXIT_FAILURE);
}

} // namespace
