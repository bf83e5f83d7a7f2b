#include "schedule/teams.h"

#include "forms/variation.h"
#include "roots.h"
#include "schedule/reductions.h"
#include "simplify.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace acccluster {
namespace {

// A free loop, with what sharing it out needs already computed before it.
struct SharedLoop : FreeLoop {
  bool isContiguous = false;
  Value *last = nullptr; // its last iteration's number
  SmallVector<Value *, 2> steps = {};
};

using SharedLoops = SmallVector<SharedLoop, 2>;

bool anyContiguous(const SharedLoops &loops) {
  return any_of(loops, [](const SharedLoop &loop) { return loop.isContiguous; });
}

class LoopFinder {
public:
  LoopFinder(const Kernel &kernel, Function &function)
      : analyses(function), evolution(analyses.get<ScalarEvolutionAnalysis>()),
        variation(kernel, function) {}

  bool findsAny() { return !choose(analyses.get<LoopAnalysis>().getTopLevelLoops()).empty(); }

  SharedLoops find() {
    SharedLoops chosen = choose(analyses.get<LoopAnalysis>().getTopLevelLoops());
    SCEVExpander expander(evolution, "team");
    for (SharedLoop &shared : chosen) {
      Instruction *before = shared.loop->getLoopPreheader()->getTerminator();
      Type *word = Type::getInt64Ty(before->getContext());
      shared.last = expander.expandCodeFor(
          evolution.getNoopOrZeroExtend(evolution.getBackedgeTakenCount(shared.loop), word), word,
          before);
      for (PHINode *counter : shared.counters)
        shared.steps.push_back(expander.expandCodeFor(
            cast<SCEVAddRecExpr>(evolution.getSCEV(counter))->getStepRecurrence(evolution), nullptr,
            before));
    }
    return chosen;
  }

private:
  // The outermost, unless one inside it is contiguous.
  SharedLoops choose(ArrayRef<Loop *> loops) {
    SharedLoops chosen;
    for (Loop *loop : loops) {
      SharedLoops inner = choose(loop->getSubLoops());
      std::optional<FreeLoop> free = asFreeLoop(*loop, evolution);
      if (free && !anyContiguous(inner))
        chosen.push_back({*free, isContiguous(*loop)});
      else
        chosen.append(inner);
    }
    return chosen;
  }

  // Whether it walks along a row that belongs to the iteration.
  bool isContiguous(const Loop &loop) {
    for (BasicBlock *block : loop.blocks())
      for (Instruction &instruction : *block) {
        Value *pointer = accessedPointer(&instruction);
        const auto *walk = pointer ? dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(pointer)) : nullptr;
        if (walk && walk->getLoop() == &loop && (variation.of(pointer) & ACC_TILE_ALONG_X) &&
            walk->getStepRecurrence(evolution) == evolution.getElementSize(&instruction))
          return true;
      }
    return false;
  }

  Analyses analyses;
  ScalarEvolution &evolution;
  Variation variation;
};

Value *callWord(IRBuilderBase &b, StringRef name) {
  return callIntrinsic(b, name, b.getInt64Ty(), {});
}
void meet(IRBuilderBase &b) { callIntrinsic(b, intrinsic::barrier, b.getVoidTy(), {}); }

Value *advance(IRBuilderBase &b, Value *counter, Value *step, Value *times) {
  Value *distance = b.CreateMul(step, b.CreateZExtOrTrunc(times, step->getType()));
  return counter->getType()->isPointerTy() ? b.CreatePtrAdd(counter, distance)
                                           : b.CreateAdd(counter, distance);
}

// What the work-items after the first start from.
Value *neutralFor(const InnerReduction &reduction, Value *start) {
  Type *type = start->getType();
  if (reduction.reducer == ACC_PRODUCT)
    return type->isIntegerTy() ? ConstantInt::get(type, 1) : ConstantFP::get(type, 1);
  if (reduction.reducer == ACC_SUM || reduction.reducer == ACC_BIT_XOR)
    return type->isIntegerTy() ? ConstantInt::get(type, 0) : ConstantFP::getNegativeZero(type);
  return start;
}

// Work-item w takes iterations w, w + lanes, and so on; perhaps none.
void shareOut(const SharedLoop &shared) {
  BasicBlock *before = shared.loop->getLoopPreheader(), *header = shared.loop->getHeader(),
             *latch = shared.loop->getLoopLatch(), *exit = shared.loop->getExitBlock();
  BasicBlock *done = BasicBlock::Create(before->getContext(), "", before->getParent(), exit);
  IRBuilder<> entering(before->getTerminator()), repeating(latch->getTerminator()), leaving(done);
  leaving.SetCurrentDebugLocation(repeating.getCurrentDebugLocation());
  leaving.SetInsertPoint(leaving.CreateBr(exit));
  exit->replacePhiUsesWith(latch, done);
  if (shared.stores)
    meet(entering);
  Value *lane = callWord(entering, intrinsic::lane), *lanes = callWord(entering, intrinsic::lanes);
  for (auto [counter, step] : zip(shared.counters, shared.steps)) {
    counter->setIncomingValueForBlock(
        before, advance(entering, counter->getIncomingValueForBlock(before), step, lane));
    counter->setIncomingValueForBlock(latch, advance(repeating, counter, step, lanes));
  }
  for (const InnerReduction &reduction : shared.reductions) {
    Value *start = reduction.carried->getIncomingValueForBlock(before),
          *end = reduction.carried->getIncomingValueForBlock(latch);
    start = entering.CreateSelect(entering.CreateIsNull(lane), start, neutralFor(reduction, start));
    reduction.carried->setIncomingValueForBlock(before, start);
    PHINode *part = PHINode::Create(end->getType(), 2, "", done->begin());
    part->addIncoming(start, before);
    part->addIncoming(end, latch);
    Value *total = callIntrinsic(
        leaving, (intrinsic::combine + Twine(reduction.type)).str(), end->getType(),
        {leaving.getInt64(reduction.reducer), leaving.getInt64(reduction.type), part});
    for (PHINode &left : exit->phis())
      left.replaceUsesOfWith(end, total);
  }
  if (shared.stores)
    meet(leaving);
  PHINode *number = PHINode::Create(lane->getType(), 2, "", header->begin());
  number->addIncoming(lane, before);
  number->addIncoming(repeating.CreateAdd(number, lanes), latch);
  entering.CreateCondBr(entering.CreateICmpULE(lane, shared.last), header, done);
  repeating.CreateCondBr(repeating.CreateICmpULE(number->getIncomingValue(1), shared.last), header,
                         done);
  before->back().eraseFromParent();
  latch->back().eraseFromParent();
}

// The others may still be loading the old value, and may load the new one next.
void leaveToFirst(StoreInst *store) {
  IRBuilder<> b(store);
  meet(b);
  Instruction *rest = store->getNextNode();
  store->moveBefore(SplitBlockAndInsertIfThen(b.CreateIsNull(callWord(b, intrinsic::lane)),
                                              store->getIterator(), false)
                        ->getIterator());
  b.SetInsertPoint(rest);
  meet(b);
}

} // namespace

Team makeTeam(const Kernel &kernel, Function &iteration) {
  if (!canRunTogether(kernel, iteration) || !LoopFinder(kernel, iteration).findsAny())
    return {};
  ValueToValueMapTy copies;
  Function *function = CloneFunction(&iteration, copies);
  LoopFinder finder(kernel, *function);
  SharedLoops loops = finder.find();
  SmallVector<StoreInst *> stores;
  for (Instruction &instruction : instructions(function))
    if (auto *store = dyn_cast<StoreInst>(&instruction);
        store && spaceOf(kernel, store->getPointerOperand()) == Space::Global &&
        none_of(loops, [&](const SharedLoop &shared) { return shared.loop->contains(store); }))
      stores.push_back(store);
  for_each(loops, shareOut);
  for_each(stores, leaveToFirst);
  return {function, anyContiguous(loops)};
}

} // namespace acccluster
