// Library calls count by their real ranges, whatever the optimiser and the headers make of them.
// RUN: %trace -O0 | FileCheck %s --match-full-lines
// RUN: %trace -O3 -D_FILE_OFFSET_BITS=64 | FileCheck %s --match-full-lines
// RUN: %trace -O2 -D_FORTIFY_SOURCE=3 | FileCheck %s --match-full-lines
// RUN: %trace -O1 -fno-builtin | FileCheck %s --match-full-lines
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void step(const char *name);

char from[32] = "hello", to[64];
double reals[3];
int counts[3];

static void memory(void) {
  step("memory");             // CHECK:      memory:
  memcpy(to + 2, from, 6);    // CHECK-NEXT: read 32[0:6]
                              // CHECK-NEXT: write 64[2:6]
  memset(to, 0, 9);           // CHECK-NEXT: write 64[0:9]
  if (!memchr(from, 'l', 32)) // CHECK-NEXT: read 32[0:3]
    abort();
  frexp(3, counts + 1); // CHECK-NEXT: write 12[4:4]
}

static void strings(void) {
  step("strings");                               // CHECK-NEXT: strings:
  strcpy(to, from + 1);                          // CHECK-NEXT: read 32[1:5]
                                                 // CHECK-NEXT: write 64[0:5]
  strncat(to, from, 2);                          // CHECK-NEXT: read 64[0:5]
                                                 // CHECK-NEXT: read 32[0:2]
                                                 // CHECK-NEXT: write 64[4:3]
  strncpy(to, from, 10);                         // CHECK-NEXT: read 32[0:6]
                                                 // CHECK-NEXT: write 64[0:10]
  if (strtol(from, NULL, 10) || strlen(to) != 5) // CHECK-NEXT: read 32[0:6]
    abort();                                     // CHECK-NEXT: read 64[0:6]
}

static void say(const char *format, ...) {
  va_list list;
  va_start(list, format);
  vsnprintf(NULL, 0, format, list);
  va_end(list);
}

static void formats(const char *unknown) {
  step("print");                                // CHECK-NEXT: print:
  sprintf(to, "%%%*d%.2s%p", 3, 1, from, NULL); // CHECK-NEXT: read 32[0:2]
                                                // CHECK-NEXT: write 64[0:12]
  snprintf(to, 4, "%.*s%s", 3, from + 1, from); // CHECK-NEXT: read 32[1:3]
                                                // CHECK-NEXT: read 32[0:6]
                                                // CHECK-NEXT: write 64[0:4]
  snprintf(NULL, 0, unknown, from);             // CHECK-NEXT: read 32[0:32]
  step("scan");                                 // CHECK-NEXT: scan:
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
  sscanf("1.5 7 ab] x", "%lf %*d %[]ab] %d%n", // CHECK-NEXT: write 24[8:8]
         reals + 1, to, counts, counts + 1);   // CHECK-NEXT: write 64[0:4]
  step("own printf");                          // CHECK-NEXT: own printf:
  say("%s", from);                             // CHECK-NEXT: read 32[0:32]
}

static void files(FILE *file, size_t most) {
  step("files");                            // CHECK:      files:
  size_t count = fwrite(reals, 8, 2, file); // CHECK-NEXT: read 24[0:16]
  fseek(file, 0, SEEK_SET);
  count += fread(to + 8, 8, most, file); // CHECK-NEXT: write 64[8:16]
  fseek(file, 0, SEEK_SET);
  fputs("ab\ncd", file);
  fseek(file, 0, SEEK_SET);
  count += fgets(to, 64, file) != NULL;       // CHECK-NEXT: write 64[0:4]
  count += pread(fileno(file), to, most, 13); // CHECK-NEXT: write 64[0:3]
  count += read(-1, to, most);
  printf("%zu\n", count); // CHECK-NEXT: 7
}

int main(void) {
  memory();
  strings();
  formats("%s");
  files(tmpfile(), 5);
}
