#define _GNU_SOURCE
#include "command.h"

#include <errno.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* It takes the word, which is null if there was no memory for it. */
static void append(struct command *command, char *word) {
  char **words = word ? realloc(command->words, (command->count + 2) * sizeof *words) : NULL;
  if (!words)
    fail("out of memory");
  words[command->count++] = word;
  words[command->count] = NULL;
  command->words = words;
}

void command_add(struct command *command, const char *word) { append(command, strdup(word)); }

void command_format(struct command *command, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *word;
  int length = vasprintf(&word, format, arguments);
  va_end(arguments);
  append(command, length < 0 ? NULL : word);
}

void command_free(struct command *command) {
  for (size_t i = 0; i < command->count; i++)
    free(command->words[i]);
  free(command->words);
}

int command_run(const struct command *command) {
  pid_t child;
  int status, error = posix_spawn(&child, command->words[0], NULL, NULL, command->words, environ);
  if (error || waitpid(child, &status, 0) < 0)
    fail("cannot run %s: %s", command->words[0], strerror(error ? error : errno));
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void command_exec(const struct command *command) {
  execv(command->words[0], command->words);
  fail("cannot run %s: %s", command->words[0], strerror(errno));
}
