// The pass that takes every marked launch of a module through all the stages.
#pragma once

#include "analysis/hints.h"

#include "llvm/IR/PassManager.h"

namespace acccluster {

struct PassOptions {
  // The early stages are for tests: they leave the kernel's function in the module.
  enum Stage { Outline, Footprints, Schedule, All } lastStage = All;
  bool dumpOpenCL = false;
  NarrowHintHandler onNarrowHint;
  bool isLinking = false;  // the module has every routine that it will ever have
  bool instrument = false; // the pass sets it, if the module asks
};

class KernelPass : public llvm::PassInfoMixin<KernelPass> {
public:
  explicit KernelPass(PassOptions options) : options(std::move(options)) {}
  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  PassOptions options;
};

} // namespace acccluster
