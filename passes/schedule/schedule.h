// Maps a kernel's loops to work-items, and optimises an iteration.
#pragma once

#include "kernel.h"

namespace acccluster {

// The most contiguous loop gets axis 0, and the others follow from the inside out.
void assignAxes(Kernel &kernel, llvm::ArrayRef<int64_t> contiguity);

// An optimised copy of the kernel's function, which the caller erases. With `disjoint`, it assumes
// that no written array overlaps another.
llvm::Function *scheduleVariant(const Kernel &kernel, bool disjoint);

// Leaves only the atomic operations that the printer has.
void expandAtomics(const Kernel &kernel, llvm::Function &function);

int64_t privateBytesOf(const llvm::Function &function);

} // namespace acccluster
