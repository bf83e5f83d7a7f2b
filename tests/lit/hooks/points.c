// A point has the values of the moment, innermost variable first, however they changed.
// RUN: env SHOW_POINTS=1 %trace -O0 | grep : | FileCheck %s --match-full-lines
// RUN: env SHOW_POINTS=1 %trace -O2 | grep : | FileCheck %s --match-full-lines
#include <string.h>

// Defined in another file, so it may come to a directive.
void step(const char *name);

static void twice(long *value) { *value *= 2; }

static void change(long exposed, int plain) {
  plain++;                         // CHECK:      before 0: 1 10
                                   // CHECK-NEXT: after 0: 2 10
  twice(&exposed);                 // CHECK:      after 1: 2 20
  memset(&plain, 0, sizeof plain); // CHECK:      after 2: 0 20
  int inner = 7;                   // CHECK:      after 3: 0 20
  while (inner-- > 5)              // CHECK-NEXT: before 4: 7 0
    step("loop");                  // CHECK-NEXT: before 5: 6 0
                                   // CHECK:      before 5: 5 0
} // CHECK: after 4: 4 0

int main(int argc, char **argv) { change(10, argc); }
