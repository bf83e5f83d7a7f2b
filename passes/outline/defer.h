// A kernel that calls a routine of another file is finished at link time, when that routine can be
// inlined like any other. See acccluster/device_code.h.
#pragma once

#include "outline/outline.h"

namespace acccluster {

// Takes such kernels out of `sites`, and embeds them and the module's own routines in the module.
void deferToLinking(llvm::Module &module, const Routines &routines, std::vector<Site> &sites);

// Moves a copy of the launch, with its markers and its iteration, to a new function, and calls that
// in its place. The function's first branch leads to the iteration only so that it survives.
llvm::Function *isolateLaunch(const Site &site, const llvm::Twine &name);

} // namespace acccluster
