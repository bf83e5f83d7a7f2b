// Every kind of memory is seen from its start to its end, and a pointer that goes to uninstrumented
// code exposes all of its allocation.
// RUN: %trace -O0 %S/Inputs/touch.c | FileCheck %s --match-full-lines --check-prefixes=CHECK,SEEN
// RUN: clang-22 -c %S/Inputs/touch.c -o %t.touch.o
// RUN: %trace -O2 -fexceptions %t.touch.o | FileCheck %s --match-full-lines --check-prefixes=CHECK,UNSEEN
#include <stdlib.h>
#include <string.h>

void step(const char *name);
void touch(char *bytes);

static char global[40];

static void inside(char *bytes) { bytes[2] = bytes[3]; }

static void heap(void) {
  step("heap");                                 // CHECK:      heap:
  char *a = malloc(10);                         // CHECK-NEXT: new 10
  char *b = calloc(3, 4);                       // CHECK-NEXT: new 12 written
  char *c = realloc(a, 20);                     // CHECK-NEXT: end 10
                                                // CHECK-NEXT: new 20
  __atomic_fetch_add(b + 1, 1, 0);              // CHECK-NEXT: update 12[1:1]
  free(c);                                      // CHECK-NEXT: end 20
  free(b);                                      // CHECK-NEXT: end 12
  free(strdup("four"));                         // CHECK-NEXT: new 5 written
                                                // CHECK-NEXT: end 5
  if (!posix_memalign((void **)global, 64, 70)) // CHECK-NEXT: write 40[0:8]
                                                // CHECK-NEXT: new 70
    step("stack");                              // CHECK-NEXT: stack:
}

static void fixed(void) {
  char exposed[7] = {0};  // CHECK-NEXT: new 7
  char hidden[9] = {0};   // CHECK-NEXT: write 7[0:7]
  exposed[0] = hidden[1]; // CHECK-NEXT: write 7[0:1]
  inside(exposed);        // CHECK-NEXT: read 7[3:1]
                          // CHECK-NEXT: write 7[2:1]
} // CHECK-NEXT: end 7

static void varying(int n) {
  char outer[n];                // CHECK-NEXT: new 20
  for (int i = 1; i < 3; i++) { // CHECK-NEXT: new 21
    char inner[n + i];          // CHECK-NEXT: end 21
    if (inner == outer)         // CHECK-NEXT: new 22
      abort();
  } // CHECK-NEXT: end 22
  step("after the loop"); // CHECK-NEXT: after the loop:
} // CHECK-NEXT: end 20

static void calls(void (*through)(char *)) {
  step("calls");     // CHECK-NEXT:  calls:
  touch(global + 4); // SEEN-NEXT:   write 40[5:1]
                     // UNSEEN-NEXT: update 40[0:40]
  through(global);   // CHECK-NEXT:  read 40[3:1]
                     // CHECK-NEXT:  write 40[2:1]
}

int main(void) {
  heap();
  fixed();
  varying(20);
  calls(inside);
}
