// A reduction may name one element of an array, as in reduction(+:x[i]). The loop's accesses that
// are written alike are then the reduction's, and the others are to the array itself.
#pragma once

#include "frontend/region.h"

namespace acccluster {

// Whether each of its dimensions is an index or has a length of 1.
bool isElement(clang::ASTContext &context, const Section &section);

// Gives each of these reductions of one variable its accesses. Returns false if the iteration may
// write their elements in another way.
bool findElementAccesses(clang::ASTContext &context, const Launch &launch, clang::Stmt *iteration,
                         llvm::MutableArrayRef<ReductionClause> reductions);

} // namespace acccluster
