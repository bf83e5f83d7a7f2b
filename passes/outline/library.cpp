// Replaces the calls that are left after inlining, or reports them.
#include "markers.h"
#include "outline/outline.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace acccluster {
namespace {

// With _FORTIFY_SOURCE, headers call these under other names.
StringRef plainName(StringRef name) {
  name.consume_back(".inline");
  if (name.consume_back("_chk"))
    name.consume_front("__");
  return name;
}

bool lowerCopy(CallInst *call, StringRef name) {
  if (name != "memcpy" && name != "memmove" && name != "memset")
    return false;
  IRBuilder<> b(call);
  Value *to = call->getArgOperand(0), *from = call->getArgOperand(1),
        *bytes = call->getArgOperand(2);
  if (name == "memset")
    b.CreateMemSet(to, b.CreateTrunc(from, b.getInt8Ty()), bytes, {});
  else
    b.CreateMemTransferInst(name == "memcpy" ? Intrinsic::memcpy : Intrinsic::memmove, to, {}, from,
                            {}, bytes);
  call->replaceAllUsesWith(to);
  call->eraseFromParent();
  return true;
}

bool lowerFailure(Kernel &kernel, CallInst *call, StringRef name) {
  std::string message;
  if (name == "__assert_fail") {
    StringRef condition;
    getConstantStringInfo(call->getArgOperand(0), condition);
    message = ("assertion '" + condition + "' failed on the device").str();
  } else if (name == "abort" || name == "exit" || name == "llvm.trap") {
    name.consume_front("llvm.");
    message = ("a kernel called " + name).str();
  } else {
    return false;
  }
  IRBuilder<> b(call);
  kernel.fail(b, {"", message, kernel.lineOf(call), false});
  changeToUnreachable(call);
  return true;
}

// The numbers are those of acc_device_none and acc_device_host in openacc.h. A kernel is on
// whichever other type of device the program may have asked for.
bool lowerOnDevice(CallInst *call, StringRef name) {
  if (name != "acc_on_device" || call->arg_size() != 1)
    return false;
  IRBuilder<> b(call);
  Value *type = call->getArgOperand(0);
  auto isNot = [&](int value) {
    return b.CreateICmpNE(type, ConstantInt::get(type->getType(), value));
  };
  call->replaceAllUsesWith(b.CreateZExt(b.CreateAnd(isNot(0), isNot(2)), call->getType()));
  call->eraseFromParent();
  return true;
}

void lowerCall(Kernel &kernel, CallInst *call) {
  if (call->isInlineAsm())
    return kernel.error(call, "inline assembly cannot run on a device");
  auto *callee = dyn_cast<Function>(call->getCalledOperand());
  if (!callee)
    return kernel.error(call, "a device cannot call through a function pointer");
  StringRef name = plainName(callee->getName());
  if (name == marker::subscript || lowerCopy(call, name) || lowerFailure(kernel, call, name) ||
      lowerOnDevice(call, name) || lowerPrintCall(kernel, call, name) ||
      lowerMessageCall(kernel, call, name) || lowerMathCall(call, name) ||
      lowerComplexCall(call, name) || callee->isIntrinsic())
    return;
  if (name.starts_with(ACC_ABI_PREFIX) || name.starts_with("__acc_"))
    return kernel.error(call,
                        "a function that a kernel calls cannot have compute or data directives");
  kernel.error(call, "'" + name +
                         "' has no device code; define it in this file, or give it "
                         "'#pragma acc routine' here and where it is defined");
}

bool isTooWide(const Type *type) {
  type = type->getScalarType();
  return type->isFloatingPointTy() && !type->isFloatTy() && !type->isDoubleTy();
}

void checkTypes(Kernel &kernel, Instruction &instruction) {
  if (isTooWide(instruction.getType()) ||
      any_of(instruction.operands(), [](Use &operand) { return isTooWide(operand->getType()); }))
    kernel.error(&instruction,
                 "a device has no long double, nor any floating type but float and double");
}

} // namespace

bool isLibraryFunction(StringRef name) {
  return is_contained({"memcpy", "memmove", "memset", "printf", "fprintf", "putchar"},
                      plainName(name));
}

bool hasDeviceVersion(Function &declaration) {
  TargetLibraryInfoImpl known(declaration.getParent()->getTargetTriple());
  LibFunc which;
  return declaration.getName() == "acc_on_device" || declaration.getName().starts_with("MPI_") ||
         TargetLibraryInfo(known).getLibFunc(declaration, which);
}

void lowerLibraryCalls(Kernel &kernel) {
  SmallVector<WeakVH> calls; // a failure deletes what follows it
  for (Instruction &instruction : instructions(kernel.function)) {
    checkTypes(kernel, instruction);
    if (isa<CallInst>(instruction))
      calls.emplace_back(&instruction);
    else if (isa<CallBase>(instruction))
      kernel.error(&instruction, "inline assembly cannot run on a device");
  }
  for (Value *call : calls)
    if (call && !kernel.failed)
      lowerCall(kernel, cast<CallInst>(call));
}

} // namespace acccluster
