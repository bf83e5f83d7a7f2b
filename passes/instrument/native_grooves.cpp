// Does in line what a kernel's hook would do for the next element of a sweep.
#include "instrument/native.h"
#include "roots.h"

#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace acccluster {
namespace {

class GrooveBuilder {
public:
  GrooveBuilder(IRBuilder<> &b, const KernelSite &site)
      : b(b), site(site), groove(fieldAt(b, site.address, offsetof(acc_probe, groove))) {
    BasicBlock *before = b.GetInsertBlock();
    done = before->splitBasicBlock(b.GetInsertPoint());
    hook = newBlock();
    before->getTerminator()->eraseFromParent();
    b.SetInsertPoint(before);
  }

  void build() {
    Value *pointer = accessedPointer(site.access);
    Value *distance = b.CreateSub(b.CreatePtrToInt(pointer, b.getInt64Ty()),
                                  loadWord(b, groove, offsetof(acc_groove, low)));
    // A rotation, so that a misaligned address is out of range too.
    Value *cell = b.CreateIntrinsic(b.getInt64Ty(), Intrinsic::fshr,
                                    {distance, distance, b.getInt64(Log2_64(site.probe.bytes))});
    require(b.CreateICmpULT(cell, loadWord(b, groove, offsetof(acc_groove, count))));
    if (auto *store = dyn_cast<StoreInst>(site.access)) {
      Type *bits = b.getIntNTy(8 * site.probe.bytes);
      require(b.CreateICmpNE(b.CreateAlignedLoad(bits, pointer, store->getAlign()),
                             b.CreateBitCast(store->getValueOperand(), bits)));
    }
    takeStride(distance, cell);
    b.SetInsertPoint(BranchInst::Create(done, hook));
  }

private:
  BasicBlock *newBlock() { return BasicBlock::Create(b.getContext(), "", done->getParent(), done); }

  void goOnIf(Value *condition, BasicBlock *otherwise, MDNode *weights = nullptr) {
    BasicBlock *next = newBlock();
    b.CreateCondBr(condition, next, otherwise, weights);
    b.SetInsertPoint(next);
  }

  void require(Value *condition) {
    goOnIf(condition, hook, MDBuilder(b.getContext()).createLikelyBranchWeights());
  }

  void takeStride(Value *distance, Value *cell) {
    Type *tagType = b.getInt32Ty();
    Value *stride = loadPointer(b, groove, offsetof(acc_groove, stride));
    Value *place = b.CreateGEP(tagType, loadPointer(b, groove, offsetof(acc_groove, tags)), cell);
    Value *old = b.CreateLoad(tagType, fieldAt(b, stride, offsetof(acc_stride, old_tag)));
    require(b.CreateICmpEQ(b.CreateLoad(tagType, place), old));
    Value *tag = b.CreateLoad(tagType, fieldAt(b, stride, offsetof(acc_stride, tag)));
    goOnIf(b.CreateICmpNE(tag, old), done);

    Value *offset = b.CreateAdd(distance, loadWord(b, groove, offsetof(acc_groove, offset)));
    require(b.CreateICmpEQ(offset, loadWord(b, stride, offsetof(acc_stride, end))));
    b.CreateStore(b.CreateAdd(offset, b.getInt64(site.probe.bytes)),
                  fieldAt(b, stride, offsetof(acc_stride, end)));
    b.CreateStore(tag, place);

    Value *stamps = loadPointer(b, groove, offsetof(acc_groove, stamps));
    goOnIf(b.CreateIsNotNull(stamps), done);
    Value *iteration = loadWord(b, done->getParent()->getArg(0), offsetof(acc_run, iteration));
    b.CreateStore(b.CreateTrunc(iteration, tagType), b.CreateGEP(tagType, stamps, cell));
    b.CreateBr(done);
  }

  IRBuilder<> &b;
  const KernelSite &site;
  Value *groove;
  BasicBlock *done, *hook;
};

} // namespace

void followGroove(IRBuilder<> &b, const KernelSite &site) {
  uint64_t bytes = site.probe.bytes;
  if (!site.access->isAtomic() && isPowerOf2_64(bytes) && bytes <= sizeof(uint64_t) &&
      accessedType(site.access)->getPrimitiveSizeInBits() == 8 * bytes)
    GrooveBuilder(b, site).build();
}

} // namespace acccluster
