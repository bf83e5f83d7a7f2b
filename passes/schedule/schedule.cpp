#include "schedule/schedule.h"

#include "opencl/roots.h"
#include "simplify.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace acccluster {

void assignAxes(Kernel &kernel, ArrayRef<int64_t> contiguity) {
  size_t best = kernel.loops.size() - 1;
  for (size_t loop = best; loop-- > 0;)
    if (contiguity[loop] > contiguity[best])
      best = loop;
  int64_t next = 1;
  for (size_t loop = kernel.loops.size(); loop-- > 0;)
    kernel.loops[loop].axis = loop == best ? 0 : std::min<int64_t>(next++, 2);
}

// NVIDIA's compiler lost a store to a restrict array when a later load might have been from
// another.
static bool sharesAnAccess(Argument &array) {
  return any_of(instructions(array.getParent()), [&](Instruction &instruction) {
    Value *pointer = accessedPointer(&instruction);
    Roots roots = pointer ? rootsOf(pointer) : Roots();
    return roots.size() > 1 && is_contained(roots, &array);
  });
}

Function *scheduleVariant(const Kernel &kernel, bool disjoint) {
  ValueToValueMapTy copies;
  Function *variant = CloneFunction(kernel.function, copies);
  for (Argument &parameter : variant->args()) {
    Parameter::Kind kind = kernel.parameters[parameter.getArgNo()].kind;
    if (kind == Parameter::Accumulator ||
        (kind == Parameter::Array && disjoint && !sharesAnAccess(parameter)))
      parameter.addAttr(Attribute::NoAlias);
  }
  // A failed check ends only its iteration, and the host then ends the program.
  for (BasicBlock &block : *variant)
    if (auto *end = dyn_cast<UnreachableInst>(block.getTerminator())) {
      end->eraseFromParent();
      ReturnInst::Create(block.getContext(), &block);
    }
  expandAtomics(kernel, *variant);
  // Rotation lets LICM keep an element that a loop accumulates into in a register.
  Analyses(*variant).run("early-cse<memssa>,loop-mssa(licm,loop-rotate,licm),early-cse<memssa>,"
                         "instsimplify,simplifycfg,adce");
  return variant;
}

int64_t privateBytesOf(const Function &function) {
  int64_t bytes = 0;
  for (const Instruction &instruction : instructions(function))
    if (const auto *array = dyn_cast<AllocaInst>(&instruction))
      bytes += *array->getAllocationSize(function.getDataLayout());
  return bytes;
}

} // namespace acccluster
