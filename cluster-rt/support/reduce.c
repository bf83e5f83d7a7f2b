#include "support/reduce.h"

#include <assert.h>
#include <complex.h>
#include <stdbool.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a word's low bytes must come first");

int64_t type_bytes(enum acc_type type) {
  static const int64_t bytes[] = {[ACC_BOOL] = 1,   [ACC_INT8] = 1,   [ACC_UINT8] = 1,
                                  [ACC_INT16] = 2,  [ACC_UINT16] = 2, [ACC_INT32] = 4,
                                  [ACC_UINT32] = 4, [ACC_INT64] = 8,  [ACC_UINT64] = 8,
                                  [ACC_FLOAT] = 4,  [ACC_DOUBLE] = 8};
  return bytes[type];
}

static bool is_signed(enum acc_type type) {
  return type == ACC_INT8 || type == ACC_INT16 || type == ACC_INT32 || type == ACC_INT64;
}

static uint64_t extend(enum acc_type type, uint64_t word) {
  int64_t spare = 64 - 8 * type_bytes(type);
  word <<= spare;
  return is_signed(type) ? (uint64_t)((int64_t)word >> spare) : word >> spare;
}

static uint64_t reduce_integers(enum acc_reducer reducer, bool with_sign, uint64_t a, uint64_t b) {
  bool less = with_sign ? (int64_t)a < (int64_t)b : a < b;
  switch (reducer) {
  case ACC_SUM:
    return a + b;
  case ACC_PRODUCT:
    return a * b;
  case ACC_MAX:
    return less ? b : a;
  case ACC_MIN:
    return less ? a : b;
  case ACC_BIT_AND:
    return a & b;
  case ACC_BIT_OR:
    return a | b;
  case ACC_BIT_XOR:
    return a ^ b;
  case ACC_AND:
    return a && b;
  case ACC_OR:
    return a || b;
  }
  assert(!"unknown reducer");
  return 0;
}

/* Serves floats too: a double holds their sums and products well enough to round only once. */
static double reduce_reals(enum acc_reducer reducer, double a, double b) {
  switch (reducer) {
  case ACC_SUM:
    return a + b;
  case ACC_PRODUCT:
    return a * b;
  case ACC_MAX:
    return __builtin_fmax(a, b);
  case ACC_MIN:
    return __builtin_fmin(a, b);
  case ACC_AND:
    return a != 0 && b != 0;
  case ACC_OR:
    return a != 0 || b != 0;
  default:
    assert(!"a bitwise reducer on a floating type");
    return 0;
  }
}

union word {
  uint64_t bits;
  float single;
  double twice;
};

uint64_t reduce(enum acc_reducer reducer, enum acc_type type, uint64_t a, uint64_t b) {
  union word left = {a}, right = {b}, result = {0};
  if (type == ACC_DOUBLE)
    result.twice = reduce_reals(reducer, left.twice, right.twice);
  else if (type == ACC_FLOAT)
    result.single = (float)reduce_reals(reducer, left.single, right.single);
  else
    result.bits = reduce_integers(reducer, is_signed(type), extend(type, a), extend(type, b));
  return type == ACC_BOOL ? result.bits != 0 : result.bits;
}

/* The device idles while the host does this for a thousand groups, so the usual case is direct. */
uint64_t reduce_words(enum acc_reducer reducer, enum acc_type type, uint64_t total,
                      const uint64_t *words, int64_t count, int64_t stride) {
  union word result = {total};
  if (reducer == ACC_SUM && type == ACC_DOUBLE) {
    double sum = result.twice;
    for (int64_t i = 0; i < count; i++)
      sum += (union word){words[i * stride]}.twice;
    result.twice = sum;
  } else {
    for (int64_t i = 0; i < count; i++)
      result.bits = reduce(reducer, type, result.bits, words[i * stride]);
  }
  return result.bits;
}

static double real_identity(enum acc_reducer reducer) {
  if (reducer == ACC_MAX || reducer == ACC_MIN)
    return reducer == ACC_MAX ? -__builtin_inf() : __builtin_inf();
  return reducer == ACC_PRODUCT || reducer == ACC_AND ? 1 : -0.0;
}

static uint64_t integer_identity(enum acc_reducer reducer, enum acc_type type) {
  uint64_t ones = type == ACC_BOOL ? 1 : UINT64_MAX >> (64 - 8 * type_bytes(type));
  uint64_t lowest = is_signed(type) ? ones / 2 + 1 : 0;
  if (reducer == ACC_MAX || reducer == ACC_MIN)
    return reducer == ACC_MAX ? lowest : ones ^ lowest;
  return reducer == ACC_BIT_AND ? ones : reducer == ACC_PRODUCT || reducer == ACC_AND;
}

uint64_t reduce_identity(enum acc_reducer reducer, enum acc_type type) {
  union word result = {0};
  if (type == ACC_DOUBLE)
    result.twice = real_identity(reducer);
  else if (type == ACC_FLOAT)
    result.single = (float)real_identity(reducer);
  else
    result.bits = integer_identity(reducer, type);
  return result.bits;
}

static double complex reduce_complex(enum acc_reducer reducer, double complex a, double complex b) {
  if (reducer == ACC_SUM || reducer == ACC_PRODUCT)
    return reducer == ACC_SUM ? a + b : a * b;
  assert(reducer == ACC_AND || reducer == ACC_OR);
  return reduce_reals(reducer, a != 0, b != 0);
}

static int64_t element_bytes(int64_t type) {
  if (type == ACC_COMPLEX_FLOAT || type == ACC_COMPLEX_DOUBLE)
    return 2 * type_bytes(type == ACC_COMPLEX_FLOAT ? ACC_FLOAT : ACC_DOUBLE);
  return type_bytes(type);
}

union element {
  uint64_t word;
  float complex single;
  double complex twice;
};

void reduce_array(enum acc_reducer reducer, int64_t type, void *total, const void *part,
                  int64_t bytes) {
  int64_t size = element_bytes(type);
  for (int64_t at = 0; at + size <= bytes; at += size) {
    union element a = {0}, b = {0};
    memcpy(&a, (char *)total + at, size);
    memcpy(&b, (const char *)part + at, size);
    if (type == ACC_COMPLEX_DOUBLE)
      a.twice = reduce_complex(reducer, a.twice, b.twice);
    else if (type == ACC_COMPLEX_FLOAT)
      a.single = (float complex)reduce_complex(reducer, a.single, b.single);
    else
      a.word = reduce(reducer, type, a.word, b.word);
    memcpy((char *)total + at, &a, size);
  }
}
