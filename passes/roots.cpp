#include "roots.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace acccluster {
namespace {

class RootFinder {
public:
  // `open` holds the loads whose sources are being found further up.
  explicit RootFinder(SmallPtrSetImpl<Value *> &open) : open(open) {}

  Roots find(Value *pointer) {
    SmallVector<Value *> pending{pointer};
    while (!pending.empty()) {
      Value *value = pending.pop_back_val();
      if (seen.insert(value).second)
        visit(value, pending);
    }
    return roots;
  }

private:
  void visit(Value *value, SmallVectorImpl<Value *> &pending) {
    if (auto *step = dyn_cast<GEPOperator>(value))
      pending.push_back(step->getPointerOperand());
    else if (auto *select = dyn_cast<SelectInst>(value))
      pending.append({select->getFalseValue(), select->getTrueValue()});
    else if (isa<PHINode, FreezeInst>(value))
      append_range(pending, cast<User>(value)->operands());
    else if (auto *load = dyn_cast<LoadInst>(value))
      visitLoad(load, pending);
    else if (!isa<ConstantData>(value))
      roots.push_back(value);
  }

  // A pointer from a private variable is any that was stored anywhere in that variable.
  void visitLoad(LoadInst *load, SmallVectorImpl<Value *> &pending) {
    if (!open.insert(load).second)
      return roots.push_back(load);
    Roots holders = RootFinder(open).find(load->getPointerOperand());
    size_t before = pending.size();
    if (all_of(holders, IsaPred<AllocaInst>))
      for (Instruction &instruction : instructions(load->getFunction()))
        if (auto *store = dyn_cast<StoreInst>(&instruction);
            store && store->getValueOperand()->getType()->isPointerTy())
          if (any_of(RootFinder(open).find(store->getPointerOperand()),
                     [&](Value *root) { return is_contained(holders, root); }))
            pending.push_back(store->getValueOperand());
    if (pending.size() == before)
      roots.push_back(load);
    open.erase(load);
  }

  SmallPtrSetImpl<Value *> &open;
  SmallPtrSet<Value *, 8> seen;
  Roots roots;
};

} // namespace

Roots rootsOf(Value *pointer) {
  SmallPtrSet<Value *, 4> open;
  return RootFinder(open).find(pointer);
}

Space spaceOfRoot(const Kernel &kernel, const Value *root) {
  if (isa<AllocaInst>(root) || kernel.numberOf(root, Parameter::Accumulator))
    return Space::Private;
  return isa<GlobalVariable>(root) ? Space::Constant : Space::Global;
}

Space spaceOf(const Kernel &kernel, Value *pointer) {
  Roots roots = rootsOf(pointer);
  return roots.empty() ? Space::Global : spaceOfRoot(kernel, roots[0]);
}

Value *accessedPointer(Instruction *instruction) {
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return instruction->getOperand(0);
  return getLoadStorePointerOperand(instruction);
}

Type *accessedType(Instruction *instruction) {
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return instruction->getOperand(1)->getType();
  return getLoadStoreType(instruction);
}

} // namespace acccluster
