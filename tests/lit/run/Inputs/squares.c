#include <stdio.h>

int main(void) {
  int squares[30];
#pragma acc parallel loop copyout(squares[0:30])
  for (int i = 0; i < 30; i++)
    squares[i] = i * i;
  printf("squares: %d %d\n", squares[1], squares[29]);
}
