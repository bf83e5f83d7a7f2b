// Teams: a work-group runs one iteration. Its work-items share out the free inner loops, and all
// of them run the code round those, so they take the same branches and may meet at barriers.
#pragma once

#include "forms/forms.h"

namespace acccluster {

Team makeTeam(const Kernel &kernel, llvm::Function &iteration);

} // namespace acccluster
