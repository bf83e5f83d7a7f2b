// Hooks the start and the end of variables on the stack, and the start of globals.
#include "instrument/host.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace acccluster {
namespace {

// The places where a variable's life starts or ends; a hook goes before each.
using Moments = SmallVector<Instruction *, 2>;

Moments usersThatAre(Value *value, Intrinsic::ID kind) {
  Moments found;
  for (User *user : value->users())
    if (auto *call = dyn_cast<IntrinsicInst>(user); call && call->getIntrinsicID() == kind)
      found.push_back(call);
  return found;
}

class StackHooker {
public:
  StackHooker(Host &host, ArrayRef<Instruction *> code)
      : host(host), dominators(*code[0]->getFunction()) {
    for (Instruction *instruction : code) {
      auto *call = dyn_cast<CallInst>(instruction);
      if (call && call->getIntrinsicID() == Intrinsic::stackrestore)
        restores.push_back(call);
      else if (call && call->isMustTailCall())
        exits.push_back(call);
      else if (isa<ReturnInst>(instruction) &&
               !instruction->getParent()->getTerminatingMustTailCall())
        exits.push_back(instruction);
    }
  }

  void hook(AllocaInst *variable) {
    Moments starts = usersThatAre(variable, Intrinsic::lifetime_start);
    Moments ends =
        starts.empty() ? endsOf(variable) : usersThatAre(variable, Intrinsic::lifetime_end);
    if (starts.empty())
      starts.push_back(variable);
    Constant *start = host.addProbe(variable, {"stack", variable});
    for (Instruction *moment : starts) {
      IRBuilder<> b(moment->getNextNode());
      Value *bytes = b.CreateMul(
          b.CreateZExt(variable->getArraySize(), b.getInt64Ty()),
          b.getInt64(variable->getDataLayout().getTypeAllocSize(variable->getAllocatedType())));
      noteRun(b, start);
      callHook(b, "allocated", {start, variable, bytes});
    }
    for (Instruction *moment : ends) {
      IRBuilder<> b(moment);
      callHook(b, "released", {host.probe(b, moment, {"release", variable}), variable});
    }
  }

private:
  // A variable-length array also ends where the stack is cut back to what it was before.
  Moments endsOf(AllocaInst *variable) const {
    Moments ends = exits;
    for (CallInst *restore : restores)
      if (!variable->isStaticAlloca() && !dominators.dominates(variable, saveOf(restore)))
        ends.push_back(restore);
    erase_if(ends, [&](Instruction *end) { return !dominators.dominates(variable, end); });
    return ends;
  }

  // Clang keeps the saved position in a variable that is stored once.
  static Instruction *saveOf(CallInst *restore) {
    auto *position = cast<Instruction>(restore->getArgOperand(0));
    if (auto *load = dyn_cast<LoadInst>(position))
      for (User *user : load->getPointerOperand()->users())
        if (auto *store = dyn_cast<StoreInst>(user))
          return store;
    return position;
  }

  Host &host;
  DominatorTree dominators;
  Moments exits;
  SmallVector<CallInst *> restores;
};

} // namespace

void hookStack(Host &host, ArrayRef<Instruction *> code) {
  StackHooker hooker(host, code);
  for (Instruction *instruction : code)
    if (auto *variable = dyn_cast<AllocaInst>(instruction); variable && host.mayBeMapped(variable))
      hooker.hook(variable);
}

void hookGlobals(Host &host, IRBuilderBase &b, ArrayRef<GlobalVariable *> globals) {
  for (GlobalVariable *global : globals) {
    if (global->isDeclarationForLinker() || !host.mayBeMapped(global) ||
        global->hasAppendingLinkage() || global->getName().starts_with("acccluster."))
      continue;
    Constant *probe = host.addGlobalProbe(global);
    noteRun(b, probe);
    Value *address = global;
    if (global->isThreadLocal())
      address = b.CreateThreadLocalAddress(global);
    callHook(b, "allocated",
             {probe, address,
              b.getInt64(global->getDataLayout().getTypeAllocSize(global->getValueType()))});
  }
}

} // namespace acccluster
