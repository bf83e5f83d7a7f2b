// Adds the hooks of acccluster/instrument.h to host code, and compiles kernels for the host with
// theirs.
#pragma once

#include "llvm/IR/PassManager.h"

namespace acccluster {

class Kernel;

// The names of the functions that the compiler adds to a program start with this.
inline constexpr char addedPrefix[] = "acccluster.";

// Whether the front end asked. If so, notes it where device code that waits for the link keeps it.
bool wantsInstrumentation(llvm::Module &module);

// The last step for an instrumented kernel, in place of printing. It takes the function's body.
void emitNativeLaunch(Kernel &kernel);

// Hooks host code. It runs after KernelPass and before any optimisation, which would add and remove
// accesses. Names and types come from debug information.
class InstrumentPass : public llvm::PassInfoMixin<InstrumentPass> {
public:
  explicit InstrumentPass(bool onlyIfAsked) : onlyIfAsked(onlyIfAsked) {}
  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  bool onlyIfAsked;
};

} // namespace acccluster
