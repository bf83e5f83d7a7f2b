// Tells the remarks how the source writes each array, which the IR does not show.
#pragma once

#include "frontend/region.h"

namespace acccluster {

// The text of a launch's CaptureShapes operand.
std::string describeShapes(const Unit &unit, const Region &region, const clang::VarDecl *variable);

} // namespace acccluster
