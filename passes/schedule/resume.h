// Makes a kernel that calls MPI resumable. At a call an iteration writes its request and its live
// values to its frame, and ends. At the next launch a dispatcher takes it back to that place.
#pragma once

#include "kernel.h"

#include "llvm/ADT/SetVector.h"

namespace acccluster {

// After analysis.
void makeResumable(Kernel &kernel);

// Its steps.

// Those of `places` at whose start the value is live.
llvm::SmallVector<llvm::BasicBlock *> liveAt(llvm::Instruction &value,
                                             llvm::ArrayRef<llvm::BasicBlock *> places);

// A buffer may be elsewhere at the next launch. So each pointer becomes the number of its array and
// an offset, which are put together only where it is used.
void splitPointers(Kernel &kernel);

// A partial reduction belongs to one launch's work-item, so none may be live at these places.
void reloadPartialResults(Kernel &kernel, llvm::ArrayRef<llvm::BasicBlock *> places);

} // namespace acccluster
