// Turns the calls that stand for a device's operations into the host's.
#include "analysis/survey.h"
#include "instrument/native.h"
#include "outline/outline.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InstIterator.h"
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

void reportAtEnd(ReturnInst *end, const CallInst *gauge, Value *least, Value *most) {
  IRBuilder<> b(end);
  Value *low = b.CreateLoad(b.getInt64Ty(), least), *high = b.CreateLoad(b.getInt64Ty(), most);
  b.SetInsertPoint(
      SplitBlockAndInsertIfThen(b.CreateICmpSLE(low, high), end, /*Unreachable=*/false));
  for (Value *offset : {low, high})
    b.CreateCall(gauge->getFunctionType(), gauge->getCalledOperand(),
                 {gauge->getArgOperand(0), gauge->getArgOperand(1), offset, b.getInt64(0)});
}

// A gauge hears at once of an offset outside the hint, and of the extremes when the run ends.
void spareGauge(IRBuilder<> &b, CallInst *call) {
  IRBuilder<> start(&call->getFunction()->getEntryBlock().front());
  auto track = [&](Intrinsic::ID choice, int64_t identity) {
    Value *extreme = start.CreateAlloca(b.getInt64Ty());
    start.CreateStore(b.getInt64(identity), extreme);
    b.CreateStore(b.CreateBinaryIntrinsic(choice, b.CreateLoad(b.getInt64Ty(), extreme),
                                          call->getArgOperand(2)),
                  extreme);
    return extreme;
  };
  Value *least = track(Intrinsic::smin, INT64_MAX), *most = track(Intrinsic::smax, INT64_MIN);
  call->moveBefore(SplitBlockAndInsertIfThen(b.CreateIsNotNull(call->getArgOperand(3)), call,
                                             /*Unreachable=*/false)
                       ->getIterator());
  SmallVector<ReturnInst *> ends;
  for (BasicBlock &block : *call->getFunction())
    if (auto *end = dyn_cast<ReturnInst>(block.getTerminator()))
      ends.push_back(end);
  for (ReturnInst *end : ends)
    reportAtEnd(end, call, least, most);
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
