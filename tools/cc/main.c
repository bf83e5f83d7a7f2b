/* acc-cc: Clang with the plugin, and with the runtime's paths filled in. */
#define _GNU_SOURCE
#include "contents.h"
#include "link.h"

#include "acccluster/abi.h"

#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char tool_name[] = "acc-cc";
const int tool_failure_status = EXIT_FAILURE;

static const char usage[] =
    "acc-cc compiles OpenACC C for OpenCL devices and MPI ranks. It takes Clang's options, and:\n"
    "  --dump-opencl             print each kernel's OpenCL C on stderr\n"
    "  --instrument              make a program that records its transfers for acc-advise\n"
    "  --no-infer-reductions     reduce only the variables in reduction clauses\n"
    "  -Rpass=acccluster         say how each loop is mapped and each array is partitioned\n"
    "  -Rpass-missed=acccluster  say why a loop is not parallel, or not split over ranks\n"
    "It ignores -fopenacc, -acc and other compilers' options for choosing a target.\n";

static const char *const ignored[] = {
    "-fopenacc", "-fopenacc-dim=*", "-foffload=*", "-acc",     "-acc=*", "-foffload-options=*",
    "-ta=*",     "-gpu=*",          "-Minfo",      "-Minfo=*", NULL};
static const char *const not_linking[] = {"-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only",
                                          NULL};
static const char *const for_plugin[] = {"--dump-opencl", "--instrument", "--no-infer-reductions",
                                         NULL};
static const char *const instrumenting[] = {"--instrument", "-fplugin-arg-acccluster-instrument",
                                            NULL};
static const char *const objects[] = {"*.o", "*.a", NULL};

/* Those of the MPI that the runtime was built with. */
static const char *const mpi_folders[] = {MPI_FOLDERS NULL};
static const char *const mpi_libraries[] = {MPI_LIBRARIES NULL};

/* GCC 12 only warns of these, so programs that were written for it have them. */
static const char *const lenient[] = {"implicit-function-declaration",
                                      "implicit-int",
                                      "int-conversion",
                                      "incompatible-pointer-types",
                                      "incompatible-function-pointer-types",
                                      "return-mismatch",
                                      NULL};

static bool matches(const char *argument, const char *const *patterns) {
  for (; *patterns; patterns++)
    if (fnmatch(*patterns, argument, 0) == 0)
      return true;
  return false;
}

static const char *find_prefix(void) {
  static char self[PATH_MAX];
  if (!realpath("/proc/self/exe", self))
    fail("cannot find its own folder: %s", strerror(errno));
  return dirname(dirname(self));
}

static bool links(int argc, char **argv) {
  bool has_input = false;
  for (int i = 1; i < argc; i++) {
    if (matches(argv[i], not_linking))
      return false;
    has_input |= argv[i][0] != '-' || argv[i][1] == '\0';
  }
  return has_input;
}

/* A makefile may give its flags only when it compiles, so objects speak for themselves. */
static bool instruments(int argc, char **argv) {
  for (int i = 1; i < argc; i++)
    if (matches(argv[i], instrumenting) ||
        (matches(argv[i], objects) && strcmp(argv[i - 1], "-o") != 0 &&
         file_contains(argv[i], ACC_ABI_PREFIX "unit")))
      return true;
  return false;
}

static void add_compile_options(struct command *command, const char *prefix) {
  command_add(command, "--start-no-unused-arguments");
  command_format(command, "-fplugin=%s/lib/acccluster.so", prefix);
  /* The plugin defines it too, but does not run when Clang only preprocesses. */
  command_add(command, "-D_OPENACC=202211");
  /* The prefix may be /usr, whose other headers must keep their place in the search. */
  command_format(command, "-isystem%s/include/acccluster/openacc", prefix);
  command_format(command, "-idirafter%s/include", prefix);
  for (const char *const *folder = mpi_folders; *folder; folder++)
    command_format(command, "-idirafter%s", *folder);
  for (const char *const *warning = lenient; *warning; warning++)
    command_format(command, "-Wno-error=%s", *warning);
  command_add(command, "--end-no-unused-arguments");
}

/* First, so that it comes before MPI; and even if unused, since it keeps other ranks out of main.
 */
static void add_runtime(struct command *command, const char *prefix, bool instrumented) {
  command_add(command, "-Wl,--push-state,--no-as-needed");
  command_add(command, "-Xlinker");
  command_format(command, "%s/lib/libacccluster%s.so", prefix, instrumented ? "-instrument" : "");
  /* An instrumented kernel calls libm for what a device has built in. */
  command_add(command, instrumented ? "-Wl,-lm,--pop-state" : "-Wl,--pop-state");
}

/* After the user's folders, since the prefix may have other libraries too. */
static void add_library_folder(struct command *command, const char *prefix) {
  if (strcmp(prefix, "/usr") == 0)
    return;
  command_format(command, "-L%s/lib", prefix);
  command_add(command, "-Xlinker");
  command_format(command, "-rpath=%s/lib", prefix);
}

/* Last, and only if the program calls what nothing before it defines. */
static void add_mpi_libraries(struct command *command) {
  command_add(command, "-Wl,--push-state,--as-needed");
  for (const char *const *library = mpi_libraries; *library; library++) {
    command_add(command, "-Xlinker");
    command_add(command, *library);
  }
  command_add(command, "-Wl,--pop-state");
}

int main(int argc, char **argv) {
  const char *prefix = find_prefix();
  struct command command = {0};
  command_add(&command, CLANG);
  add_compile_options(&command, prefix);
  if (links(argc, argv))
    add_runtime(&command, prefix, instruments(argc, argv));
  for (int i = 1; i < argc; i++) {
    if (strcmp(argv[i], "--help") == 0)
      exit(fputs(usage, stdout) < 0);
    /* Clang then optimises in a process of its own, without the front end's plugin. */
    if (fnmatch("*-save-temps*", argv[i], 0) == 0)
      command_format(&command, "-fpass-plugin=%s/lib/acccluster-passes.so", prefix);
    if (matches(argv[i], for_plugin)) {
      command_add(&command, "--start-no-unused-arguments");
      command_format(&command, "-fplugin-arg-acccluster-%s", argv[i] + 2);
      command_add(&command, "--end-no-unused-arguments");
    } else if (!matches(argv[i], ignored)) {
      command_add(&command, argv[i]);
    }
  }
  if (!links(argc, argv))
    command_exec(&command);
  add_library_folder(&command, prefix);
  add_mpi_libraries(&command);
  int status = link_program(&command, prefix);
  command_free(&command);
  return status;
}
