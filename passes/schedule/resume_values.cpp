// Leaves only plain numbers to be kept from one launch to the next.
#include "forms/variation.h"
#include "roots.h"
#include "schedule/resume.h"

#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace acccluster {
namespace {

class PointerSplitter {
public:
  void split(Function &function) {
    SmallVector<Instruction *> pointers;
    for (Instruction &instruction : instructions(function))
      if (instruction.getType()->isPointerTy())
        pointers.push_back(&instruction);
    for (Instruction *pointer : pointers)
      for (Use &use : make_early_inc_range(pointer->uses()))
        if (!use.getUser()->getType()->isPointerTy())
          use.set(join(pointer, cast<Instruction>(use.getUser())));
    for (Instruction *pointer : pointers)
      pointer->dropAllReferences();
    for (Instruction *pointer : pointers)
      pointer->eraseFromParent();
  }

private:
  struct Parts {
    Value *array, *offset;
  };

  static Value *numberOf(IRBuilder<> &b, Value *root) {
    return b.getInt64(isa<Argument>(root) ? cast<Argument>(root)->getArgNo() : -1);
  }

  Value *join(Value *pointer, Instruction *user) {
    Parts parts = partsOf(pointer);
    IRBuilder<> b(user);
    Value *joined = nullptr;
    for (Value *root : rootsOf(pointer)) {
      Value *own = b.CreatePtrAdd(root, parts.offset);
      joined = joined ? b.CreateSelect(b.CreateICmpEQ(parts.array, numberOf(b, root)), own, joined)
                      : own;
    }
    return joined ? joined : Constant::getNullValue(pointer->getType());
  }

  Parts partsOf(Value *pointer) {
    IRBuilder<> b(pointer->getContext());
    if (!isa<Instruction>(pointer))
      return {numberOf(b, pointer), b.getInt64(0)};
    if (auto found = known.find(pointer); found != known.end())
      return found->second;
    b.SetInsertPoint(cast<Instruction>(pointer));
    Parts parts = compute(b, cast<Instruction>(pointer));
    return known[pointer] = parts;
  }

  Parts compute(IRBuilder<> &b, Instruction *pointer) {
    if (auto *merge = dyn_cast<PHINode>(pointer)) {
      PHINode *array = b.CreatePHI(b.getInt64Ty(), 2), *offset = b.CreatePHI(b.getInt64Ty(), 2);
      known[pointer] = {array, offset};
      for (auto [value, block] : zip(merge->incoming_values(), merge->blocks())) {
        Parts incoming = partsOf(value);
        array->addIncoming(incoming.array, block);
        offset->addIncoming(incoming.offset, block);
      }
      return {array, offset};
    }
    if (auto *choice = dyn_cast<SelectInst>(pointer)) {
      Parts yes = partsOf(choice->getTrueValue()), no = partsOf(choice->getFalseValue());
      return {b.CreateSelect(choice->getCondition(), yes.array, no.array),
              b.CreateSelect(choice->getCondition(), yes.offset, no.offset)};
    }
    Parts base = partsOf(pointer->getOperand(0));
    if (isa<GetElementPtrInst>(pointer))
      base.offset = b.CreateAdd(base.offset, emitGEPOffset(&b, pointer->getDataLayout(), pointer,
                                                           /*NoAssumptions=*/true));
    return base;
  }

  DenseMap<Value *, Parts> known;
};

class Reloader {
public:
  explicit Reloader(Kernel &kernel) : kernel(kernel) {
    for (Instruction &instruction : instructions(kernel.function))
      if (isa<LoadInst>(instruction) && isReduced(accessedPointer(&instruction)))
        followUses(&instruction, [&](const Value *value) { return partial.insert(value).second; });
  }

  void reload(ArrayRef<BasicBlock *> places) {
    SmallVector<Instruction *> stale;
    for (Instruction &instruction : instructions(kernel.function))
      if (partial.contains(&instruction) && !liveAt(instruction, places).empty())
        stale.push_back(&instruction);
    for (Instruction *value : stale)
      for (Use *use : to_vector(make_pointer_range(value->uses()))) {
        auto *user = cast<Instruction>(use->getUser());
        if (user->getParent() != value->getParent() || isa<PHINode>(user))
          use->set(recompute(value, user));
      }
  }

private:
  bool isReduced(Value *pointer) const {
    return any_of(rootsOf(pointer), [&](Value *root) {
      std::optional<size_t> array = kernel.numberOf(root, Parameter::Array);
      return !array || (kernel.arrays[*array].flags & ACC_REDUCED);
    });
  }

  // From whatever the partial result is by then.
  Value *recompute(Instruction *value, Instruction *user) {
    for (User *other : value->users())
      if (auto *store = dyn_cast<StoreInst>(other);
          store && store->getParent() == value->getParent() &&
          isReduced(store->getPointerOperand()) && !isa<PHINode>(user))
        return IRBuilder<>(user).CreateLoad(value->getType(), store->getPointerOperand());
    if (isa<PHINode>(value) || isa<PHINode>(user)) {
      kernel.error(user, "a reduction's variable is read before an MPI call and used after it; "
                         "make the call in a statement of its own");
      return value;
    }
    Instruction *copy = IRBuilder<>(user).Insert(value->clone());
    for (Use &operand : copy->operands())
      if (partial.contains(operand))
        operand.set(recompute(cast<Instruction>(operand), copy));
    return copy;
  }

  Kernel &kernel;
  SmallPtrSet<const Value *, 16> partial;
};

} // namespace

SmallVector<BasicBlock *> liveAt(Instruction &value, ArrayRef<BasicBlock *> places) {
  SmallSetVector<BasicBlock *, 16> live;
  auto add = [&](BasicBlock *block) {
    if (block != value.getParent())
      live.insert(block);
  };
  for (Use &use : value.uses()) {
    auto *user = cast<Instruction>(use.getUser());
    add(isa<PHINode>(user) ? cast<PHINode>(user)->getIncomingBlock(use) : user->getParent());
  }
  for (size_t n = 0; n < live.size(); n++)
    for_each(predecessors(live[n]), add);
  return to_vector(make_filter_range(places, [&](BasicBlock *at) { return live.contains(at); }));
}

void splitPointers(Kernel &kernel) { PointerSplitter().split(*kernel.function); }

void reloadPartialResults(Kernel &kernel, ArrayRef<BasicBlock *> places) {
  Reloader(kernel).reload(places);
}

} // namespace acccluster
