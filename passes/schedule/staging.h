// Local-memory tiles. In a loop like a matrix product's, a row of work-items makes the same loads,
// and so does a column. A square group instead loads a strip of iterations' values once, between
// its work-items, and then each reads them from local memory.
#pragma once

#include "schedule/tiles.h"

#include "llvm/ADT/SetVector.h"

namespace acccluster {

struct StagedLoad {
  llvm::LoadInst *load;
  llvm::SetVector<llvm::Instruction *> address; // the loop's instructions that compute it, in order
};

// A loop of one block.
struct StagedLoop {
  llvm::BasicBlock *block, *before;
  llvm::Value *last; // its last iteration's number, computed in `before`
  llvm::SmallVector<std::pair<llvm::PHINode *, int64_t>, 1> counters; // with their steps
  llvm::SmallVector<StagedLoad, 2> loads;
};

using StagedLoops = llvm::SmallVector<StagedLoop, 1>;

// Adds the code for each `last` to the function.
StagedLoops findStagedLoops(const Kernel &kernel, llvm::Function &iteration);

} // namespace acccluster
