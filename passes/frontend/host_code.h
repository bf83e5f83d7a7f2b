// The parts of a region that the host evaluates on the device's behalf: loop bounds, conditions,
// and arithmetic on the region's own scalars.
#pragma once

#include "frontend/region.h"

namespace acccluster {

// Whether each load is small enough to fetch from the device as one word.
bool isReadableFromHost(Unit &unit, const Uses &uses);

bool canRunOnHost(Unit &unit, const Scalars &scalars, clang::Stmt *statement);

// Makes the statement's loads get the device's values when `offload` is true. Returns whether
// there were any.
bool readFromDevice(Unit &unit, const Scalars &scalars, clang::VarDecl *offload,
                    clang::Stmt *&statement);

// The expression's value, read in that way. Null for null.
clang::Expr *valueFromDevice(Unit &unit, const Scalars &scalars, clang::VarDecl *offload,
                             clang::Expr *expression);

} // namespace acccluster
