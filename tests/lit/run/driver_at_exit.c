// A thread's thread-local objects are destroyed before the exit handlers run. A driver may have
// some, so the exiting thread must not call it.
// RUN: acc-cc -O2 %s -o %t -rdynamic
// RUN: %t | FileCheck %s
// RUN: env ACCCLUSTER_STATS=%t.json %t | FileCheck %s
// CHECK: finished on a living thread
// CHECK-NOT: dead
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

int __cxa_thread_atexit_impl(void (*destroy)(void *), void *object, void *library);
extern void *__dso_handle;

static _Thread_local int is_dead;
static int is_exiting;

static void destroy(void *flag) { is_exiting = *(int *)flag = 1; }

int clFinish(void *queue) {
  if (is_exiting)
    puts(is_dead ? "finished on a dead thread" : "finished on a living thread");
  return ((int (*)(void *))dlsym(RTLD_NEXT, "clFinish"))(queue);
}

int main(void) {
  static double a[100];
  __cxa_thread_atexit_impl(destroy, &is_dead, &__dso_handle);
#pragma acc enter data create(a)
  // The program waits for a first launch, but not for a second.
  for (int step = 0; step < 2; step++) {
#pragma acc parallel loop present(a)
    for (int i = 0; i < 100; i++)
      a[i] = i;
  }
}
