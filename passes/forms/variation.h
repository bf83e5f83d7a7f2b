// What iterations that run in lockstep have in common.
#pragma once

#include "kernel.h"

namespace acccluster {

inline constexpr unsigned bothAxes = ACC_TILE_ALONG_X | ACC_TILE_ALONG_Y;

// Which of a tile's iterations differ in each value.
class Variation {
public:
  Variation(const Kernel &kernel, const llvm::Function &iteration);

  // A set of enum acc_tile_axis.
  unsigned of(const llvm::Value *value) const { return axes.lookup(value); }

  // The axes along which iterations take the same branches and write to different places.
  unsigned lockstepAxes() const { return lockstep; }
  // Those along which they could run together at all.
  unsigned sharedAxes() const { return shared; }

  // Has the value, and all that is computed from it, differ along these axes too.
  void spread(const llvm::Value *value, unsigned along);

private:
  llvm::DenseMap<const llvm::Value *, unsigned> axes;
  unsigned shared = 0, lockstep = 0;
};

// Calls `visit` on the value and on all that is computed from it, while that returns true.
void followUses(const llvm::Value *start, llvm::function_ref<bool(const llvm::Value *)> visit);

// False if an iteration has memory of its own, or does something that must happen just once.
bool canRunTogether(const Kernel &kernel, const llvm::Function &iteration);

} // namespace acccluster
