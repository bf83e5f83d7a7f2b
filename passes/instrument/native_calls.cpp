// Turns the calls that stand for a device's operations into the host's.
#include "analysis/survey.h"
#include "instrument/native.h"
#include "outline/outline.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace acccluster {
namespace {

// Outlining has made every multiply-add that may be fused into one that is. Most processors'
// baseline has no instruction for that, so it stays fused only if the program asks for it
// somewhere.
bool asksForFusing(const Module &module) {
  return any_of(ArrayRef<StringRef>{"fma", "fmaf", "llvm.fma.f32", "llvm.fma.f64"},
                [&](StringRef name) { return module.getFunction(name); });
}

Value *lowerBuiltin(IRBuilder<> &b, CallInst *call, StringRef name) {
  Module &module = *call->getModule();
  SmallVector<Value *> operands;
  SmallVector<Type *> types;
  for (Value *operand : call->args()) {
    bool isInteger = operand->getType()->isIntegerTy();
    operands.push_back(isInteger ? b.CreateSExtOrTrunc(operand, b.getInt32Ty()) : operand);
    types.push_back(operands.back()->getType());
  }
  Intrinsic::ID known =
      StringSwitch<Intrinsic::ID>(name)
          .Case("fma", asksForFusing(module) ? Intrinsic::fma : Intrinsic::fmuladd)
          .Case("sqrt", Intrinsic::sqrt)
          .Case("fabs", Intrinsic::fabs)
          .Case("fmin", Intrinsic::minnum)
          .Case("fmax", Intrinsic::maxnum)
          .Case("copysign", Intrinsic::copysign)
          .Case("pown", Intrinsic::powi)
          .Default(Intrinsic::not_intrinsic);
  if (known != Intrinsic::not_intrinsic)
    return b.CreateIntrinsic(call->getType(), known, operands);
  CallInst *result =
      b.CreateCall(module.getOrInsertFunction((name + (types[0]->isFloatTy() ? "f" : "")).str(),
                                              FunctionType::get(call->getType(), types, false)),
                   operands);
  result->setDoesNotAccessMemory();
  return result;
}

Value *lowerFollow(IRBuilder<> &b, CallInst *call) {
  Value *table = call->getArgOperand(0), *scale = call->getArgOperand(1);
  Value *regular = b.CreateMul(
      b.CreatePtrDiff(b.getInt8Ty(), call->getArgOperand(3), call->getArgOperand(2)), scale);
  BasicBlock *before = call->getParent();
  b.SetInsertPoint(SplitBlockAndInsertIfThen(b.CreateIsNull(scale), call, /*Unreachable=*/false));
  CallInst *found = callHook(b, "kernel_row", {table, call->getArgOperand(4)}, b.getInt64Ty());
  b.SetInsertPoint(call);
  PHINode *offset = b.CreatePHI(b.getInt64Ty(), 2);
  offset->addIncoming(regular, before);
  offset->addIncoming(found, found->getParent());
  return offset;
}

// A gauge hears only of an offset beyond those that this run has told it, or outside the hint.
void spareGauge(IRBuilder<> &b, CallInst *call) {
  IRBuilder<> start(&call->getFunction()->getEntryBlock().front());
  Value *least = start.CreateAlloca(b.getInt64Ty()), *most = start.CreateAlloca(b.getInt64Ty());
  start.CreateStore(b.getInt64(INT64_MAX), least);
  start.CreateStore(b.getInt64(INT64_MIN), most);
  Value *offset = call->getArgOperand(2);
  Value *low = b.CreateLoad(b.getInt64Ty(), least), *high = b.CreateLoad(b.getInt64Ty(), most);
  Value *isNews = b.CreateOr({b.CreateICmpSLT(offset, low), b.CreateICmpSGT(offset, high),
                              b.CreateIsNotNull(call->getArgOperand(3))});
  b.SetInsertPoint(
      SplitBlockAndInsertIfThen(isNews, call, /*Unreachable=*/false,
                                MDBuilder(b.getContext()).createUnlikelyBranchWeights()));
  b.CreateStore(b.CreateBinaryIntrinsic(Intrinsic::smin, low, offset), least);
  b.CreateStore(b.CreateBinaryIntrinsic(Intrinsic::smax, high, offset), most);
  call->moveBefore(b.GetInsertPoint());
}

// The call's replacement, or null if it needs none.
Value *lower(CallInst *call) {
  IRBuilder<> b(call);
  StringRef name = call->getCalledOperand()->getName();
  SmallVector<Value *> operands(call->args());
  if (name.consume_front(intrinsic::builtin))
    return lowerBuiltin(b, call, name.split('.').first);
  if (name == intrinsic::follow)
    return lowerFollow(b, call);
  if (name == intrinsic::print)
    return callHook(b, "kernel_print",
                    {operands[0], b.getInt64(operands.size() - 1),
                     storeWords(b, ArrayRef(operands).drop_front())});
  if (name == gaugeHook)
    spareGauge(b, call);
  if (name != intrinsic::fail)
    return nullptr;
  operands.insert(operands.begin(), call->getFunction()->getArg(0));
  return callHook(b, "kernel_check", operands);
}

} // namespace

void lowerDeviceCalls(Function &run) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(run))
    if (auto *call = dyn_cast<CallInst>(&instruction))
      calls.push_back(call);
  for (CallInst *call : calls)
    if (Value *replacement = lower(call)) {
      call->replaceAllUsesWith(replacement);
      call->eraseFromParent();
    }
}

} // namespace acccluster
