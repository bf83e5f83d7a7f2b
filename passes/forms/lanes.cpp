#include "forms/lanes.h"

#include "roots.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

#include <cmath>

using namespace llvm;

namespace acccluster {
namespace {

using BlockSet = SmallSetVector<BasicBlock *, 8>;

BlockSet between(BasicBlock *fork, const BasicBlock *join) {
  BlockSet found;
  auto follow = [&](BasicBlock *from) {
    for (BasicBlock *next : successors(from))
      if (next != join)
        found.insert(next);
  };
  follow(fork);
  for (size_t n = 0; n < found.size(); n++)
    follow(found[n]);
  return found;
}

// The blocks that lanes which part at `fork` may pass before they are all together again. They are
// not together in a block that they may reach in different iterations of a loop.
BlockSet apartAfter(BasicBlock *fork, const PostDominatorTree &joins, const LoopInfo &loops) {
  for (const DomTreeNode *join = joins[fork]->getIDom();; join = join->getIDom()) {
    BlockSet region = between(fork, join->getBlock());
    if (!join->getBlock() || none_of(region, [&](const BasicBlock *block) {
          return loops.isLoopHeader(block) && loops[block]->contains(join->getBlock());
        }))
      return region;
  }
}

bool hasVectors(const Type *type) {
  return type->isFloatTy() || type->isDoubleTy() ||
         (type->isIntegerTy() && is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth()));
}

bool rowsAreInnermost(const Kernel &kernel) {
  return kernel.loops.back().axis == 0 || !kernel.mayKeepOrder();
}

double likelyRuns(const BasicBlock *block, const LoopInfo &loops) {
  return std::pow(16, loops.getLoopDepth(block));
}

constexpr double costlyMath = 40, costlyDivision = 16;

bool isCostlyMath(const Instruction &instruction) {
  StringRef name = builtinOf(instruction);
  return !name.empty() && !is_contained({"fma", "fabs", "fmin", "fmax", "sqrt", "floor", "ceil",
                                         "trunc", "rint", "round", "copysign"},
                                        name);
}

// Dividing by a power of two is a multiplication.
bool isCostlyDivision(const Instruction &instruction) {
  if (instruction.getOpcode() != Instruction::FDiv)
    return builtinOf(instruction) == "sqrt";
  const auto *divisor = dyn_cast<ConstantFP>(instruction.getOperand(1));
  return !divisor || !divisor->getValueAPF().getExactInverse(nullptr);
}

double costOf(const Instruction &instruction) {
  if (isCostlyMath(instruction))
    return costlyMath;
  return isCostlyDivision(instruction) ? costlyDivision : 1;
}

} // namespace

StringRef builtinOf(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  StringRef name = call ? call->getCalledOperand()->getName() : "";
  return name.consume_front(intrinsic::builtin) ? name.split('.').first : "";
}

Lanes::Lanes(const Kernel &kernel, Function &iteration)
    : kernel(kernel), iteration(iteration), differences(kernel, iteration), joins(iteration) {
  DominatorTree dominators(iteration);
  nest.analyze(dominators);
  ReversePostOrderTraversal<Function *> forwards(&iteration);
  auto isRegular = [&](const Loop *loop) {
    return loop->isLoopSimplifyForm() && loop->isLCSSAForm(dominators);
  };
  if (!(differences.sharedAxes() & ACC_TILE_ALONG_X) ||
      containsIrreducibleCFG<BasicBlock *>(forwards, nest) ||
      !all_of(nest.getLoopsInPreorder(), isRegular))
    return;
  addBlocks(nullptr, to_vector(forwards));
  findDivergence();
  for (BasicBlock *block : blocks)
    if (isMasked(block))
      stretchesByJoin[joinAfter(block)].push_back(block);
  findSteps();
  if (all_of(instructions(iteration), [&](Instruction &at) { return !differ(&at) || fits(at); }))
    possibleAxes = ACC_TILE_ALONG_X | differences.lockstepAxes();
  // Iterations that write to one place must keep their order, unless they write the same.
  for (Instruction &instruction : instructions(iteration))
    if (auto *store = dyn_cast<StoreInst>(&instruction);
        store && !differ(store->getPointerOperand()) && !isa<Constant>(store->getValueOperand()))
      possibleAxes = 0;
}

void Lanes::addBlocks(const Loop *loop, ArrayRef<BasicBlock *> candidates) {
  for (BasicBlock *block : candidates)
    if (nest[block] == loop)
      blocks.push_back(block);
    else if (nest.isLoopHeader(block) && nest[block]->getParentLoop() == loop)
      addBlocks(nest[block], candidates);
}

// A value that depends on the way that a lane came differs too, and may decide further branches.
void Lanes::findDivergence() {
  SmallPtrSet<BasicBlock *, 8> forks;
  auto splitsLanes = [&](BasicBlock *from) { return isMasked(from) || forks.contains(from); };
  for (size_t known = -1; std::exchange(known, forks.size()) != forks.size();) {
    for (BasicBlock *block : blocks)
      if (differ(block->getTerminator()) && forks.insert(block).second)
        masked.insert_range(apartAfter(block, joins, nest));
    for (BasicBlock *block : blocks)
      if (!nest.isLoopHeader(block) && any_of(predecessors(block), splitsLanes))
        for (PHINode &phi : block->phis())
          differences.spread(&phi, ACC_TILE_ALONG_X);
  }
}

BasicBlock *Lanes::joinAfter(BasicBlock *block) const {
  const DomTreeNode *join = joins[block]->getIDom();
  while (isMasked(join->getBlock()))
    join = join->getIDom();
  return join->getBlock();
}

// Null unless it is linear. Narrow integers are only if they cannot wrap.
std::optional<int64_t> Lanes::stepOf(Instruction &instruction) const {
  if (!all_of(instruction.operands(), [&](Value *at) { return !differ(at) || isLinear(at); }))
    return std::nullopt;
  auto step = [&](unsigned n) { return uint64_t(steps.lookup(instruction.getOperand(n))); };
  bool isKnown = none_of(instruction.operands(),
                         [&](Value *operand) { return differ(operand) && !steps.at(operand); });
  if (auto *address = dyn_cast<GEPOperator>(&instruction)) {
    SmallMapVector<Value *, APInt, 4> terms;
    APInt constant(64, 0);
    address->collectOffset(iteration.getDataLayout(), 64, terms, constant);
    uint64_t total = step(0);
    for (auto &[subscript, scale] : terms)
      total += steps.lookup(subscript) * scale.getZExtValue();
    return isKnown ? total : 0;
  }
  if (isa<SExtInst>(instruction) || (isa<ZExtInst>(instruction) && instruction.hasNonNeg()))
    return step(0);
  if (!isa<OverflowingBinaryOperator>(instruction) ||
      !(instruction.hasNoSignedWrap() || instruction.getType()->isIntegerTy(64)))
    return std::nullopt;
  if (instruction.getOpcode() == Instruction::Add)
    return isKnown ? step(0) + step(1) : 0;
  if (instruction.getOpcode() == Instruction::Sub)
    return isKnown ? step(0) - step(1) : 0;
  Value *factor = instruction.getOperand(differ(instruction.getOperand(0)));
  if (instruction.getOpcode() != Instruction::Mul || differ(factor))
    return std::nullopt;
  auto *constant = dyn_cast<ConstantInt>(factor);
  return constant ? (step(0) + step(1)) * constant->getSExtValue() : 0;
}

void Lanes::findSteps() {
  for (const KernelLoop &loop : kernel.loops) {
    Argument *index = iteration.getArg(loop.parameter);
    if (differ(index) && (loop.isSigned || index->getType()->isIntegerTy(64)))
      steps[index] = loop.step;
  }
  for (BasicBlock *block : blocks)
    for (Instruction &instruction : *block)
      if (std::optional<int64_t> step = differ(&instruction) ? stepOf(instruction) : std::nullopt)
        steps[&instruction] = *step;
}

// A pointer that differs is a vector of offsets from its one root, and a truth value is a mask.
bool Lanes::fits(Instruction &instruction) const {
  auto isAccumulator = [&](Value *value) {
    return kernel.numberOf(value, Parameter::Accumulator).has_value();
  };
  auto isRooted = [&](Value *pointer) {
    Roots roots = rootsOf(pointer);
    return roots.size() == 1 && isa<Argument, GlobalVariable>(roots[0]) && !isAccumulator(roots[0]);
  };
  if (Value *pointer = getLoadStorePointerOperand(&instruction)) {
    Type *type = getLoadStoreType(&instruction);
    if (!hasVectors(type) || type->isIntegerTy(1))
      return false;
    std::optional<size_t> reduction = kernel.numberOf(pointer, Parameter::Accumulator);
    return reduction ? kernel.reductions[*reduction].type < ACC_COMPLEX_FLOAT : isRooted(pointer);
  }
  if (instruction.getType()->isPointerTy())
    return isa<GetElementPtrInst, PHINode, SelectInst>(instruction) && isRooted(&instruction) &&
           all_of(instruction.operands(), [&](Value *operand) {
             return operand->getType()->isPointerTy() ? isRooted(operand)
                                                      : hasVectors(operand->getType());
           });
  if (instruction.isTerminator())
    return hasVectors(instruction.getOperand(0)->getType());
  bool takesMasks =
      instruction.isBitwiseLogicOp() ||
      isa<PHINode, SelectInst, FreezeInst, ZExtInst, SExtInst, UIToFPInst>(instruction);
  return hasVectors(instruction.getType()) && all_of(instruction.operands(), [&](Value *operand) {
           return isa<Function>(operand) ||
                  (hasVectors(operand->getType()) &&
                   (takesMasks || !operand->getType()->isIntegerTy(1) ||
                    (isa<CallInst>(instruction) && isa<Constant>(operand))));
         });
}

// A subscript that is clamped or wraps round is taken to be a row nearly everywhere.
bool Lanes::isScattered(Instruction &access) const {
  Value *pointer = accessedPointer(&access);
  if (!differ(pointer) || spaceOf(kernel, pointer) == Space::Private)
    return false;
  if (isLinear(pointer))
    return steps.at(pointer) != int64_t(accessedType(&access)->getScalarSizeInBits() / 8);
  SmallSetVector<Value *, 16> sources;
  sources.insert(pointer);
  for (size_t n = 0; n < sources.size(); n++)
    if (auto *source = dyn_cast<Instruction>(sources[n]); source && differ(source)) {
      if (isa<LoadInst>(source) || (isa<PHINode>(source) && nest.isLoopHeader(source->getParent())))
        return true;
      sources.insert_range(source->operands());
    }
  return false;
}

// The driver manages a few accesses along rows. In an inner loop, what is scattered over the lanes
// is likely to be a row to it.
bool Lanes::driverVectorises(BasicBlock &block) const {
  constexpr int mostAccesses = 12;
  int accesses = 0, scattered = 0;
  for (Instruction &at : block) {
    if (isCostlyMath(at) || (isa<PHINode>(at) && at.getType()->isFloatingPointTy()))
      return false;
    Value *pointer = accessedPointer(&at);
    if (!pointer)
      continue;
    // That is a reduction, or a subscript that is clamped or wraps round.
    if (differ(pointer) && !isLinear(pointer) && !isScattered(at))
      return false;
    accesses += accessedType(&at)->getScalarSizeInBits() >= 32;
    scattered += isScattered(at);
  }
  const Loop *loop = nest[&block];
  return loop ? loop->getNumBlocks() == 1 && scattered
              : blocks.size() == 1 && accesses <= mostAccesses && rowsAreInnermost(kernel);
}

bool Lanes::isRepeated(const Instruction &instruction) const {
  const auto *load = dyn_cast<LoadInst>(&instruction);
  auto *pointer = load ? dyn_cast<Instruction>(load->getOperand(0)) : nullptr;
  const Loop *loop = nest[instruction.getParent()];
  if (!pointer || !loop || loop->contains(pointer) || !differ(pointer))
    return false;
  Value *root = rootsOf(pointer)[0];
  return none_of(instructions(iteration), [&](Instruction &at) {
    auto *store = dyn_cast<StoreInst>(&at);
    return store && is_contained(rootsOf(store->getPointerOperand()), root);
  });
}

// The driver vectorises a floating-point recurrence only if it is a sum or a product in any order.
bool Lanes::hasScalarLoop() const {
  return any_of(instructions(iteration), [&](const Instruction &at) {
    const Loop *loop = nest[at.getParent()];
    if (!loop || !isa<PHINode>(at) || !at.getType()->isFloatingPointTy())
      return loop && isCostlyMath(at);
    return any_of(at.users(), [&](const User *user) {
      const auto *step = cast<Instruction>(user);
      return loop->contains(step) && !isa<PHINode, SelectInst>(step) &&
             (!isa<FPMathOperator>(step) || !step->hasAllowReassoc() ||
              is_contained({"fmax", "fmin"}, builtinOf(*step)));
    });
  });
}

// Costs are roughly cycles for eight iterations.
bool Lanes::pay() const {
  constexpr double laneCount = 8, scattered = 12;
  double plain = 0, inLanes = 0;
  for (BasicBlock *block : blocks) {
    double own = 0, vector = isMasked(block) ? 2 : 0;
    for (Instruction &at : *block) {
      Value *pointer = accessedPointer(&at);
      if (isLinear(&at) || isa<PHINode>(at) || at.isTerminator() || !(pointer || differ(&at)))
        continue;
      own += isCostlyMath(at) ? costlyMath : 1;
      vector += isCostlyMath(at) ? costlyMath : pointer && isScattered(at) ? scattered : 1;
    }
    plain += likelyRuns(block, nest) * own * (driverVectorises(*block) ? 1 : laneCount);
    inLanes += likelyRuns(block, nest) * vector;
  }
  return possibleAxes && inLanes < 0.8 * plain;
}

int64_t Lanes::cost() const {
  double total = 0;
  for (const Instruction &at : instructions(iteration))
    if (at.getType()->isFloatingPointTy() || at.mayReadOrWriteMemory() || at.isIntDivRem())
      total += likelyRuns(at.getParent(), nest) * costOf(at);
  return int64_t(std::min<double>(total, INT32_MAX));
}

bool Lanes::isWide() const {
  return any_of(instructions(iteration),
                [&](const Instruction &at) { return differ(&at) && at.getType()->isDoubleTy(); });
}

} // namespace acccluster
