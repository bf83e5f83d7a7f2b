// Turns an atomic construct into C's atomic builtins.
#pragma once

#include "frontend/unit.h"

namespace clang {
class OpenACCAtomicConstruct;
}

namespace acccluster {

// What it reads or changes atomically.
clang::Expr *targetOf(Unit &unit, clang::OpenACCAtomicConstruct *construct);

clang::Stmt *lowerAtomic(Unit &unit, clang::OpenACCAtomicConstruct *construct);

} // namespace acccluster
