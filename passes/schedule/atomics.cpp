// OpenCL 1.2 has compare-and-swap, exchange and addition for 32 and 64 bits. All else is a loop
// round compare-and-swap.
#include "roots.h"
#include "schedule/schedule.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace acccluster {
namespace {

constexpr AtomicOrdering relaxed = AtomicOrdering::Monotonic;

Type *bitsType(Instruction *access) {
  return Type::getIntNTy(access->getContext(),
                         access->getDataLayout().getTypeSizeInBits(accessedType(access)));
}

bool isNative(AtomicRMWInst *update) {
  Type *type = update->getType();
  switch (update->getOperation()) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub:
  case AtomicRMWInst::Xchg:
    return type->isIntegerTy(32) || type->isIntegerTy(64);
  case AtomicRMWInst::And:
  case AtomicRMWInst::Or:
  case AtomicRMWInst::Xor:
    return type->isIntegerTy(32);
  default:
    return false;
  }
}

Value *atomicLoad(IRBuilder<> &b, Type *bits, Value *pointer) {
  LoadInst *load = b.CreateAlignedLoad(bits, pointer, Align(bits->getIntegerBitWidth() / 8));
  load->setAtomic(relaxed);
  return load;
}

void expandToLoop(AtomicRMWInst *update) {
  IRBuilder<> b(update);
  Type *bits = bitsType(update);
  Value *pointer = update->getPointerOperand(), *first = atomicLoad(b, bits, pointer);
  BasicBlock *before = update->getParent(), *after = before->splitBasicBlock(update);
  BasicBlock *attempt = BasicBlock::Create(b.getContext(), "", before->getParent(), after);
  before->getTerminator()->setSuccessor(0, attempt);

  b.SetInsertPoint(attempt);
  PHINode *expected = b.CreatePHI(bits, 2);
  Value *old = b.CreateBitCast(expected, update->getType());
  Value *wanted = b.CreateBitCast(
      buildAtomicRMWValue(update->getOperation(), b, old, update->getValOperand()), bits);
  Value *outcome = b.CreateAtomicCmpXchg(pointer, expected, wanted, {}, relaxed, relaxed);
  expected->addIncoming(first, before);
  expected->addIncoming(b.CreateExtractValue(outcome, 0), attempt);
  b.CreateCondBr(b.CreateExtractValue(outcome, 1), after, attempt);
  update->replaceAllUsesWith(old);
  update->eraseFromParent();
}

void makePlain(Instruction *access) {
  if (auto *update = dyn_cast<AtomicRMWInst>(access))
    lowerAtomicRMWInst(update);
  else if (auto *swap = dyn_cast<AtomicCmpXchgInst>(access))
    lowerAtomicCmpXchgInst(swap);
  else if (auto *load = dyn_cast<LoadInst>(access))
    load->setAtomic(AtomicOrdering::NotAtomic);
  else
    cast<StoreInst>(access)->setAtomic(AtomicOrdering::NotAtomic);
}

void expand(Instruction *access) {
  IRBuilder<> b(access);
  if (auto *store = dyn_cast<StoreInst>(access)) {
    access =
        b.CreateAtomicRMW(AtomicRMWInst::Xchg, store->getPointerOperand(),
                          b.CreateBitCast(store->getValueOperand(), bitsType(store)), {}, relaxed);
    store->eraseFromParent();
  }
  if (auto *update = dyn_cast<AtomicRMWInst>(access); update && !isNative(update)) {
    expandToLoop(update);
  } else if (isa<LoadInst>(access) && access->getType()->isFloatingPointTy()) {
    access->replaceAllUsesWith(b.CreateBitCast(
        atomicLoad(b, bitsType(access), accessedPointer(access)), access->getType()));
    access->eraseFromParent();
  }
}

} // namespace

void expandAtomics(const Kernel &kernel, Function &function) {
  SmallVector<Instruction *> accesses;
  for (Instruction &instruction : instructions(function))
    if (instruction.isAtomic() && accessedPointer(&instruction))
      accesses.push_back(&instruction);
  for (Instruction *access : accesses)
    spaceOf(kernel, accessedPointer(access)) == Space::Global ? expand(access) : makePlain(access);
}

} // namespace acccluster
