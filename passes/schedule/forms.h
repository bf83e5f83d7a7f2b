// Finds the forms that are worth having.
#pragma once

#include "forms/forms.h"

namespace acccluster {

// Besides the iteration as it is: a tile of them, with or without staging, lanes, and a team.
Forms findForms(const Kernel &kernel, llvm::Function &iteration);

} // namespace acccluster
