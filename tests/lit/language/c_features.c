// Structures, unions, bit-fields, tables, the mem functions, pointers as values, and jumps.
// RUN: %same %s %t --ranks 1,3
// RUN: %same %s %t --ranks 1 -- -O0
// RUN: %same %s %t --ranks 1 -- -O3 -D_FORTIFY_SOURCE=2 -fexceptions -flto
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { N = 24 };

struct vector {
  float x, y, z;
};
struct __attribute__((packed)) packet {
  char kind;
  double weight;
  unsigned low : 5;
  int middle : 18;
};
struct colour {
  unsigned char red, green, blue;
};

static const struct vector axes[] = {{1, 0, 0}, {0, 2, 0}, {0, 0, 4}};

static struct vector add(struct vector a, struct vector b) {
  return (struct vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static struct colour invert(struct colour c) {
  return (struct colour){c.blue, c.green, 255 - c.red};
}

static uint64_t bits_of(double value) {
  union {
    double real;
    uint64_t bits;
  } both = {value};
  return both.bits;
}

static int digits(unsigned value) {
  int count = 0;
again:
  switch (value % 4) {
  case 0:
    count += 2;
    __attribute__((fallthrough));
  case 1:
    count++;
    break;
  default:
    count += __builtin_popcount(value) + __builtin_ctz(value) + __builtin_clz(value);
  }
  if (value /= 4)
    goto again;
  return count;
}

int main(void) {
  struct vector points[N] = {0}, shift = {0.5F, 1, 2};
  struct packet packets[N] = {0};
  struct colour colours[N] = {0};
  char names[N][24];
  long out[N];
  int odd[N], even[N], *absent = NULL;
  bool flag = true;
  for (int i = 0; i < N; i++)
    odd[i] = 2 * i + 1, even[i] = 2 * i;

#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    points[i] = add(add(shift, axes[i % 3]), (struct vector){i, -i, 0});
    packets[i] = (struct packet){i, i / 3.0, i * 5, -i * 1000};
    packets[i].middle += packets[i].low;
    colours[i] = invert((struct colour){i, 2 * i, 3 * i});
    memset(names[i], '.', sizeof names[i]);
    memcpy(names[i], "abcdefghijklmnopqrstuvw", i % 20);
    memmove(names[i] + 1, names[i], i % 7);
    names[i][23] = 0;

    int own[2] = {i, -i}, overflowed;
    const int *sources[] = {odd, even}, *either = i % 3 ? &odd[i] : &own[i % 2], *end = even + N;
    out[i] = sources[i % 2][i] + *either + (end - &even[i]) + (absent ? absent[i] : 0) + flag;
    for (const int *at = even + i; at < end; at += 5)
      out[i] += *at;
    out[i] +=
        digits(i * 37) + bits_of(i) % 1009 + __builtin_bswap32(i) % 101 + (signed char)(i * 20) / 3;
    out[i] += __builtin_mul_overflow(i, 200000000, &overflowed) + (sources[0] == odd + i);
  }

  for (int i = 0; i < N; i++)
    printf("%f %f %f %d %f %d %d %d %d %s %ld\n", points[i].x, points[i].y, points[i].z,
           packets[i].kind, packets[i].weight, packets[i].low, packets[i].middle, colours[i].red,
           colours[i].blue, names[i], out[i]);
}
