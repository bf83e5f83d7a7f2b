#include "schedule/schedule.h"

#include "roots.h"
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

// NVIDIA's compiler takes an access that may be to either of two restrict arrays to be to just one,
// and it makes such accesses itself, by merging those on the two sides of a branch. That is
// harmless while each array is only read or only written, and one array at most is written after a
// branch.
static bool isRestrictSafe(const Kernel &kernel, Function &function) {
  SmallPtrSet<Value *, 8> read, written, writtenLater;
  for (Instruction &instruction : instructions(function)) {
    Value *pointer = accessedPointer(&instruction);
    Roots roots = pointer ? rootsOf(pointer) : Roots();
    erase_if(roots, [&](Value *root) { return spaceOfRoot(kernel, root) != Space::Global; });
    if (roots.size() > 1)
      return false;
    if (!isa<StoreInst>(instruction))
      read.insert_range(roots);
    if (!isa<LoadInst>(instruction))
      written.insert_range(roots);
    if (!isa<LoadInst>(instruction) && !instruction.getParent()->isEntryBlock())
      writtenLater.insert_range(roots);
  }
  return function.size() == 1 || (writtenLater.size() <= 1 && none_of(written, [&](Value *root) {
                                    return read.contains(root);
                                  }));
}

// Works on a local copy, so that a conditional update becomes a choice between values, not a
// branch.
static void localise(Argument &accumulator) {
  Function &function = *accumulator.getParent();
  Type *type = nullptr;
  for (User *user : accumulator.users()) {
    if (getLoadStorePointerOperand(user) != &accumulator ||
        (type && type != getLoadStoreType(user)))
      return;
    type = getLoadStoreType(user);
  }
  if (!type)
    return;
  IRBuilder<> b(&function.getEntryBlock(), function.getEntryBlock().begin());
  Value *copy = b.CreateAlloca(type);
  accumulator.replaceAllUsesWith(copy);
  b.CreateStore(b.CreateLoad(type, &accumulator), copy);
  for (BasicBlock &block : function)
    if (isa<ReturnInst>(block.getTerminator())) {
      b.SetInsertPoint(block.getTerminator());
      b.CreateStore(b.CreateLoad(type, copy), &accumulator);
    }
}

Function *scheduleVariant(const Kernel &kernel, bool disjoint) {
  ValueToValueMapTy copies;
  Function *variant = CloneFunction(kernel.function, copies);
  for (Argument &parameter : variant->args()) {
    Parameter::Kind kind = kernel.parameters[parameter.getArgNo()].kind;
    if (kind == Parameter::Accumulator || (kind == Parameter::Array && disjoint))
      parameter.addAttr(Attribute::NoAlias);
  }
  // A failed check ends only its iteration, and the host then ends the program.
  for (BasicBlock &block : *variant)
    if (auto *end = dyn_cast<UnreachableInst>(block.getTerminator())) {
      end->eraseFromParent();
      ReturnInst::Create(block.getContext(), &block);
    }
  for (const KernelReduction &reduction : kernel.reductions)
    localise(*variant->getArg(reduction.parameter));
  expandAtomics(kernel, *variant);
  // Rotation lets LICM keep an element that a loop accumulates into in a register.
  Analyses(*variant).run(
      "sroa,early-cse<memssa>,loop-mssa(licm,loop-rotate,licm),early-cse<memssa>,"
      "instsimplify,simplifycfg,adce");
  if (!isRestrictSafe(kernel, *variant))
    for (Argument &parameter : variant->args())
      parameter.removeAttr(Attribute::NoAlias);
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
