// The thread that saves a recording may first run before the program has gone any further, as on a
// busy machine. Here its creator stalls for longer than the first pause between saves.
// RUN: acc-cc --instrument %s -o %t
// RUN: env ACCCLUSTER_DB=%t.db %t && acc-advise --fail-on error %t.db
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *context) {
  __typeof__(&pthread_create) create = dlsym(RTLD_NEXT, "pthread_create");
  int error = create(thread, attributes, run, context);
  usleep(300000);
  return error;
}

int main(void) {
  int a[8];
#pragma acc parallel loop copyout(a)
  for (int i = 0; i < 8; i++)
    a[i] = i;
  return a[7] != 7;
}
