// Rewrites the directives of one function into plain C with calls of the runtime and markers.
#pragma once

#include "frontend/unit.h"

namespace acccluster {

void rewriteFunction(Unit &unit, clang::FunctionDecl *function);

} // namespace acccluster
