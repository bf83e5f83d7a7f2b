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
#define SLOPPY N + 1 // NOLINT(bugprone-macro-parentheses)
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
  switch (n) // NOLINT(bugprone-switch-missing-default-case)
  case 1: elsewhere(g->u);
}

static int later(int i) { return i; }
// clang-format on

// CHECK:      directive <#pragma acc declare create(table)> braced
// CHECK:      directive <#pragma acc data {{.*}} b[i] = a[i + 1][0];> braced
// CHECK-NEXT: data <#pragma acc data pcopyin(a[1:n - 1{partition}][:m]) \ create(zero: ALL(b))>
// CHECK-NEXT: copyin <pcopyin(a[1:n - 1{partition}][:m])>
// CHECK-NEXT: item 0 a <{{.*}}> <[1:n - 1{partition}]> lower=1 length=n - 1 hint=partition <[:m]> length=m
// CHECK-NEXT: create <create(zero: ALL(b))> modified
// CHECK-NEXT: item 1 b <ALL(b)> macro {{.*}}
//   SLOPPY cannot be an operand, and `undefined` might not link.
// CHECK-NEXT: scope CELLS N a[n][m] b[] m n table[73]
//   A pattern takes no place among the runtime's clauses.
// CHECK:      item None a <a[-1:1]> <[-1:1]>
// CHECK:      item 0 b <b[2:1]> <[2:1]> lower=2 length=1
// CHECK:      loop <#pragma acc loop>
// CHECK-NEXT: directive <FETCH> macro braced

//   This loop's call proves to reach no directive, so its body has no points.
// CHECK:      loop <for (int i = 0; i < n; i++) n -= later(i);> braced
// CHECK-NEXT: scope CELLS N g[] n table[73]
// CHECK-NEXT: loop <while (n--) { {{.*}} }> braced
// CHECK-NEXT: scope CELLS N g->n g->u[] g[] n table[73]
// CHECK:      self <host(g->u[0:g->n])>
//   A double hides the integer n.
// CHECK:      branch <if (n < 0) break;> braced jumps
// CHECK-NEXT: scope CELLS N g[] table[73]
//   That function might free g.
// CHECK:      expression <elsewhere(g->u);> calls
// CHECK-NEXT: scope CELLS N g[] n table[73]

// SITE-DAG: kernel write b at 31
// SITE-DAG: site global table 0 int [73] at 20
// SITE-DAG: site read a 1 double (*)[] at 31 fallback
// SITE-DAG: site read g 2 struct grid * at 39
// SITE-DAG: site read g 2 struct grid * at 44 fatal
// SITE-DAG: site escape g 2 struct grid * elsewhere at 48
