// Passes a launch's hints to the analysis, by marking the subscripts that they are about.
#pragma once

#include "frontend/region.h"

namespace acccluster {

// Offsets that are not constants are evaluated into variables, declared in `before`.
// `directive` is one whose in_pattern would be about this launch alone, or null.
void markSubscripts(Unit &unit, const Region &region, llvm::ArrayRef<Pattern> patterns,
                    const Launch &launch, const Clauses *directive, clang::Stmt *iteration,
                    Statements &before);

} // namespace acccluster
