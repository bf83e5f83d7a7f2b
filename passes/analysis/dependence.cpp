// Finds dependences that are certain. Proving their absence needs the launch's values, so it is
// the runtime's job.
#include "analysis/analysis.h"
#include "analysis/polynomial.h"
#include "markers.h"

using namespace llvm;

namespace acccluster {
namespace {

constexpr int64_t farthest = 8; // iterations; a loop may be shorter than a larger distance

class Finder {
public:
  Finder(Translator &translator, size_t loop)
      : translator(translator), kernel(translator.kernel), loop(loop), index(kernel.index(loop)) {}

  // What goes wrong between two iterations that differ only in this loop, or nothing.
  std::string conflict(const Access &write, const Access &other) const {
    if (!isCertain(write) || !isCertain(other) || write.footprint.array != other.footprint.array ||
        !isa<StoreInst>(write.instruction) || !isa<LoadInst>(other.instruction))
      return "";
    Polynomial written = Polynomial::of(write.pointer), read = Polynomial::of(other.pointer);
    if (written.hasFactor([&](Value *factor) { return !isPlain(factor, write); }))
      return "";
    Polynomial stride =
        written.coefficientOf(index) * Polynomial::constant(kernel.loops[loop].step);
    if (written.coefficientOf(index).isZero())
      return read == written ? "every iteration updates the same element of " : "";
    for (int64_t distance = -farthest; distance <= farthest && !stride.isZero(); distance++)
      if (distance != 0 && read - written == stride * Polynomial::constant(distance) &&
          !mayBeAnotherRow(written, stride))
        return "one iteration reads what another writes in ";
    return "";
  }

private:
  bool isCertain(const Access &access) const {
    return !access.instruction->isAtomic() &&
           translator.isUnconditional(access.instruction->getParent());
  }

  // A factor that cannot hide a use of the index.
  bool isPlain(Value *factor, const Access &access) const {
    if (isa<Argument>(factor))
      return true;
    Node node = translator.translate(factor, access.instruction->getParent());
    return !translator.nodes.isUnknown(node) && !translator.nodes.usesIndex(node, loop) &&
           !translator.nodes.contains(node, ACC_OP_EITHER);
  }

  // In an array with short constant rows, a[i - 1][j] is also a[i][j - length], which j never
  // reaches.
  bool mayBeAnotherRow(const Polynomial &written, const Polynomial &stride) const {
    std::optional<int64_t> bytes = stride.asConstant();
    return bytes && any_of(written.terms(), [&](const Term &term) {
             return term.factors.size() == 1 && term.factors[0] != index &&
                    std::abs(term.coefficient) > std::abs(*bytes) &&
                    std::abs(term.coefficient) <= 2 * farthest * std::abs(*bytes);
           });
  }

  Translator &translator;
  Kernel &kernel;
  size_t loop;
  Value *index;
};

void checkLoop(Translator &translator, size_t number, ArrayRef<Access> accesses) {
  Kernel &kernel = translator.kernel;
  KernelLoop &loop = kernel.loops[number];
  Finder finder(translator, number);
  for (const Access &write : accesses)
    for (const Access &other : accesses) {
      std::string problem = finder.conflict(write, other);
      if (problem.empty())
        continue;
      problem += "'" + kernel.arrayName(write.footprint.array) + "' (line " +
                 std::to_string(other.footprint.line) + ")";
      if (loop.flags & ACC_AUTO)
        return kernel.remark(loop.location, "this loop runs in order: " + problem, /*missed=*/true);
      bool canKeepOrder = kernel.loops.size() <= marker::axisCount;
      loop.flags |= canKeepOrder ? ACC_AUTO : 0;
      return kernel.warning(loop.location, "this loop is marked parallel, but " + problem +
                                               (canKeepOrder ? ", so it runs in order" : "") +
                                               "; mark it seq");
    }
}

} // namespace

void findDependences(Translator &translator, ArrayRef<Access> accesses) {
  for (size_t loop = 0; loop < translator.kernel.loops.size(); loop++)
    if (!(translator.kernel.loops[loop].flags & ACC_SERIAL))
      checkLoop(translator, loop, accesses);
}

} // namespace acccluster
