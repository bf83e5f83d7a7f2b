// Prints the parts of reductions. Types are of enum acc_type, and reducers of enum acc_reducer.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <string>

namespace acccluster {

std::string spellReducedType(int64_t type);
std::string spellIdentity(int64_t reducer, int64_t type);
std::string spellCombination(int64_t reducer, int64_t type, const std::string &a,
                             const std::string &b);

// A local array with an element for each `item` of a group.
struct Parts {
  std::string name;
  int64_t reducer, type;
};

// Statements that leave each array's total in its first element, for item 0 to read.
std::string spellTree(llvm::ArrayRef<Parts> arrays);

} // namespace acccluster
