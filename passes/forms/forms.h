// The forms in which a kernel's source has its iteration. schedule/ finds them, opencl/ prints
// them, and the runtime picks one when it builds.
#pragma once

#include "forms/lanes.h"

#include "llvm/ADT/SetVector.h"

namespace acccluster {

struct StagedLoad {
  llvm::LoadInst *load;
  llvm::SetVector<llvm::Instruction *> address; // the loop's instructions that compute it, in order
};

// A loop of one block.
struct StagedLoop {
  llvm::BasicBlock *block, *before;
  llvm::Value *last; // its last iteration's number, computed in `before`
  llvm::SmallVector<std::pair<llvm::PHINode *, int64_t>, 1> counters; // with their steps
  llvm::SmallVector<StagedLoad, 2> loads;
};

using StagedLoops = llvm::SmallVector<StagedLoop, 1>;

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

struct Forms {
  llvm::Function *iteration;
  acc_specialties specialties = {};
  StagedLoops stagedLoops = {};
  Team team = {};
};

} // namespace acccluster
