// Recognises the inner loops whose iterations may run in any order.
#pragma once

#include "kernel.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ScalarEvolution.h"

namespace acccluster {

// A value that a loop carries and only ever combines with one operator.
struct InnerReduction {
  llvm::PHINode *carried;
  acc_reducer reducer;
  acc_type type;
  llvm::SetVector<llvm::Instruction *> steps; // all that holds a partial result
};

struct FreeLoop {
  llvm::Loop *loop;
  llvm::SmallVector<llvm::PHINode *, 2> counters;
  llvm::SmallVector<InnerReduction, 2> reductions;
  bool stores = false;
};

// For a rotated loop in LCSSA form. It is free if it can be counted, carries only counters and
// reductions, and either has a directive that says so, or stores nothing and may be reassociated.
std::optional<FreeLoop> asFreeLoop(llvm::Loop &loop, llvm::ScalarEvolution &evolution);

// Lets the driver reassociate the reductions of free loops, so that a CPU can vectorise them.
void loosenReductions(llvm::Function &iteration);

} // namespace acccluster
