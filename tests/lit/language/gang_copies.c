// What a gang loop writes to a gang's own variables is scratch, or else is kept for what follows.
// RUN: %same %s %t --ranks 1,3 -- -Wno-pass-failed
// RUN: acc-cc -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning:
#include <stdio.h>

enum { N = 40, WIDTH = 4 };
static int a[N + WIDTH], b[N], c[N];

static void put(int *t, int i) { t[i] = i * i; }

static int window(int *w, int i) {
  for (int j = 0; j < WIDTH; j++)
    w[j] = a[i + j];
  return w[i % WIDTH];
}

static void print(void) {
  for (int i = 0; i < N; i++)
    printf("%d %d\n", b[i], c[i]);
}

static void scratch(void) {
  int w[WIDTH];
#pragma acc parallel private(w) copyin(a) copy(b, c)
  {
#pragma acc loop gang
    for (int i = 0; i < N; i++) {
      for (int j = i; j < i + WIDTH; j++)
        w[j - i] = a[j];
      b[i] = w[i % WIDTH];
    }
#pragma acc loop gang
    for (int i = 0; i < N; i++)
      c[i] = window(w, i);
#pragma acc loop gang
    for (int i = 0; i < N; i++)
      c[i] += window(w, N - 1 - i);
  }
  print();
}

static void kept(void) {
#pragma acc parallel num_gangs(1) copyin(a) copy(b, c)
  {
    int own[N], mirrored[N], passed[N];
#pragma acc loop
    for (int i = 0; i < N; i++)
      own[i] = a[i];
#pragma acc loop
    // CHECK: :[[@LINE+1]]:5: warning: {{.*}} a gang's copy of 'mirrored'
    for (int i = 0; i < N; i++) {
      int k = N - 1 - i;
      mirrored[k] = a[i];
    }
#pragma acc loop
    // CHECK: :[[@LINE+1]]:5: warning: {{.*}} a gang's copy of 'passed'
    for (int i = 0; i < N; i++)
      put(passed, i);
#pragma acc loop
    for (int i = 0; i < N; i++)
      b[i] = own[i] + 3 * mirrored[i] + passed[i];
  }
  print();
}

static void counted_by_each_gang(void) {
#pragma acc parallel copyin(a) copy(c)
  {
    int counts[WIDTH] = {0};
#pragma acc loop gang
    // CHECK: :[[@LINE+1]]:5: warning: {{.*}} a gang's copy of 'counts'
    for (int i = 0; i < N; i++)
      counts[a[i] % WIDTH]++;
    for (int k = 0; k < WIDTH; k++) {
#pragma acc atomic
      c[k] += counts[k];
    }
  }
  print();
}

static void through_pointers(void) {
#pragma acc parallel copyin(a) copy(b)
  {
    int buffer[2 * WIDTH];
    int *low = buffer, *high = low + WIDTH;
#pragma acc loop gang
    // CHECK: :[[@LINE+1]]:5: warning: {{.*}} a gang's copy of 'buffer'
    for (int i = 0; i < N; i++) {
      for (int j = 0; j < WIDTH; j++)
        high[j] = a[i + j];
      b[i] = high[i % WIDTH];
    }
  }
  print();
}

// The inner clause does not make it a reduction of the gang loop.
static void reduced_within(void) {
  int t = 10;
#pragma acc parallel loop gang firstprivate(t) copy(b)
  for (int i = 0; i < N; i++) {
#pragma acc loop vector reduction(+ : t)
    for (int j = 0; j < 20; j++)
      // CHECK: warning: 't' is firstprivate
      t += i + j;
    b[i] = t;
    t = 10;
  }
  print();
}

int main(void) {
  for (int i = 0; i < N + WIDTH; i++)
    a[i] = i * 7 % 11;
  scratch();
  kept();
  counted_by_each_gang();
  through_pointers();
  reduced_within();
}
