// A kernel prints what the serial loop prints, in the same order, whatever its arguments are.
// RUN: %same %s %t --ranks 1,3
// RUN: %same %s %t --ranks 1 -- -D_FORTIFY_SOURCE=2
#include <assert.h>
#include <stdio.h>

int main(int argc, char **argv) {
  (void)argv;
  size_t size = 1UL << 40;
  puts("before");
#pragma acc parallel loop collapse(2)
  for (int i = 5; i > 0; i -= 2)
    for (int j = -1; j < 2; j++) {
      assert(i > 0);
      printf("%d %d %*d %zu %lld %.17g %c %s 100%%\n", i, argc, i, j, size, -5LL * i, i / 7.0,
             'a' + i, j ? "edge" : "middle");
      if (j == 1)
        puts("end of row");
    }
#pragma acc serial
  fprintf(stdout, "%d\n", argc);
  puts("after");
}
