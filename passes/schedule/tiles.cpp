#include "schedule/tiles.h"

#include "roots.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace acccluster {
namespace {

// The code that takes an iteration's time: its inner loops if it has any.
struct Profile {
  bool hasLoops = false;
  int64_t size = 0, stores = 0;
  int64_t loads[bothAxes + 1] = {}; // by variation
  int64_t carried = 0;              // values that each iteration of a tile keeps round a loop
  SmallPtrSet<Value *, 8> arrays;
};

Profile profileOf(const Kernel &kernel, Function &iteration, const Variation &variation) {
  LoopInfo loops{DominatorTree(iteration)};
  Profile profile;
  profile.hasLoops = !loops.empty();
  for (Instruction &instruction : instructions(iteration)) {
    if (profile.hasLoops && !loops.getLoopFor(instruction.getParent()))
      continue;
    profile.size++;
    profile.carried += isa<PHINode>(instruction) && variation.of(&instruction) &&
                       loops.isLoopHeader(instruction.getParent());
    Value *pointer = accessedPointer(&instruction);
    if (!pointer || spaceOf(kernel, pointer) != Space::Global)
      continue;
    profile.arrays.insert_range(rootsOf(pointer));
    ++(isa<StoreInst>(instruction) ? profile.stores : profile.loads[variation.of(pointer)]);
  }
  return profile;
}

// The axes along which neighbours make some of the same loads.
unsigned sharingAxes(const Profile &profile) {
  unsigned axes = 0;
  for (unsigned varying = 0; varying < bothAxes; varying++)
    if (profile.loads[varying])
      axes |= bothAxes & ~varying;
  return axes;
}

// Halves the longer side until the tile has at most `cells` iterations.
acc_tile within(acc_tile tile, unsigned axes, int64_t cells, const Profile &profile) {
  constexpr int64_t mostInstructions = 1600;
  tile = {axes & ACC_TILE_ALONG_X ? tile.x : 1, axes & ACC_TILE_ALONG_Y ? tile.y : 1};
  while (tile.x * tile.y > std::max<int64_t>(1, std::min(cells, mostInstructions / profile.size)))
    (tile.x > tile.y ? tile.x : tile.y) /= 2;
  return tile;
}

int64_t registersOf(const Profile &profile) {
  return std::max<int64_t>(1, profile.carried + profile.loads[bothAxes] + profile.stores);
}

acc_tile gpuTile(const Profile &profile, unsigned axes) {
  if (unsigned sharing = axes & sharingAxes(profile); profile.hasLoops)
    return within({4, 4}, sharing, 16 / registersOf(profile), profile);
  // Rows share a stencil's loads. With few streams, a unit also needs more loads in flight.
  int64_t streams = std::max<int64_t>(profile.arrays.size(), 2 * profile.stores);
  bool isWideStencil = profile.loads[bothAxes] >= 8 * streams;
  int64_t cells = isWideStencil || streams == 1 ? 4 : streams <= 6 ? 2 : 1;
  return within({4, 4}, axes & ACC_TILE_ALONG_Y ? ACC_TILE_ALONG_Y : axes, cells, profile);
}

} // namespace

acc_tile chooseGpuTile(const Kernel &kernel, Function &iteration, const Variation &variation,
                       bool isStaged) {
  Profile profile = profileOf(kernel, iteration, variation);
  unsigned axes = variation.lockstepAxes();
  return isStaged ? within({8, 8}, axes, 64 / registersOf(profile), profile)
                  : gpuTile(profile, axes);
}

// A second vector hides the latency of what a loop carries, unless lanes would wait for each other.
acc_tile chooseCpuTile(const Kernel &kernel, Function &iteration, const Lanes &lanes) {
  if (!lanes.pay())
    return {1, 1};
  Profile profile = profileOf(kernel, iteration, lanes.variation());
  bool carriesLittle = profile.hasLoops && !lanes.diverge() && registersOf(profile) <= 4;
  acc_tile tile = {!lanes.isWide() || carriesLittle ? 16 : 8, 1};
  if (profile.hasLoops && (lanes.axes() & sharingAxes(profile)) == bothAxes)
    tile.y = bit_floor(std::max<uint64_t>(1, 8 / registersOf(profile)));
  return tile;
}

} // namespace acccluster
