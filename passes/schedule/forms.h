// The forms in which a kernel's source has its iteration. The runtime picks one when it builds.
#pragma once

#include "schedule/lanes.h"
#include "schedule/staging.h"
#include "schedule/teams.h"

namespace acccluster {

struct Forms {
  llvm::Function *iteration;
  acc_specialties specialties = {};
  StagedLoops stagedLoops = {};
  Team team = {};
};

// Besides the iteration as it is: a tile of them, with or without staging, lanes, and a team.
Forms findForms(const Kernel &kernel, llvm::Function &iteration);

} // namespace acccluster
