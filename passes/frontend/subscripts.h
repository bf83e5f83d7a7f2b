// Passes a launch's hints to the analysis, by marking the subscripts that they are about.
#pragma once

#include "frontend/region.h"

namespace acccluster {

// Offsets that are not constants are evaluated into variables, declared in `before`.
void markSubscripts(Unit &unit, const Region &region, llvm::ArrayRef<Pattern> patterns,
                    size_t loopCount, clang::Stmt *iteration, Statements &before);

} // namespace acccluster
