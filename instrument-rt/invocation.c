#include "invocation.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void put_quoted(const char *word, FILE *out) {
  static const char plain[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=@_";
  if (*word && !word[strspn(word, plain)]) {
    fputs(word, out);
    return;
  }
  fputc('\'', out);
  for (; *word; word++)
    if (*word == '\'')
      fputs("'\\''", out);
    else
      fputc(*word, out);
  fputc('\'', out);
}

const char *invocation_command(void) {
  char *command = NULL, *word = NULL;
  size_t bytes = 0, capacity = 0;
  FILE *in = fopen("/proc/self/cmdline", "re");
  FILE *out = in ? open_memstream(&command, &bytes) : NULL;
  for (int count = 0; out && getdelim(&word, &capacity, '\0', in) > 0; count++) {
    fputs(count ? " " : "", out);
    put_quoted(word, out);
  }
  free(word);
  if (out)
    fclose(out);
  if (in)
    fclose(in);
  return command ? command : program_invocation_name;
}

const char *invocation_directory(void) {
  const char *directory = getcwd(NULL, 0);
  return directory ? directory : "";
}
