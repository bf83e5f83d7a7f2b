// Prints acc_main: it unpacks the launch's words, gives each work-item its iterations, and reduces.
#include "opencl/reducers.h"
#include "opencl/source.h"
#include "opencl/spelling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace acccluster {
namespace {

class EntryPrinter {
public:
  EntryPrinter(const Kernel &kernel, const Forms &forms, raw_ostream &out)
      : kernel(kernel), iteration(*forms.iteration), specialties(forms.specialties), out(out) {}

  void print() {
    out << "typedef struct { ulong at[" << kernel.wordCount() << "]; } acc_words;\n\n"
        << "kernel void acc_main(acc_words words, global ulong *results";
    for (auto [n, array] : enumerate(kernel.arrays))
      out << ", global char *"
          << (iteration.getArg(array.parameter)->hasNoAliasAttr() ? "restrict " : "") << "array"
          << n;
    out << R"() {
#ifdef ACC_SHARED_WORDS
  local ulong shared[ACC_SHARED_WORDS] __attribute__((aligned(16)));
#else
  local ulong *shared = 0;
#endif
)";
    for (size_t n = 0; n < kernel.arrays.size(); n++)
      unpackArray(n);
    for (size_t n = 0; n < kernel.scalars.size(); n++)
      if (kernel.scalars[n].parameter)
        unpackScalar(n);
    for (auto [n, reduction] : enumerate(kernel.reductions))
      out << formatv(R"(  {0} {1} = {2};
  local {0} parts{3}[ACC_GROUP_SIZE];
#ifdef ACC_TILED
  struct {{ {0} value __attribute__((aligned(ACC_TILE_ALIGNMENT))); } {1}_tile[ACC_TILE_Y][ACC_TILE_X];
  ACC_Y ACC_X {1}_tile[y][x].value = {1};
#endif
)",
                     spellReducedType(reduction.type), nameOf(reduction.parameter),
                     spellIdentity(reduction.reducer, reduction.type), n);
    printLoops();
    if (!kernel.reductions.empty())
      printReductions();
    out << "}\n";
  }

private:
  std::string nameOf(unsigned parameter) const { return spellParameter(kernel, parameter); }
  static std::string word(size_t n) { return "words.at[" + std::to_string(n) + "]"; }
  size_t arrayWord(size_t n) const {
    return ACC_WORDS_PER_LOOP * kernel.loops.size() + ACC_WORDS_PER_ARRAY * n;
  }
  size_t scalarWord(size_t n) const { return arrayWord(kernel.arrays.size()) + n; }
  static std::string countOf(size_t loop) { return word(ACC_WORDS_PER_LOOP * loop + 2); }

  void unpackArray(size_t n) {
    const KernelArray &array = kernel.arrays[n];
    size_t first = arrayWord(n);
    std::string name = nameOf(array.parameter), start = "(long)" + word(first);
    if (array.flags & (ACC_SCRATCH | ACC_REDUCED))
      start = word(first + 1) + " * (get_global_id(0) + get_global_size(0) *\n"
                                "      (get_global_id(1) + get_global_size(1) * get_global_id(2)))";
    out << formatv(
        "  global char *{0} = array{1} + {2};\n  acc_pitch pitch{1} = {{{3}, {4}, {5}};\n", name, n,
        start, word(first + 1), word(first + 2), word(first + 3));
    if (array.flags & ACC_REDUCED)
      out << formatv(
          "  for (ulong k = 0; k < {0} / sizeof({1}); k++)\n    ((global {1} *){2})[k] = {3};\n",
          word(first + 3), spellReducedType(array.type), name,
          spellIdentity(array.reducer, array.type));
  }

  void unpackScalar(size_t n) {
    unsigned parameter = *kernel.scalars[n].parameter;
    Type *type = iteration.getArg(parameter)->getType();
    std::string value = word(scalarWord(n));
    if (n < ACC_MAX_SIZES && specialties.sizes >> n & 1) {
      out << formatv("#ifndef ACC_SCALAR_{0}\n#define ACC_SCALAR_{0} {1}\n#endif\n", n, value);
      value = "ACC_SCALAR_" + std::to_string(n);
    }
    if (type->isFloatingPointTy())
      value = (type->isFloatTy() ? "as_float((uint)" : "as_double(") + value + ")";
    out << "  " << spellType(type) << " " << nameOf(parameter) << " = " << value << ";\n";
  }

  SmallVector<size_t> loopsOn(int64_t axis) const {
    SmallVector<size_t> loops;
    for (auto [n, loop] : enumerate(kernel.loops))
      if (loop.axis == axis)
        loops.push_back(n);
    return loops;
  }

  // Outermost first. Axis 0 is innermost, for the cache, unless a loop may have to keep its order.
  SmallVector<int64_t, 3> axisOrder() const {
    SmallVector<int64_t, 3> axes;
    for (const KernelLoop &loop : kernel.loops)
      if (!is_contained(axes, loop.axis))
        axes.push_back(loop.axis);
    if (!kernel.mayKeepOrder())
      sort(axes, std::greater<>());
    return axes;
  }

  void printLoops() {
    out << formatv(R"(#ifdef ACC_NARROW
  typedef int acc_place;
  typedef uint acc_id;
#else
  typedef long acc_place;
  typedef ulong acc_id;
#endif
#ifdef ACC_REVERSIBLE
#define ACC_ID(axis) ((acc_id)get_local_id(axis) + (acc_id)get_local_size(axis) * \
  select((acc_id)get_group_id(axis), (acc_id)(get_num_groups(axis) - 1 - get_group_id(axis)), \
         (acc_id)get_global_offset(2)))
#else
#define ACC_ID (acc_id)get_global_id
#endif
#define ACC_FIRST(axis, tile, spacing) (ACC_ID(axis) / spacing * spacing * tile + ACC_ID(axis) % spacing)
#ifdef ACC_STAGED
#define ACC_SHARE(k, end, axis, count, tile, spacing) \
  long k##_wanted = ACC_FIRST(axis, tile, spacing), end = count, k = min(k##_wanted, end - 1)
#define ACC_EACH(k, end, axis, tile, next)
#elif ACC_SCHEDULE == {0}
#define ACC_SHARE(k, end, axis, count, tile, spacing) acc_place k = ACC_FIRST(axis, tile, spacing), end = count
#define ACC_EACH(k, end, axis, tile, next) if (k < end)
#elif ACC_SCHEDULE == {1}
#define ACC_SHARE(k, end, axis, count, tile, spacing) acc_place k = ACC_FIRST(axis, tile, spacing), end = count
#define ACC_EACH(k, end, axis, tile, next) for (acc_place by = get_global_size(axis) * tile; k < end; k += by, next)
#elif ACC_SCHEDULE == {2}
#define ACC_SHARE(k, end, axis, count, tile, spacing) long k = get_group_id(axis), end = count
#define ACC_EACH(k, end, axis, tile, next) for (long by = get_num_groups(axis); k < end; k += by, next)
#else
#define ACC_SHARE(k, end, axis, count, tile, spacing) \
  long end = ((count) + get_global_size(axis) * tile - 1) / (get_global_size(axis) * tile) * tile; \
  long k = get_global_id(axis) * end; \
  end = min(k + end, (long)(count))
#define ACC_EACH(k, end, axis, tile, next) for (const long by = tile; k < end; k += by, next)
#endif
)",
                   int{ACC_SCHEDULE_POINT}, int{ACC_SCHEDULE_STRIDE}, int{ACC_SCHEDULE_TEAM});
    SmallVector<int64_t, 3> axes = axisOrder();
    for (int64_t axis : axes)
      openAxis(axis);
    bool hasTiles = specialties.tile_axes || specialties.lane_axes;
    if (hasTiles)
      printTileCalls();
    out << "    acc_iteration(" << arguments("") << ");\n"
        << (hasTiles ? "#endif\n" : "") << "  " << std::string(axes.size(), '}') << "\n";
  }

  std::string arguments(StringRef accumulatorSuffix) const {
    std::string text = "results, shared";
    for (auto [n, parameter] : enumerate(kernel.parameters))
      if (parameter.kind == Parameter::Accumulator)
        text += formatv(", (private char *)&{0}{1}", nameOf(n), accumulatorSuffix);
      else if (parameter.kind == Parameter::Array)
        text += formatv(", {0}, pitch{1}", nameOf(n), parameter.number);
      else
        text += ", " + nameOf(n);
    return text;
  }

  // A whole tile has a call of its own, in which the driver sees what its iterations have in
  // common. Interleaved work-items make the same choice, and so does a staged group, whose
  // work-items all take part even if they have no iteration.
  void printTileCalls() {
    SmallVector<size_t> rows = loopsOn(1);
    std::string call =
        formatv("acc_tile({0}, {1}, ACC_TILE_SPACING * (long){2}", arguments("_tile"),
                rows.empty() ? "0" : stepOf(rows[0]), stepOf(loopsOn(0)[0]));
    out << formatv(R"(#ifdef ACC_TILED
#ifdef ACC_STAGED
    long rows = {0}, columns = end0 - k0_wanted;
    bool is_whole = rows + (long)get_local_id(1) * ACC_TILE_Y >= ACC_STRIP * ACC_TILE_Y &&
                    columns + (long)get_local_id(0) >= ACC_STRIP * ACC_TILE_X;
#else
    acc_place rows = {1}, columns = end0 - k0;
    bool is_whole = rows >= ACC_TILE_Y && columns + k0 % ACC_TILE_SPACING >= ACC_TILE_X * ACC_TILE_SPACING;
#endif
    if (is_whole) {{
      {2}, ACC_TILE_Y, ACC_TILE_X);
    } else {{
      int y_count = min((acc_place)rows, (acc_place)ACC_TILE_Y);
      int x_count = min((acc_place)(columns + ACC_TILE_SPACING - 1) / ACC_TILE_SPACING, (acc_place)ACC_TILE_X);
)",
                   rows.empty() ? "1" : "end1 - k1_wanted", rows.empty() ? "1" : "end1 - k1", call);
    for (const KernelReduction &reduction : kernel.reductions)
      out << formatv("      {0} {1}_before[ACC_TILE_Y][ACC_TILE_X];\n"
                     "      ACC_Y ACC_X {1}_before[y][x] = {1}_tile[y][x].value;\n",
                     spellReducedType(reduction.type), nameOf(reduction.parameter));
    out << "      " << call << ", y_count, x_count);\n";
    for (const KernelReduction &reduction : kernel.reductions)
      out << formatv("      ACC_Y ACC_X if (y >= y_count || x >= x_count)\n"
                     "        {0}_tile[y][x].value = {0}_before[y][x];\n",
                     nameOf(reduction.parameter));
    out << "    }\n#else\n";
  }

  void openAxis(int64_t axis) {
    static const char *const tiles[] = {"ACC_TILE_X", "ACC_TILE_Y", "1"};
    SmallVector<size_t> loops = loopsOn(axis);
    std::string position = "k" + std::to_string(axis);
    out << formatv("  ACC_SHARE(k{0}, end{0}, {0}, {1}, {2}, {3});\n", axis,
                   join(map_range(loops, countOf), " * "), tiles[axis],
                   axis ? "1" : "ACC_TILE_SPACING");
    // A driver vectorises best over an index that it sees counting, in a type that cannot wrap.
    if (loops.size() == 1) {
      printIndex(loops[0], position);
      out << formatv("  ACC_EACH(k{0}, end{0}, {0}, {1}, {2} += ({3})((long)by * {4})) {{\n", axis,
                     tiles[axis], nameOf(kernel.loops[loops[0]].parameter), indexType(loops[0]),
                     stepOf(loops[0]));
      return;
    }
    out << formatv("  ACC_EACH(k{0}, end{0}, {0}, 1, 0) {{\n", axis);
    for (size_t n : reverse(loops)) {
      printIndex(n, n == loops[0] ? position : position + " % " + countOf(n));
      position += " / " + countOf(n);
    }
  }

  std::string indexType(size_t n) const {
    return spellIndexType(kernel.loops[n], iteration.getArg(kernel.loops[n].parameter)->getType());
  }

  std::string stepOf(size_t n) const {
    return kernel.loops[n].step ? std::to_string(kernel.loops[n].step)
                                : word(ACC_WORDS_PER_LOOP * n + 1);
  }

  // In the index's own width, which is cheaper on a GPU.
  void printIndex(size_t n, const std::string &position) {
    out << formatv("  {0} {1} = ({2}){3} + ({2})({4}) * ({2}){5};\n", indexType(n),
                   nameOf(kernel.loops[n].parameter),
                   StringRef(indexType(n)).ends_with("long") ? "ulong" : "uint",
                   word(ACC_WORDS_PER_LOOP * n), position, stepOf(n));
  }

  void printReductions() {
    out << "  size_t item = get_local_id(0) + get_local_size(0) * (get_local_id(1) + "
           "get_local_size(1) * get_local_id(2));\n"
           "  size_t group = get_group_id(0) + get_num_groups(0) * (get_group_id(1) + "
           "get_num_groups(1) * get_group_id(2));\n";
    SmallVector<Parts> arrays;
    for (auto [n, reduction] : enumerate(kernel.reductions)) {
      std::string name = nameOf(reduction.parameter);
      arrays.push_back({"parts" + std::to_string(n), reduction.reducer, reduction.type});
      // Every work-item of a team has the whole of its result.
      out << formatv(
          "#ifdef ACC_TILED\n  ACC_Y ACC_X {1} = {2};\n#endif\n"
          "  parts{0}[item] = ACC_SCHEDULE == {3} && item ? {4} : {1};\n",
          n, name,
          spellCombination(reduction.reducer, reduction.type, name, name + "_tile[y][x].value"),
          int{ACC_SCHEDULE_TEAM}, spellIdentity(reduction.reducer, reduction.type));
    }
    out << spellTree(arrays) << "  if (item == 0) {\n";
    for (auto [n, reduction] : enumerate(kernel.reductions)) {
      const char *bits = reduction.type == ACC_FLOAT    ? "as_uint"
                         : reduction.type == ACC_DOUBLE ? "as_ulong"
                                                        : "";
      out << formatv("    results[{0} + group * {1} + {2}] = {3}(parts{2}[0]);\n",
                     int{ACC_RESULT_HEADER}, kernel.reductions.size(), n, bits);
    }
    out << "  }\n";
  }

  const Kernel &kernel;
  const Function &iteration;
  const acc_specialties &specialties;
  raw_ostream &out;
};

} // namespace

void printEntryPoint(const Kernel &kernel, const Forms &forms, raw_ostream &out) {
  EntryPrinter(kernel, forms, out).print();
}

} // namespace acccluster
