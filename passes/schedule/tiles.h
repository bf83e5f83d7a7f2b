// Register tiles: a work-item runs a few neighbouring iterations in lockstep, so that they share
// what they have in common and their loads overlap. This is unroll-and-jam of the parallel loops.
#pragma once

#include "forms/lanes.h"

namespace acccluster {

acc_tile chooseGpuTile(const Kernel &kernel, llvm::Function &iteration, const Variation &variation,
                       bool isStaged);
acc_tile chooseCpuTile(const Kernel &kernel, llvm::Function &iteration, const Lanes &lanes);

} // namespace acccluster
