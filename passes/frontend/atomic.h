// Turns an atomic construct into C's atomic builtins.
#pragma once

#include "frontend/unit.h"

namespace clang {
class OpenACCAtomicConstruct;
}

namespace acccluster {

clang::Stmt *lowerAtomic(Unit &unit, clang::OpenACCAtomicConstruct *construct);

} // namespace acccluster
