// An update's points read the members behind a pointer that an earlier statement followed, but
// never once it may have gone astray. Each of these would otherwise read an unmapped page.
// RUN: acc-cc --instrument %s -o %t && env ACCCLUSTER_DB=%t.db %t | FileCheck %s
// CHECK: 4 updates
#include <stdio.h>
#include <sys/mman.h>

struct sizes {
  int n;
};

static double a[4];
static int updates;

static struct sizes *fresh(void) {
  return mmap(NULL, sizeof(struct sizes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
              0);
}

static void release(struct sizes *sizes) { munmap(sizes, sizeof *sizes); }

static void released_in_a_loop(struct sizes *sizes) {
  int n = sizes->n + 2;
  for (int i = 0; i < n; i++) {
#pragma acc update self(a)
    if (i == 0)
      release(sizes);
  }
  updates++;
}

static void replaced(struct sizes *sizes, struct sizes *gone) {
  updates += sizes->n + 1;
  sizes = gone;
#pragma acc update self(a)
  updates += !sizes;
}

static void followed_in_a_branch(struct sizes *gone, int is_valid) {
  if (is_valid)
    updates += gone->n;
#pragma acc update self(a)
  updates++;
}

static void jumped_over(struct sizes *gone, int is_valid) {
  if (!is_valid)
    goto skip;
  updates += gone->n;
skip:
  updates++;
#pragma acc update self(a)
}

int main(void) {
#pragma acc data copy(a)
  {
    struct sizes *kept = fresh(), *gone = fresh();
    released_in_a_loop(gone);
    replaced(kept, gone);
    followed_in_a_branch(gone, 0);
    jumped_over(gone, 0);
  }
  printf("%d updates\n", updates);
}
