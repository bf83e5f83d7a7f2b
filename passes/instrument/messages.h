// The buffers of the host's MPI calls.
#pragma once

#include "instrument/host.h"

namespace acccluster {

// Returns false, and does nothing, unless the operand is a buffer that the runtime follows.
bool hookMessageBuffer(Host &host, llvm::CallBase *call, unsigned number);

} // namespace acccluster
