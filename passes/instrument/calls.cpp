// Hooks the host's calls: the library's by what they do, and any other by the pointers it is given.
#include "instrument/host.h"
#include "instrument/library.h"
#include "instrument/messages.h"
#include "outline/outline.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace acccluster {
namespace {

// Whether a variadic function hands its arguments on to vfprintf or the like.
bool printsItsArguments(const Function &function) {
  return any_of(instructions(function), [](const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    return call && calleeName(call).starts_with("v") && calleeName(call).ends_with("printf");
  });
}

void hookArgument(Host &host, CallBase *call, unsigned number) {
  LibraryCall effects(host, call);
  IRBuilder<> b(call);
  Value *pointer = call->getArgOperand(number);
  const auto *callee = dyn_cast<Function>(call->getCalledOperand());
  bool hasBody = callee && !callee->isDeclaration();
  if (call->isByValArgument(number))
    effects.reads(number, call->getDataLayout().getTypeAllocSize(call->getParamByValType(number)));
  else if (hasBody && number >= callee->arg_size() && printsItsArguments(*callee))
    effects.escapes(number, ACC_READS);
  else if (hasBody || calleeName(call).starts_with("acc_")) // The runtime knows its own.
    host.probe(b, call, {"argument", pointer});
  else if (!hookMessageBuffer(host, call, number))
    effects.escapes(number, ACC_READS | ACC_WRITES,
                    call->isInlineAsm() ? nullptr : call->getCalledOperand());
}

void hookCall(Host &host, CallBase *call) {
  if (hookLibraryCall(host, call) || isa<IntrinsicInst>(call) ||
      calleeName(call).starts_with(ACC_ABI_PREFIX) || call->hasMetadata(LLVMContext::MD_nosanitize))
    return;
  auto *callee = dyn_cast<Function>(call->getCalledOperand());
  if (!callee || !callee->isDeclaration() || !hasDeviceVersion(*callee)) {
    IRBuilder<> b(call);
    host.probe(b, call, {"call"});
  }
  for (auto [number, argument] : enumerate(call->args()))
    if (argument->getType()->isPointerTy() && host.mayBeMapped(argument))
      hookArgument(host, call, number);
}

} // namespace

void hookCalls(Host &host, ArrayRef<Instruction *> code) {
  for (Instruction *instruction : code)
    if (auto *call = dyn_cast<CallBase>(instruction))
      hookCall(host, call);
}

} // namespace acccluster
