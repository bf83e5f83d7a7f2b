// The facts point at the right text, however the file was saved.
// RUN: acc-cc --instrument -S -emit-llvm %s -o - | python3 %S/Inputs/show_facts.py > %t
// RUN: FileCheck %s --match-full-lines < %t
// RUN: FileCheck %s --match-full-lines --check-prefix=SITE < %t
// RUN: printf '\357\273\277' > '%t dos.c' && sed 's/$/\r/' %s >> '%t dos.c'
// RUN: acc-cc --instrument -O2 -S -emit-llvm '%t dos.c' -o - | python3 %S/Inputs/show_facts.py > %t
// RUN: FileCheck %s --match-full-lines < %t
#include <stdio.h>
#include <stdlib.h>

// clang-format off
#define N 8
#define CELLS (N * N)
#define SLOPPY N + 1
#define ALL(x) x[0:N]
#define FETCH _Pragma("acc update self(table)")

struct grid { int n; double *u; };
extern int undefined;
static int table[CELLS + SLOPPY];
#pragma acc declare create(table)
static int later(int);
void elsewhere(double *);

void clauses(int n, int m, double a[n][m], double *b) {
#pragma acc data pcopyin(a[1:n - 1{partition}][:m]) \
                 create(zero: ALL(b))
#pragma acc parallel in_pattern(a[-1:1]) private(m) present(b[2:1])
#pragma acc loop
  for (int i = 1; i < n - 1; i++)
    b[i] = a[i + 1][0];
  FETCH
}

void members(struct grid *g, int n) {
  for (int i = 0; i < n; i++)
    n -= later(i);
  while (n--) {
    double n = g->u[0];
#pragma acc update host(g->u[0:g->n])
    if (n < 0) break;
  }
  if (n > 9) {
    fprintf(stderr, "%f", g->u[1]);
    exit(1);
  }
  switch (n)
  case 1: elsewhere(g->u);
}

static int later(int i) { return i; }
// clang-format on
