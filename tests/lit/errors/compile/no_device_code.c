// What a device cannot run is an error at its place, with the calls that lead there.
// RUN: not acc-cc -c -fno-caret-diagnostics -O0 %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not acc-cc -c -fno-caret-diagnostics -O2 %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
#include <stdlib.h>

struct node {
  struct node *next;
  int value;
};

// CHECK: :[[@LINE+1]]:54: error: 'factorial' is recursive{{.*}} (in 'factorial', called at line [[@LINE+7]])
static int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
static int noise(void) { return rand(); }
static int noisy(int x) { return x + noise(); }

void f(int n, int *a, int (*function)(int), struct node *list) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) a[i] = factorial(i);
// CHECK: :[[@LINE-6]]:33: error: 'rand' has no device code{{.*}} (in 'noise', called at line [[@LINE-5]] of 'noisy', called at line [[@LINE+2]])
#pragma acc parallel loop
  for (int i = 0; i < n; i++) a[i] = noisy(i);
// CHECK: :[[@LINE+2]]:38: error: a device cannot call through a function pointer
#pragma acc parallel loop
  for (int i = 0; i < n; i++) a[i] = function(i);
// CHECK: :[[@LINE+2]]:38: error: a device has no long double
#pragma acc parallel loop
  for (int i = 0; i < n; i++) a[i] = i / 3.0L;
// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: a device has no integers of 128 bits
#pragma acc parallel loop
  for (int i = 0; i < n; i++) a[i] = (unsigned __int128)(long)a[i] * 0x9e3779b97f4a7c15 >> 64;
// CHECK: :[[@LINE+2]]:31: error: inline assembly cannot run on a device
#pragma acc parallel loop
  for (int i = 0; i < n; i++) __asm__ volatile("nop");
// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: a device cannot follow a chain of pointers
#pragma acc serial
  for (struct node *at = list; at; at = at->next) a[0] += at->value;
}

void strict(int n, double *a) {
#pragma STDC FENV_ACCESS ON
// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: a device cannot change its rounding
#pragma acc parallel loop
  for (int i = 0; i < n; i++) a[i] /= 3;
}
