// Runs LLVM's own passes on a kernel, knowing nothing of the host's processor.
#pragma once

#include "llvm/Passes/PassBuilder.h"

namespace acccluster {

// The analyses of one function. They must not outlive a change to its control flow or parameters.
class Analyses {
public:
  explicit Analyses(llvm::Function &function);

  template <typename Analysis> typename Analysis::Result &get() {
    return functions.getResult<Analysis>(function);
  }
  void run(llvm::StringRef pipeline);

private:
  llvm::Function &function;
  llvm::PassBuilder builder;
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
};

// Leaves loops as they were written, which is where their bounds are easiest to read. It does not
// run InstCombine: the driver will, and its idioms would obscure subscripts.
void simplify(llvm::Function &function);

} // namespace acccluster
