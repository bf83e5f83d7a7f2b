// Teams: a work-group runs one iteration. Its work-items share out the free inner loops, and all
// of them run the code round those, so they take the same branches and may meet at barriers.
#pragma once

#include "kernel.h"

namespace acccluster {

namespace intrinsic {
inline constexpr char lane[] = "acc.lane";        // which of the team this work-item is
inline constexpr char lanes[] = "acc.lanes";      // how many they are
inline constexpr char barrier[] = "acc.barrier";  // for global memory too
inline constexpr char combine[] = "acc.combine."; // then a type. (reducer, type, part): the total
} // namespace intrinsic

struct Team {
  llvm::Function *function = nullptr; // null if there is nothing to share out; the caller erases it
  bool isContiguous = false; // its work-items are neighbours in memory, where tiles' are not
};

Team makeTeam(const Kernel &kernel, llvm::Function &iteration);

} // namespace acccluster
