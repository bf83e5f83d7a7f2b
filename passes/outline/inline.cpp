// Inlines every call that has a body, so that analysis sees all accesses and each pointer has one
// address space.
#include "markers.h"
#include "outline/outline.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace acccluster {
namespace {

constexpr size_t mostInstructions = 500000;

bool isForHostTools(const CallBase *call) {
  const Function *callee = call->getCalledFunction();
  return isa<InstrProfInstBase, LifetimeIntrinsic, NoAliasScopeDeclInst, AssumeInst>(call) ||
         call->getIntrinsicID() == Intrinsic::prefetch || isCallTo(call, marker::point) ||
         (callee && callee->getName().starts_with("__ubsan_handle_"));
}

// Sanitizers' checks would read memory that only the host has.
void skipSanitizerChecks(Function &function) {
  for (BasicBlock &block : function) {
    auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    if (branch && branch->isConditional() && branch->hasMetadata(LLVMContext::MD_nosanitize))
      branch->setCondition(ConstantInt::getTrue(function.getContext()));
  }
}

void dropHostDetails(Function &function) {
  skipSanitizerChecks(function);
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    instruction.dropDbgRecords();
    instruction.setMetadata(LLVMContext::MD_DIAssignID, nullptr);
    if (auto *load = dyn_cast<LoadInst>(&instruction))
      load->setVolatile(false);
    if (auto *store = dyn_cast<StoreInst>(&instruction))
      store->setVolatile(false);
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call)
      continue;
    if (call->getIntrinsicID() == Intrinsic::stacksave)
      call->replaceAllUsesWith(Constant::getNullValue(call->getType()));
    if (isForHostTools(call) || call->getIntrinsicID() == Intrinsic::stacksave ||
        call->getIntrinsicID() == Intrinsic::stackrestore) {
      call->eraseFromParent();
    } else if (isCallTo(call, marker::subscript)) {
      call->setOnlyAccessesInaccessibleMemory();
      call->addFnAttr(Attribute::WillReturn);
    }
  }
}

struct Pending {
  CallBase *call;
  SmallVector<Function *, 4> callers;
};

} // namespace

void inlineCalls(Kernel &kernel, const Routines &routines) {
  std::vector<Pending> pending;
  for (Instruction &instruction : instructions(kernel.function))
    if (auto *call = dyn_cast<CallBase>(&instruction))
      pending.push_back({call, {}});
  size_t size = 0;
  while (!pending.empty() && !kernel.failed) {
    auto [call, callers] = std::move(pending.back());
    pending.pop_back();
    auto *callee = dyn_cast<Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
    if (Function *bound = routines.lookup(callee))
      call->setCalledOperand(callee = bound);
    if (!callee || callee->isDeclaration() || isLibraryFunction(callee->getName()))
      continue;
    std::string name = ("'" + callee->getName() + "'").str();
    if (is_contained(callers, callee))
      return kernel.error(call, name + " is recursive, which a device does not allow");
    if (callee->isVarArg() || callee->getFunctionType() != call->getFunctionType())
      return kernel.error(call,
                          "a device calls " + name + " only with the arguments that it declares");
    if ((size += callee->getInstructionCount()) > mostInstructions)
      return kernel.error(call, "the functions that this kernel calls are too large to inline");
    call->setCalledOperand(callee);
    InlineFunctionInfo result;
    InlineResult outcome = InlineFunction(*call, result, false, nullptr, /*InsertLifetime=*/false);
    if (!outcome.isSuccess())
      return kernel.error(call, name + " cannot run on a device: " + outcome.getFailureReason());
    callers.push_back(callee);
    for (CallBase *inner : result.InlinedCallSites)
      pending.push_back({inner, callers});
  }
  for (BasicBlock &block : *kernel.function)
    if (auto *invoke = dyn_cast<InvokeInst>(block.getTerminator()))
      changeToCall(invoke);
  dropHostDetails(*kernel.function);
  removeUnreachableBlocks(*kernel.function);
}

} // namespace acccluster
