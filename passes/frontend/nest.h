// Decides which loops of a nest become one launch.
#pragma once

#include "frontend/region.h"

namespace acccluster {

// The loop that a statement is, perhaps in the block of its private variables; or null.
clang::ForStmt *loopOf(const Scope &scope, clang::Stmt *statement);

// What the loop's directive, or its region, says about its iterations.
Order orderOf(const Scope &scope, const Region &region, const clang::ForStmt *loop);

struct NestDecision {
  std::optional<Launch> launch;
  // Why the first loop that is not part of the launch is not, if it was a candidate.
  const clang::ForStmt *refused = nullptr;
  std::string reason;
};

// Changes nothing, and reports nothing.
NestDecision decideNest(Unit &unit, const Scope &scope, const Region &region,
                        clang::Stmt *statement);

} // namespace acccluster
