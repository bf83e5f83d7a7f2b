// Makes a module that calls the runtime refer to the symbol of acccluster/abi_check.h.
#pragma once

#include "llvm/IR/PassManager.h"

namespace acccluster {

struct AbiCheckPass : llvm::PassInfoMixin<AbiCheckPass> {
  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace acccluster
