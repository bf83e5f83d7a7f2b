// Every form of atomic, with every operator, leaves and captures what the plain statement does.
// RUN: %same %s %t --ranks 1
#include <stdio.h>

enum { MOST = 128 };

#define FORM(kind, ...)                                                                            \
  x[k] = 12 + k % 3, v[k] = -1;                                                                    \
  _Pragma(#kind) __VA_ARGS__ k++;
#define CAPTURE(...) FORM(acc atomic capture, __VA_ARGS__)
#define UPDATE(change)                                                                             \
  FORM(acc atomic update, change;)                                                                 \
  CAPTURE(v[k] = change;)                                                                          \
  CAPTURE({                                                                                        \
    v[k] = x[k];                                                                                   \
    change;                                                                                        \
  })                                                                                               \
  CAPTURE({                                                                                        \
    change;                                                                                        \
    v[k] = x[k];                                                                                   \
  })
#define OPERATOR(op)                                                                               \
  UPDATE(x[k] op## = e[0]) UPDATE(x[k] = x[k] op e[0]) UPDATE(x[k] = e[0] op x[k])

int main(void) {
  int x[MOST], v[MOST], e[1] = {5}, k = 0;
#pragma acc serial copy(k)
  {
    FORM(acc atomic read, v[k] = x[k];)
    FORM(acc atomic write, x[k] = e[0] + 1;)
    CAPTURE({
      v[k] = x[k];
      x[k] = e[0];
    })
    UPDATE(x[k]++)
    UPDATE(++x[k])
    UPDATE(x[k]--)
    UPDATE(--x[k])
    OPERATOR(+);
    OPERATOR(-);
    OPERATOR(*);
    OPERATOR(/);
    OPERATOR(&);
    OPERATOR(|);
    OPERATOR(^);
    OPERATOR(<<);
    OPERATOR(>>);
  }
  for (int i = 0; i < k; i++)
    printf("%d: %d %d\n", i, x[i], v[i]);
}
