// Hooks the host's loads and stores.
#include "instrument/host.h"
#include "roots.h"

#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace acccluster {

static void hookAccess(Host &host, Instruction *access, Value *pointer) {
  int64_t flags = accessFlags(access),
          bytes = access->getDataLayout().getTypeStoreSize(accessedType(access));
  Constant *probe = host.addProbe(access, {accessKind(flags), pointer, {flags, -1, bytes}});
  IRBuilder<> b(access);
  Value *address = b.CreatePtrToInt(pointer, b.getInt64Ty());
  Value *offset = b.CreateSub(address, loadWord(b, probe, offsetof(acc_probe, quiet_low)));
  Value *isLoud = b.CreateICmpUGE(offset, loadWord(b, probe, offsetof(acc_probe, quiet_bytes)));
  b.SetInsertPoint(
      SplitBlockAndInsertIfThen(isLoud, access, /*Unreachable=*/false,
                                MDBuilder(b.getContext()).createUnlikelyBranchWeights()));
  noteRun(b, probe);
  callHook(b, "host_access", {probe, pointer, b.getInt64(bytes)});
}

// Backwards, so that each split moves few instructions.
void hookAccesses(Host &host, ArrayRef<Instruction *> code) {
  for (Instruction *instruction : reverse(code))
    if (Value *pointer = accessedPointer(instruction))
      if (host.mayBeMapped(pointer) && !instruction->hasMetadata(LLVMContext::MD_nosanitize))
        hookAccess(host, instruction, pointer);
}

} // namespace acccluster
