#define _GNU_SOURCE
#include "link.h"

#include "contents.h"
#include "mismatch.h"

#include "acccluster/device_code.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *output_of(const struct command *clang) {
  const char *output = "a.out";
  for (size_t i = 1; i < clang->count; i++)
    if (strncmp(clang->words[i], "-o", 2) == 0)
      output =
          clang->words[i][2] || i + 1 == clang->count ? clang->words[i] + 2 : clang->words[++i];
  return output;
}

/* The same command again. Sources on it are compiled again too, and have had their say. */
static struct command repeat(const struct command *clang) {
  struct command again = {0};
  for (size_t i = 0; i < clang->count; i++)
    if (strncmp(clang->words[i], "-Rpass", strlen("-Rpass")) != 0 &&
        !strstr(clang->words[i], "-dump-opencl"))
      command_add(&again, clang->words[i]);
  command_add(&again, "-w");
  return again;
}

/* Only the linker knows which files its -l options led to. It lists each as a target, "path:". */
static int add_shared_libraries(struct command *finish, const struct command *clang,
                                const char *list) {
  struct command listing = repeat(clang);
  command_add(&listing, "-Xlinker");
  command_format(&listing, "--dependency-file=%s", list);
  int status = command_run(&listing);
  command_free(&listing);
  FILE *file = status == 0 ? fopen(list, "r") : NULL;
  if (!file)
    return status ? status : 1;
  char *line = NULL;
  size_t capacity = 0;
  for (ssize_t length; (length = getline(&line, &capacity, file)) > 0;)
    if (length > 2 && strcmp(line + length - 2, ":\n") == 0 && strstr(line, ".so"))
      command_format(finish, "%.*s", (int)length - 2, line);
  free(line);
  fclose(file);
  return 0;
}

static void add_reporting_options(struct command *finish, const struct command *clang) {
  static const char *const options[][2] = {{"-dump-opencl", "-dump-opencl"},
                                           {"-Rpass=acccluster", "-Rpass"},
                                           {"-Rpass-missed=acccluster", "-Rpass-missed"}};
  for (size_t o = 0; o < sizeof options / sizeof *options; o++)
    for (size_t i = 0; i < clang->count; i++)
      if (strstr(clang->words[i], options[o][0]))
        command_add(finish, options[o][1]);
}

static int finish_kernels(const struct command *clang, const char *prefix, const char *temporary) {
  struct command finish = {0}, last = repeat(clang);
  command_format(&finish, "%s/lib/acccluster-link", prefix);
  add_reporting_options(&finish, clang);
  command_add(&finish, "--");
  command_add(&finish, temporary);
  command_add(&finish, output_of(clang));
  command_add(&last, "-xir");
  command_add(&last, temporary);
  int status = add_shared_libraries(&finish, clang, temporary);
  if (status == 0)
    status = command_run(&finish);
  if (status == 0)
    status = command_run(&last);
  command_free(&finish);
  command_free(&last);
  return status;
}

int link_program(const struct command *clang, const char *prefix) {
  int status = command_run(clang);
  if (status != 0)
    explain_mismatch(clang);
  if (status != 0 || !file_contains(output_of(clang), ACC_TAG_LAUNCHES))
    return status;
  struct command names = {0};
  command_format(&names, "%s.XXXXXX", output_of(clang));
  int file = mkstemp(names.words[0]);
  if (file < 0)
    fail("cannot create %s: %s", names.words[0], strerror(errno));
  close(file);
  status = finish_kernels(clang, prefix, names.words[0]);
  unlink(names.words[0]);
  command_free(&names);
  /* Make must not take a program with unfinished kernels to be up to date. */
  if (status != 0)
    unlink(output_of(clang));
  return status;
}
