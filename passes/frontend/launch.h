// Replaces a planned launch with the markers that the outliner looks for.
#pragma once

#include "frontend/region.h"

namespace acccluster {

// `queue` is null for a launch that the host waits for.
void emitLaunch(Unit &unit, const Scope &scope, const Region &region, Launch &launch,
                clang::VarDecl *offload, clang::Expr *queue);

} // namespace acccluster
