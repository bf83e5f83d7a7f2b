// The routine directive. Clang never sees a well-formed one: it would refuse a routine with a
// static table, one with no level, and a name that is declared only later.
#pragma once

#include "frontend/tokens.h"
#include "frontend/unit.h"

namespace acccluster {

// Whether these tokens were such a directive.
bool liftRoutine(Tokens tokens, Lifted &lifted);

// At the end of the file: a marker for each routine.
Statements markRoutines(Unit &unit);

} // namespace acccluster
