#include "abi_check.h"

#include "acccluster/abi.h"
#include "acccluster/abi_check.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace acccluster {

static bool isEntryPointInUse(const Function &function) {
  return function.isDeclaration() && !function.use_empty() &&
         function.getName().starts_with(ACC_ABI_PREFIX);
}

PreservedAnalyses AbiCheckPass::run(Module &module, ModuleAnalysisManager &) {
  if (none_of(module, isEntryPointInUse))
    return PreservedAnalyses::all();
  // An address in data is bound when the program is loaded; a call, only when it is first made.
  Constant *symbol = module.getOrInsertGlobal(ACC_ABI_CHECK, Type::getInt8Ty(module.getContext()));
  appendToUsed(module, new GlobalVariable(module, symbol->getType(), /*isConstant=*/true,
                                          GlobalValue::InternalLinkage, symbol, "acccluster.abi"));
  return PreservedAnalyses::none();
}

} // namespace acccluster
