// Unrolls short inner loops, so that what they read from constant tables becomes constants and the
// private arrays that they subscript become registers.
#include "analysis/analysis.h"
#include "simplify.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;

namespace acccluster {

// Room for a lattice of 27 directions. The driver's build time grows with the code.
constexpr unsigned mostRounds = 32;
constexpr size_t mostLoopInstructions = 2000, mostKernelInstructions = 4000;

static size_t sizeOf(const Loop &loop) {
  size_t size = 0;
  for (const BasicBlock *block : loop.blocks())
    size += block->size();
  return size;
}

static bool unrollInnermost(Function &function) {
  Analyses analyses(function);
  auto &loops = analyses.get<LoopAnalysis>();
  auto &dominators = analyses.get<DominatorTreeAnalysis>();
  auto &evolution = analyses.get<ScalarEvolutionAnalysis>();
  auto &assumptions = analyses.get<AssumptionAnalysis>();
  auto &target = analyses.get<TargetIRAnalysis>();
  SmallVector<Loop *> innermost = loops.getLoopsInPreorder();
  erase_if(innermost, [](Loop *loop) { return !loop->isInnermost(); });
  size_t size = function.getInstructionCount();
  bool changed = false;
  for (Loop *loop : innermost) {
    // Loops are not rotated yet, so the test runs once more than the body.
    unsigned tests = evolution.getSmallConstantTripCount(loop);
    size_t growth = sizeOf(*loop) * tests;
    if (tests == 0 || tests > mostRounds + 1 || growth > mostLoopInstructions ||
        size + growth > mostKernelInstructions)
      continue;
    formLCSSARecursively(*loop->getOutermostLoop(), dominators, &loops, &evolution);
    UnrollLoopOptions options{};
    options.Count = tests;
    changed |= UnrollLoop(loop, options, &loops, &evolution, &dominators, &assumptions, &target,
                          nullptr, /*PreserveLCSSA=*/true) == LoopUnrollResult::FullyUnrolled;
    size += growth;
  }
  return changed;
}

bool unrollShortLoops(Function &function) {
  bool changed = false;
  for (; unrollInnermost(function); changed = true)
    simplify(function);
  return changed;
}

} // namespace acccluster
