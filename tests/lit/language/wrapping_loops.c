// Loops whose index meets its bound only after a conversion, or by wrapping round.
// RUN: %same %s %t --ranks 2 --no-oclgrind
#include <stdio.h>

#define COUNT(head)                                                                                \
  {                                                                                                \
    long total = 0;                                                                                \
    _Pragma("acc kernels") for (head) total += 1000 + (i & 63);                                    \
    printf("%s: %ld\n", #head, total);                                                             \
  }

static void count(unsigned high, unsigned low, int edge) {
  // NOLINTBEGIN(clang-diagnostic-sign-compare,bugprone-too-small-loop-variable)
  COUNT(int i = -9; i < high; i++)
  COUNT(int i = -1; i >= high - 20; i -= 3)
  COUNT(int i = -9; i != high; i++)
  COUNT(unsigned i = -9; i != low; i++)
  COUNT(unsigned char i = 5; i != edge; i--)
  COUNT(unsigned char i = 0; i < edge; i += 7)
  // NOLINTEND(clang-diagnostic-sign-compare,bugprone-too-small-loop-variable)
}

int main(void) { count(-2, 3, 254); }
