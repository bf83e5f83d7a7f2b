// Decides what a launch does with the outer variables that it writes.
#pragma once

#include "frontend/region.h"

namespace acccluster {

// Fills in the launch's reductions and private variables. `whole` is the statement that it
// replaces. Returns why its loops cannot run in parallel, or nothing; a serial launch cannot fail.
std::string shareVariables(Unit &unit, const Scope &scope, const Region &region, clang::Stmt *whole,
                           Launch &launch);

// Reports inferred reductions, and warns of scalars that will not behave as in the serial program.
void adviseOnScalars(Unit &unit, const Scope &scope, const Region &region, const Launch &launch);

} // namespace acccluster
