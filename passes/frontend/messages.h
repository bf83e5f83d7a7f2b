// MPI calls in a region, as the front end sees them. The host makes those that stand between a
// region's launches, on the device's data. Any other suspends its kernel.
#pragma once

#include "frontend/unit.h"
#include "message_calls.h"

namespace acccluster {

const MessageCall *messageCallOf(const clang::CallExpr *call); // null for any other call

// Whether it makes such a call, itself or through the functions that have been defined so far.
bool reachesMessageCall(clang::Stmt *statement);

// Hands a host statement's calls to the runtime while `offload` holds. Returns whether it has any.
bool sendFromDevice(Unit &unit, clang::VarDecl *offload, clang::Stmt *&statement);

} // namespace acccluster
