// A region has one copy of an array that OpenACC gives to each gang. A gang loop that writes it
// must either use it as scratch, or write a part of its own in each iteration, or keep its order.
#pragma once

#include "frontend/region.h"

namespace acccluster {

// For an array, structure or pointer through which `iteration`, of the loop `whole`, may write.
// Adds to the launch's private arrays, or returns why it cannot be parallel.
std::string shareGangArray(const Scope &scope, const Region &region, clang::Stmt *whole,
                           clang::Stmt *iteration, clang::VarDecl *variable, Launch &launch);

} // namespace acccluster
