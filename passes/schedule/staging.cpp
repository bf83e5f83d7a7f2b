#include "schedule/staging.h"

#include "roots.h"
#include "simplify.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace acccluster {
namespace {

// With more, a group's strips would not fit in local memory.
constexpr size_t mostLoads = 4;

class Stager {
public:
  Stager(const Kernel &kernel, Function &function)
      : kernel(kernel), function(function), analyses(function),
        evolution(analyses.get<ScalarEvolutionAnalysis>()), variation(kernel, function) {
    for (Instruction &instruction : instructions(function))
      if (auto *store = dyn_cast<StoreInst>(&instruction))
        written.insert_range(rootsOf(store->getPointerOperand()));
  }

  StagedLoops find() {
    StagedLoops loops;
    if (variation.lockstepAxes() == (ACC_TILE_ALONG_X | ACC_TILE_ALONG_Y) &&
        kernel.loops.size() == 2 && kernel.reductions.empty() &&
        none_of(instructions(function), [&](const Instruction &at) { return steers(at); }))
      for (Loop *loop : analyses.get<LoopAnalysis>().getLoopsInPreorder())
        if (std::optional<StagedLoop> staged = stage(*loop))
          loops.push_back(*staged);
    return loops;
  }

private:
  std::optional<StagedLoop> stage(Loop &loop) {
    if (loop.getNumBlocks() != 1 || !loop.getLoopPreheader() ||
        !evolution.hasLoopInvariantBackedgeTakenCount(&loop))
      return std::nullopt;
    StagedLoop staged{loop.getHeader(), loop.getLoopPreheader(), nullptr, {}, {}};
    for (PHINode &carried : staged.block->phis())
      if (std::optional<int64_t> step = stepOf(carried, loop))
        staged.counters.emplace_back(&carried, *step);
    unsigned axes = 0;
    for (Instruction &instruction : *staged.block) {
      StagedLoad load{dyn_cast<LoadInst>(&instruction), {}};
      if (load.load && isShared(load.load) && trace(load.load->getPointerOperand(), staged, load)) {
        staged.loads.push_back(load);
        axes |= variation.of(load.load);
      }
    }
    if (axes != variation.lockstepAxes() || staged.loads.size() > mostLoads)
      return std::nullopt;
    staged.last = SCEVExpander(evolution, "staged")
                      .expandCodeFor(evolution.getBackedgeTakenCount(&loop), nullptr,
                                     staged.before->getTerminator());
    return staged;
  }

  // Work-items with no iteration skip its own loads, so those must not decide what else happens.
  bool steers(const Instruction &load) const {
    SmallPtrSet<const Value *, 16> reached;
    if (isa<LoadInst>(load) && variation.of(&load) == variation.lockstepAxes())
      followUses(&load, [&](const Value *value) { return reached.insert(value).second; });
    return any_of(reached, [](const Value *value) {
      return value->getType()->isPointerTy() || cast<Instruction>(value)->isIntDivRem();
    });
  }

  std::optional<int64_t> stepOf(PHINode &carried, const Loop &loop) {
    const auto *counter = carried.getType()->isIntegerTy(32) || carried.getType()->isIntegerTy(64)
                              ? dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(&carried))
                              : nullptr;
    const auto *step = counter && counter->getLoop() == &loop
                           ? dyn_cast<SCEVConstant>(counter->getStepRecurrence(evolution))
                           : nullptr;
    return step ? std::optional(step->getAPInt().getSExtValue()) : std::nullopt;
  }

  bool isShared(LoadInst *load) const {
    Type *type = load->getType();
    bool isWord =
        type->isFloatTy() || type->isDoubleTy() || type->isIntegerTy(32) || type->isIntegerTy(64);
    return isWord && has_single_bit(variation.of(load)) &&
           spaceOf(kernel, load->getPointerOperand()) == Space::Global &&
           none_of(rootsOf(load->getPointerOperand()),
                   [&](Value *root) { return written.contains(root); });
  }

  // Whether the value for any iteration follows from the counters alone.
  static bool trace(Value *value, const StagedLoop &loop, StagedLoad &load) {
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || instruction->getParent() != loop.block ||
        load.address.contains(instruction))
      return true;
    if (isa<PHINode>(instruction))
      return is_contained(make_first_range(loop.counters), instruction);
    return !instruction->mayReadFromMemory() &&
           all_of(instruction->operands(),
                  [&](Value *operand) { return trace(operand, loop, load); }) &&
           load.address.insert(instruction);
  }

  const Kernel &kernel;
  Function &function;
  Analyses analyses;
  ScalarEvolution &evolution;
  Variation variation;
  SmallPtrSet<Value *, 4> written;
};

} // namespace

StagedLoops findStagedLoops(const Kernel &kernel, Function &iteration) {
  return Stager(kernel, iteration).find();
}

} // namespace acccluster
