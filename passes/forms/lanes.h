// Lanes: on a CPU, a tile's row of iterations are the elements of vectors. They may take different
// branches. Until they join again, blocks run in a fixed order, each for the lanes that reached it.
#pragma once

#include "forms/variation.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"

namespace acccluster {

class Lanes {
public:
  // The iteration's loops are in simplified and LCSSA form.
  Lanes(const Kernel &kernel, llvm::Function &iteration);

  // As Variation::lockstepAxes, and 0 if the iteration cannot run in lanes.
  unsigned axes() const { return possibleAxes; }
  const Variation &variation() const { return differences; }
  bool differ(const llvm::Value *value) const { return differences.of(value) & ACC_TILE_ALONG_X; }

  // Each block comes after those that lead to it, back edges aside. A loop's blocks are together.
  using Blocks = llvm::SmallVector<llvm::BasicBlock *>;
  const Blocks &order() const { return blocks; }
  // The masked blocks, in that order, by the block at which their lanes join; null for the return.
  const llvm::MapVector<llvm::BasicBlock *, Blocks> &stretches() const { return stretchesByJoin; }
  llvm::BasicBlock *joinAfter(llvm::BasicBlock *block) const;
  const llvm::LoopInfo &loops() const { return nest; }
  // Whether only some of the lanes may reach it at a time.
  bool isMasked(const llvm::BasicBlock *block) const { return masked.contains(block); }

  // Whether an integer or a pointer differs by the same step from each lane to the next.
  bool isLinear(const llvm::Value *value) const { return steps.contains(value); }

  // Whether it is a load that gives each lane the same value all through a loop. It is still in the
  // loop since a condition guards it, so a lane makes it when it first gets there.
  bool isRepeated(const llvm::Instruction &instruction) const;

  // Whether an inner loop has something that the driver cannot vectorise along the loop.
  bool hasScalarLoop() const;
  // Whether lanes are likely to beat what the driver makes of the plain loop.
  bool pay() const;
  int64_t cost() const; // about how many simple operations an iteration takes
  bool isWide() const;  // it computes in doubles
  bool diverge() const { return !masked.empty(); }

private:
  void addBlocks(const llvm::Loop *loop, llvm::ArrayRef<llvm::BasicBlock *> candidates);
  void findDivergence();
  std::optional<int64_t> stepOf(llvm::Instruction &instruction) const;
  void findSteps();
  bool fits(llvm::Instruction &instruction) const;
  bool isScattered(llvm::Instruction &access) const;
  bool driverVectorises(llvm::BasicBlock &block) const;

  const Kernel &kernel;
  llvm::Function &iteration;
  Variation differences;
  llvm::LoopInfo nest;
  llvm::PostDominatorTree joins;
  Blocks blocks;
  llvm::MapVector<llvm::BasicBlock *, Blocks> stretchesByJoin;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 8> masked;
  llvm::DenseMap<const llvm::Value *, int64_t> steps; // 0 where only the launch knows
  unsigned possibleAxes = 0;
};

// The name of the OpenCL builtin that it calls, or nothing.
llvm::StringRef builtinOf(const llvm::Instruction &instruction);

} // namespace acccluster
