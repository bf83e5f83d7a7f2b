// Local-memory tiles. In a loop like a matrix product's, a row of work-items makes the same loads,
// and so does a column. A square group instead loads a strip of iterations' values once, between
// its work-items, and then each reads them from local memory.
#pragma once

#include "forms/forms.h"

namespace acccluster {

// Adds the code for each `last` to the function.
StagedLoops findStagedLoops(const Kernel &kernel, llvm::Function &iteration);

} // namespace acccluster
