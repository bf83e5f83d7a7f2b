// A small constant table goes into the kernel's source. Any other global is an array argument.
#include "markers.h"
#include "outline/outline.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace acccluster {

// OpenCL promises 64 KiB of constant memory, and a GPU reads it quickly only while it is cached.
constexpr uint64_t mostTableBytes = 4096, mostConstantBytes = 32768;

static void collectGlobals(Value *value, SetVector<Constant *> &globals) {
  if (isa<GlobalVariable>(value))
    globals.insert(cast<Constant>(value));
  else if (isa<ConstantExpr, ConstantAggregate>(value))
    for (Value *operand : cast<Constant>(value)->operands())
      collectGlobals(operand, globals);
}

SmallVector<GlobalVariable *> exposeGlobals(Function &function) {
  SetVector<Constant *> found;
  for (Instruction &instruction : instructions(function))
    if (!isCallTo(&instruction, marker::subscript))
      for (Value *operand : instruction.operands())
        collectGlobals(operand, found);
  convertUsersOfConstantsToInstructions(found.getArrayRef(), &function);
  return to_vector(map_range(found, [](Constant *c) { return cast<GlobalVariable>(c); }));
}

static uint64_t bytesOf(const GlobalVariable *global) {
  Type *type = global->getValueType();
  return type->isSized() ? global->getDataLayout().getTypeAllocSize(type).getFixedValue() : 0;
}

size_t passGlobalAsArray(Kernel &kernel, GlobalVariable *global, const GlobalNote &note) {
  IRBuilder<> host(kernel.launch);
  Value *address = global;
  if (global->isThreadLocal())
    address = host.CreateThreadLocalAddress(global);
  // A function's static variable is named function.variable.
  StringRef name = note.name.empty() ? global->getName().rsplit('.').second : StringRef(note.name);
  size_t number = kernel.addArray(name.empty() ? global->getName() : name,
                                  {0, address, host.getInt64(bytesOf(global)), note.flags});
  for (Use &use : make_early_inc_range(global->uses())) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    if (!user || user->getFunction() != kernel.function)
      continue;
    use.set(kernel.array(number));
    if (auto *call = dyn_cast<IntrinsicInst>(user);
        call && call->getIntrinsicID() == Intrinsic::threadlocal_address) {
      call->replaceAllUsesWith(kernel.array(number));
      call->eraseFromParent();
    }
  }
  return number;
}

void lowerGlobals(Kernel &kernel, const GlobalNotes &notes) {
  uint64_t constantBytes = 0;
  for (GlobalVariable *global : exposeGlobals(*kernel.function)) {
    // MPI can read only what has an address on the host.
    bool isTable = !kernel.callsMpi && global->isConstant() && global->hasDefinitiveInitializer() &&
                   !global->isThreadLocal() && !global->getInitializer()->needsRelocation() &&
                   bytesOf(global) <= mostTableBytes;
    if (!isTable || (constantBytes += bytesOf(global)) > mostConstantBytes) {
      GlobalNote note = notes.lookup(global);
      if (global->isConstant())
        note.flags = 0; // The host's copy is as good as any.
      passGlobalAsArray(kernel, global, note);
    }
  }
}

} // namespace acccluster
