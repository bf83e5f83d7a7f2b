// Expands memcpy, memmove and memset into loads and stores, which analysis and printing know.
#include "outline/outline.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

namespace acccluster {
namespace {

constexpr uint64_t mostUnrolled = 16;

class Expander {
public:
  explicit Expander(MemIntrinsic *call) : call(call), b(call) {
    auto *transfer = dyn_cast<MemTransferInst>(call);
    alignment = call->getDestAlign().valueOrOne();
    if (transfer)
      alignment = std::min(alignment, transfer->getSourceAlign().valueOrOne());
    KnownBits length = computeKnownBits(call->getLength(), call->getDataLayout());
    unitBytes = uint64_t{1} << std::min({length.countMinTrailingZeros(), Log2(alignment), 3U});
    unit = b.getIntNTy(8 * unitBytes);
  }

  void expand() {
    Value *count =
        b.CreateExactUDiv(b.CreateZExt(call->getLength(), b.getInt64Ty()), b.getInt64(unitBytes));
    auto *constant = dyn_cast<ConstantInt>(count);
    if (constant && constant->getZExtValue() <= mostUnrolled) {
      SmallVector<Value *> values;
      for (uint64_t i = 0; i < constant->getZExtValue(); i++)
        values.push_back(read(b.getInt64(i)));
      for (auto [i, value] : enumerate(values))
        write(b.getInt64(i), value);
    } else {
      loop(count);
    }
    call->eraseFromParent();
  }

private:
  Value *read(Value *position) {
    if (auto *transfer = dyn_cast<MemTransferInst>(call))
      return b.CreateAlignedLoad(unit, b.CreateGEP(unit, transfer->getRawSource(), position),
                                 Align(unitBytes));
    Value *everyByte = b.getInt(APInt::getSplat(8 * unitBytes, APInt(8, 1)));
    return b.CreateMul(b.CreateZExt(cast<MemSetInst>(call)->getValue(), unit), everyByte);
  }

  void write(Value *position, Value *value) {
    b.CreateAlignedStore(value, b.CreateGEP(unit, call->getRawDest(), position), Align(unitBytes));
  }

  void loop(Value *count) {
    Value *backwards = nullptr;
    if (auto *move = dyn_cast<MemMoveInst>(call))
      backwards = b.CreateICmpUGT(move->getRawDest(), move->getRawSource());
    BasicBlock *before = call->getParent(), *after = before->splitBasicBlock(call);
    BasicBlock *test = BasicBlock::Create(b.getContext(), "", before->getParent(), after);
    BasicBlock *body = BasicBlock::Create(b.getContext(), "", before->getParent(), after);
    before->getTerminator()->setSuccessor(0, test);

    b.SetInsertPoint(test);
    PHINode *counter = b.CreatePHI(b.getInt64Ty(), 2);
    b.CreateCondBr(b.CreateICmpSLT(counter, count), body, after);

    b.SetInsertPoint(body);
    Value *position = counter;
    if (backwards)
      position = b.CreateSelect(backwards, b.CreateSub(b.CreateSub(count, b.getInt64(1)), counter),
                                counter);
    write(position, read(position));
    counter->addIncoming(b.getInt64(0), before);
    counter->addIncoming(b.CreateNSWAdd(counter, b.getInt64(1)), body);
    b.CreateBr(test);
  }

  MemIntrinsic *call;
  IRBuilder<> b;
  Align alignment;
  uint64_t unitBytes;
  Type *unit;
};

// A local array that only its initialiser writes is that constant, whose range analysis can see.
bool replaceWithTable(MemIntrinsic *call, Function &function) {
  auto *copy = dyn_cast<MemCpyInst>(call);
  auto *array = copy ? dyn_cast<AllocaInst>(copy->getRawDest()) : nullptr;
  auto *table = copy ? dyn_cast<GlobalVariable>(copy->getRawSource()) : nullptr;
  auto *bytes = dyn_cast<ConstantInt>(call->getLength());
  if (!array || !table || !table->isConstant() || !bytes ||
      array->getAllocationSize(function.getDataLayout()) !=
          TypeSize::getFixed(bytes->getZExtValue()))
    return false;
  SmallVector<User *> users(array->users());
  while (!users.empty()) {
    User *user = users.pop_back_val();
    if (isa<GetElementPtrInst>(user))
      append_range(users, user->users());
    else if (user != call && !isa<LoadInst>(user))
      return false;
  }
  call->eraseFromParent();
  array->replaceAllUsesWith(table);
  array->eraseFromParent();
  return true;
}

} // namespace

void lowerMemoryCalls(Kernel &kernel) {
  SmallVector<MemIntrinsic *> calls;
  for (Instruction &instruction : instructions(kernel.function))
    if (auto *call = dyn_cast<MemIntrinsic>(&instruction))
      calls.push_back(call);
  for (MemIntrinsic *call : calls)
    if (!replaceWithTable(call, *kernel.function))
      Expander(call).expand();
}

} // namespace acccluster
