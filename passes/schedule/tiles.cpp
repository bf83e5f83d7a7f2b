#include "schedule/tiles.h"

#include "opencl/roots.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace acccluster {
namespace {

constexpr unsigned bothAxes = ACC_TILE_ALONG_X | ACC_TILE_ALONG_Y;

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

// A CPU's driver vectorises a loop of plain iterations itself. If they have loops or reduce, it
// needs the lanes spelled out.
acc_tile cpuTile(const Kernel &kernel, const Profile &profile, unsigned axes) {
  if (!profile.hasLoops && kernel.reductions.empty())
    return {1, 1};
  if (!profile.hasLoops || (axes & sharingAxes(profile)) != bothAxes)
    return within({8, 1}, axes, 8, profile);
  return within({16, 8}, axes, 128 / registersOf(profile), profile);
}

} // namespace

void followUses(const Value *start, function_ref<bool(const Value *)> visit) {
  for (SmallVector<const Value *> pending{start}; !pending.empty();)
    if (const Value *value = pending.pop_back_val(); visit(value))
      append_range(pending, value->users());
}

bool canRunTogether(const Kernel &kernel, const Function &iteration) {
  return none_of(
             kernel.arrays,
             [](const KernelArray &array) { return array.flags & (ACC_SCRATCH | ACC_REDUCED); }) &&
         none_of(instructions(iteration), [](const Instruction &at) {
           return isa<AllocaInst>(at) || at.isAtomic() ||
                  (isa<CallInst>(at) && at.getType()->isVoidTy());
         });
}

Variation::Variation(const Kernel &kernel, const Function &iteration) {
  auto spread = [&](unsigned parameter, unsigned along) {
    followUses(iteration.getArg(parameter), [&](const Value *value) {
      return (std::exchange(axes[value], axes.lookup(value) | along) & along) != along;
    });
  };
  for (const KernelLoop &loop : kernel.loops)
    if (loop.axis < 2 && !(loop.flags & ACC_SERIAL)) {
      lockstep |= 1U << loop.axis;
      spread(loop.parameter, 1U << loop.axis);
    }
  for (const KernelReduction &reduction : kernel.reductions)
    spread(reduction.parameter, bothAxes);
  if (!canRunTogether(kernel, iteration))
    lockstep = 0;
  for (const Instruction &instruction : instructions(iteration))
    if (instruction.isTerminator())
      lockstep &= ~of(&instruction);
    else if (const auto *store = dyn_cast<StoreInst>(&instruction))
      lockstep &= of(store->getPointerOperand());
}

Tiles chooseTiles(const Kernel &kernel, Function &iteration, bool isStaged) {
  Variation variation(kernel, iteration);
  Profile profile = profileOf(kernel, iteration, variation);
  unsigned axes = variation.lockstepAxes();
  return {axes,
          isStaged ? within({8, 8}, axes, 64 / registersOf(profile), profile)
                   : gpuTile(profile, axes),
          cpuTile(kernel, profile, axes)};
}

} // namespace acccluster
