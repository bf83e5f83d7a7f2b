#include "instrument/library.h"

using namespace llvm;

namespace acccluster {

void LibraryCall::moveAfter() {
  if (std::exchange(isAfter, true))
    return;
  b.SetInsertPoint(afterCall(call));
  b.SetCurrentDebugLocation(call->getDebugLoc());
}

Value *LibraryCall::size(unsigned number) {
  return b.CreateZExtOrTrunc(operand(number), b.getInt64Ty());
}

Value *LibraryCall::result() {
  moveAfter();
  if (call->getType()->isPointerTy())
    return call;
  return b.CreateBinaryIntrinsic(Intrinsic::smax, b.CreateSExt(call, b.getInt64Ty()), word(0));
}

Value *LibraryCall::lengthOf(Value *string) {
  return b.CreateCall(
      call->getModule()->getOrInsertFunction("strlen", b.getInt64Ty(), b.getPtrTy()), string);
}

Value *LibraryCall::least(Value *one, Value *other) {
  return b.CreateBinaryIntrinsic(Intrinsic::umin, one, other);
}

void LibraryCall::hook(StringRef name, unsigned pointer, int64_t flags, Value *at, Value *extent) {
  if (pointer >= call->arg_size() || !operand(pointer)->getType()->isPointerTy() ||
      (!at && !host.mayBeMapped(operand(pointer))))
    return;
  StringRef kind = name == "host_escape" ? "escape" : accessKind(flags);
  callHook(
      b, name,
      {host.probe(b, call, {kind, operand(pointer), {flags}}), at ? at : operand(pointer), extent});
}

void LibraryCall::reads(unsigned pointer, Value *bytes) {
  hook("host_access", pointer, ACC_READS, nullptr, bytes);
}

void LibraryCall::readsString(unsigned pointer, Value *most) {
  hook("host_string", pointer, ACC_READS, nullptr, most ? most : word(INT64_MAX));
}

void LibraryCall::writes(unsigned pointer, Value *bytes, Value *at) {
  moveAfter();
  hook("host_access", pointer, ACC_WRITES, at, bytes);
}

void LibraryCall::writesString(unsigned pointer, Value *at) {
  moveAfter();
  hook("host_string", pointer, ACC_WRITES, at, word(INT64_MAX));
}

void LibraryCall::escapes(unsigned pointer, int64_t flags, Value *callee) {
  hook("host_escape", pointer, flags, nullptr,
       callee ? callee : Constant::getNullValue(b.getPtrTy()));
}

// Memory is named after the variable that gets its address.
Constant *LibraryCall::heapProbe(int64_t flags, Value *variable) {
  for (User *user : call->users())
    if (auto *store = dyn_cast<StoreInst>(user); store && store->getValueOperand() == call)
      variable = variable ? variable : store->getPointerOperand();
  moveAfter();
  return host.probe(b, call, {"heap", variable, {flags}});
}

void LibraryCall::allocates(Value *bytes, int64_t flags, Value *at) {
  Constant *probe = heapProbe(flags, call->getType()->isPointerTy() ? nullptr : operand(0));
  callHook(b, "allocated", {probe, at ? at : call, bytes});
}

void LibraryCall::reallocates(Value *bytes) {
  Constant *probe = heapProbe(0, nullptr);
  callHook(b, "reallocated", {probe, operand(0), call, bytes});
}

void LibraryCall::releases() {
  callHook(b, "released", {host.probe(b, call, {"release", operand(0)}), operand(0)});
}

} // namespace acccluster
