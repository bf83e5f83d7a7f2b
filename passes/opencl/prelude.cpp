// The definitions that a kernel's source starts with: only those that it uses.
#include "forms/lanes.h"
#include "opencl/expressions.h"
#include "opencl/source.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace acccluster {
namespace {

// C lets a program read an object as characters, or through a union, so any access may alias.
constexpr char common[] = R"(#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double __attribute__((may_alias)) acc_double;
#endif
typedef float __attribute__((may_alias)) acc_float;
typedef uchar __attribute__((may_alias)) acc_uchar;
typedef ushort __attribute__((may_alias)) acc_ushort;
typedef uint __attribute__((may_alias)) acc_uint;
typedef ulong __attribute__((may_alias)) acc_ulong;

typedef struct { ulong origin, reciprocal, gap; } acc_pitch;
#define ACC_SKIP_GAPS(p, base, pitch) \
  ((p) - mul_hi((ulong)((p) - (base)) + pitch.origin, pitch.reciprocal) * pitch.gap)

#if defined(ACC_TILE_X) && ACC_SCHEDULE != ACC_SCHEDULE_BLOCK
#define ACC_TILED
#define ACC_TILE_ALIGNMENT sizeof(ulong)
#elif ACC_TILE_X > 1 && __clang_major__ >= 14 && (defined(__x86_64__) || defined(__aarch64__))
#define ACC_TILED
#define ACC_LANES
#define ACC_TILE_ALIGNMENT 1
#else
#undef ACC_TILE_X
#undef ACC_TILE_Y
#undef ACC_TILE_SPACING
#define ACC_TILE_X 1
#define ACC_TILE_Y 1
#define ACC_TILE_SPACING 1
#endif
#define ACC_X _Pragma("unroll") for (int x = 0; x < ACC_TILE_X; x++)
#define ACC_Y _Pragma("unroll") for (int y = 0; y < ACC_TILE_Y; y++)
#ifdef ACC_STAGED
#define ACC_OWN if (y < y_count && x < x_count)
#else
#define ACC_OWN
#endif

)";

// Pairs of a work-item's values are neighbours, so that one instruction reads both.
constexpr char strips[] = R"(#define ACC_STRIP_PITCH(side) (ACC_STRIP * (side > 2 ? side : 2) + 2)
#define ACC_CELL(type, strip, side, item, copy, iteration) \
  ((local type *)(strip))[(iteration) * ACC_STRIP_PITCH(side) + (copy / 2 * ACC_STRIP + item) * 2 + copy % 2]

)";

// A CPU has one address space, so a lane that is switched off can use `spare`. It may also read on
// to the end of a page that another lane reads. Single elements are volatile, or the driver would
// gather them with an instruction that is slower on most processors.
constexpr char vectors[] = R"(#ifdef ACC_LANES
#define ACC_VECTOR(type) \
  typedef type type##_v __attribute__((ext_vector_type(ACC_TILE_X))); \
  typedef type##_v __attribute__((may_alias, aligned(1))) type##_row; \
  typedef volatile type __attribute__((may_alias, aligned(1))) type##_one;
ACC_VECTOR(char) ACC_VECTOR(short) ACC_VECTOR(int) ACC_VECTOR(long) ACC_VECTOR(float)
ACC_VECTOR(uchar) ACC_VECTOR(ushort) ACC_VECTOR(uint) ACC_VECTOR(ulong) ACC_VECTOR(double)
#define ACC_LANE(type) ({ type##_v lane; ACC_X lane[x] = x; lane; })
#define ACC_ANY(mask) (__builtin_reduce_or((mask) != 0) != 0)
#define ACC_ALL(mask) (__builtin_reduce_or((mask) == 0) == 0)
#define ACC_SOME(which) if (__builtin_expect(ACC_ANY(mask & (which)), 0)) \
  _Pragma("nounroll") for (int x = 0; x < ACC_TILE_X; x++) if ((mask & (which))[x])
#define ACC_IS_ROW(offsets, type) \
  ACC_ALL(__builtin_convertvector(offsets == offsets[0] + ACC_LANE(ulong) * sizeof(type), int_v) | ~mask)
#define ACC_FIRST_LANE(place) ({ const int x = 0; place; })
#define ACC_ONE(type, place, space) \
  *(space type##_one *)(mask[x] < 0 ? (space char *)(place) : (space char *)(size_t)&spare)
#define ACC_LOAD(to, type, is_row, place, space, is_flat) \
  if (__builtin_expect((is_row) && (ACC_ALL(mask) || \
      (is_flat && (size_t)ACC_FIRST_LANE(place) % 4096 <= 4096 - sizeof(type##_v))), 1)) \
    to = *(space type##_row *)ACC_FIRST_LANE(place); \
  else \
    ACC_X to[x] = ACC_ONE(type, place, space);
#ifdef __AVX2__
#define ACC_HAS_MASKED_STORE(type) (sizeof(type) >= sizeof(int) && sizeof(type##_v) >= sizeof(int8))
#define ACC_MASKED_STORE(from, type, start) { \
  union { type##_v all; int_v narrow; long_v wide; int8 parts[(ACC_TILE_X + 3) / 4]; } data, on; \
  data.all = from; \
  if (sizeof(type) == sizeof(int)) on.narrow = mask; else on.wide = __builtin_convertvector(mask, long_v); \
  _Pragma("unroll") for (int n = 0; n < sizeof(type##_v) / sizeof(int8); n++) \
    __builtin_ia32_maskstored256((void *)((size_t)(start) + n * sizeof(int8)), on.parts[n], data.parts[n]); }
#else
#define ACC_HAS_MASKED_STORE(type) 0
#define ACC_MASKED_STORE(from, type, start) {}
#endif
#define ACC_STORE(from, type, is_row, place, is_flat) \
  if ((is_row) && ACC_ALL(mask)) \
    *(global type##_row *)ACC_FIRST_LANE(place) = from; \
  else if (ACC_HAS_MASKED_STORE(type) && is_flat && (is_row)) \
    ACC_MASKED_STORE(from, type, ACC_FIRST_LANE(place)) \
  else \
    ACC_X ACC_ONE(type, place, global) = from[x];
#endif

)";

// These are an instruction or two, where PoCL's library takes dozens. `round` adds the last
// number below a half, in a double or else in a float.
constexpr char exactMath[] =
    R"(#if ACC_SCHEDULE == ACC_SCHEDULE_BLOCK && __clang_major__ >= 14 && (defined(__SSE4_1__) || defined(__aarch64__))
#undef ceil
#undef floor
#undef fmax
#undef fmin
#undef rint
#undef round
#undef trunc
#define ceil __builtin_elementwise_ceil
#define floor __builtin_elementwise_floor
#define fmax __builtin_elementwise_max
#define fmin __builtin_elementwise_min
#define rint __builtin_elementwise_roundeven
#define trunc __builtin_elementwise_trunc
#define round(number) ({ \
  __typeof__(+(number)) whole = number, middle = 0.5f, below = middle - 0x1p-54f; \
  trunc(whole + copysign(below < middle ? below : middle - 0x1p-25f, whole)); })
#endif

)";

// Only a CPU gains, and only its driver is sure to know the pragma.
constexpr char loosely[] = R"cl(#if ACC_SCHEDULE == ACC_SCHEDULE_BLOCK && __clang_major__ >= 11
#define ACC_LOOSELY(statement) { _Pragma("clang fp reassociate(on) contract(fast)") statement; }
#define loose_fma(a, b, c) (a * b + c)
#else
#define ACC_LOOSELY(statement) statement
#define loose_fma fma
#endif

)cl";

constexpr char failure[] =
    R"(void acc_fail(global ulong *results, ulong check, ulong subscript, ulong own) {
  if (atomic_cmpxchg((volatile global uint *)results, 0, (uint)check + 1) == 0) {
    results[1] = subscript;
    results[2] = own;
  }
}

)";

// Drivers accept 8- and 16-bit atomics and then corrupt the neighbouring bytes.
constexpr char swaps[] = R"(#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define acc_swap64(p, expected, wanted) atom_cmpxchg((volatile global ulong *)(p), (ulong)(expected), (ulong)(wanted))
#define acc_swap32(p, expected, wanted) atomic_cmpxchg((volatile global uint *)(p), (uint)(expected), (uint)(wanted))
#define acc_swap16(p, expected, wanted) acc_swap_part(p, 0xffff, expected, wanted)
#define acc_swap8(p, expected, wanted) acc_swap_part(p, 0xff, expected, wanted)
uint acc_swap_part(global char *p, uint mask, uint expected, uint wanted) {
  uint byte = (size_t)p & 3, shift = 8 * byte;
  uint word = acc_swap32(p - byte, 0, 0);
  while ((word >> shift & mask) == expected) {
    uint seen = acc_swap32(p - byte, word, (word & ~(mask << shift)) | wanted << shift);
    if (seen == word)
      break;
    word = seen;
  }
  return word >> shift & mask;
}

)";

constexpr char printing[] = R"(#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
global ulong *acc_reserve(global char *bytes, ulong words) {
  global ulong *log = (global ulong *)bytes;
  ulong used = atom_add((volatile global ulong *)log, words);
  return used + words <= log[1] ? log + 2 + used : 0;
}

)";

constexpr char rows[] = R"(long acc_find_row(global char *bytes, ulong address) {
  global ulong *table = (global ulong *)bytes;
  ulong low = 0, high = table[0];
  if (high == 0)
    return 0;
  while (high - low > 1) {
    ulong middle = (low + high) / 2;
    if (table[1 + 2 * middle] <= address)
      low = middle;
    else
      high = middle;
  }
  return table[2 + 2 * low] + (address - table[1 + 2 * low]);
}

)";

} // namespace

void printPrelude(const Kernel &kernel, const Forms &forms, raw_ostream &out) {
  const Function &iteration = *forms.iteration;
  auto calls = [&](StringRef name) {
    return any_of(instructions(iteration),
                  [&](const Instruction &at) { return isCallTo(&at, name); });
  };
  out << "#define ACC_SCHEDULE_BLOCK " << int{ACC_SCHEDULE_BLOCK} << "\n" << common;
  for (size_t n = 0; n < kernel.arrays.size(); n++)
    out << formatv(R"(#ifdef ACC_PITCHED_{0}
#define ACC_FLAT_{0} 0
#define ACC_AT_{0}(p, base) ACC_SKIP_GAPS(p, base, pitch{0})
#else
#define ACC_FLAT_{0} 1
#define ACC_AT_{0}(p, base) p
#endif
)",
                   n);
  out << "\n";
  if (forms.specialties.lane_axes)
    out << vectors;
  if (!forms.stagedLoops.empty())
    out << "#define ACC_STRIP " << int{ACC_STRIP} << "\n" << strips;
  if (any_of(instructions(iteration), [](const Instruction &at) { return isLoose(&at); }))
    out << loosely;
  if (any_of(instructions(iteration), [](const Instruction &at) {
        return is_contained({"ceil", "floor", "fmax", "fmin", "rint", "round", "trunc"},
                            builtinOf(at));
      }))
    out << exactMath;
  if (calls(intrinsic::fail))
    out << failure;
  if (any_of(instructions(iteration), [](const Instruction &at) { return at.isAtomic(); }))
    out << swaps;
  if (calls(intrinsic::print))
    out << printing;
  if (calls(intrinsic::follow))
    out << rows;
}

std::string printSource(Kernel &kernel, const Forms &forms) {
  std::string source;
  raw_string_ostream out(source);
  printPrelude(kernel, forms, out);
  printForms(kernel, forms, out);
  if (!kernel.failed)
    printEntryPoint(kernel, forms, out);
  return source;
}

} // namespace acccluster
