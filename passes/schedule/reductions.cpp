#include "schedule/reductions.h"

#include "markers.h"
#include "simplify.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace acccluster {
namespace {

struct Operator {
  acc_reducer reducer;
  bool isSigned = false;
  bool operator!=(Operator other) const {
    return reducer != other.reducer || isSigned != other.isSigned;
  }
};

std::optional<Operator> operatorOfCall(const CallInst &call, unsigned operand) {
  if (const auto *extreme = dyn_cast<MinMaxIntrinsic>(&call))
    return Operator{ICmpInst::isGT(extreme->getPredicate()) ? ACC_MAX : ACC_MIN,
                    extreme->isSigned()};
  StringRef name = call.getCalledOperand()->getName();
  if (!name.consume_front(intrinsic::builtin))
    return std::nullopt;
  name = name.split('.').first;
  if (name == "fmax" || name == "fmin")
    return Operator{name == "fmax" ? ACC_MAX : ACC_MIN};
  return name == "fma" && operand == 2 ? std::optional(Operator{ACC_SUM}) : std::nullopt;
}

// What the user does to a partial result that it takes as this operand.
std::optional<Operator> operatorOf(const Use &use) {
  const auto *user = cast<Instruction>(use.getUser());
  switch (user->getOpcode()) {
  case Instruction::Sub:
  case Instruction::FSub:
    return use.getOperandNo() ? std::nullopt : std::optional(Operator{ACC_SUM});
  case Instruction::Add:
  case Instruction::FAdd:
    return Operator{ACC_SUM};
  case Instruction::Mul:
  case Instruction::FMul:
    return Operator{ACC_PRODUCT};
  case Instruction::And:
    return Operator{ACC_BIT_AND};
  case Instruction::Or:
    return Operator{ACC_BIT_OR};
  case Instruction::Xor:
    return Operator{ACC_BIT_XOR};
  case Instruction::Call:
    return operatorOfCall(*cast<CallInst>(user), use.getOperandNo());
  default:
    return std::nullopt;
  }
}

std::optional<acc_type> typeOf(const Type *type, bool isSigned) {
  if (type->isFloatTy() || type->isDoubleTy())
    return type->isFloatTy() ? ACC_FLOAT : ACC_DOUBLE;
  if (type->isIntegerTy(32))
    return isSigned ? ACC_INT32 : ACC_UINT32;
  return type->isIntegerTy(64) ? std::optional(isSigned ? ACC_INT64 : ACC_UINT64) : std::nullopt;
}

// An operator takes one partial result. A choice is between partial results alone.
bool takesRightOperands(const InnerReduction &reduction, Instruction *step) {
  auto isPartial = [&](Value *value) {
    return isa<Instruction>(value) && reduction.steps.contains(cast<Instruction>(value));
  };
  if (auto *choice = dyn_cast<SelectInst>(step))
    return isPartial(choice->getTrueValue()) && isPartial(choice->getFalseValue());
  if (isa<PHINode>(step) && step != reduction.carried)
    return all_of(step->operands(), isPartial);
  return count_if(step->operands(), isPartial) == 1;
}

std::optional<InnerReduction> asReduction(PHINode &carried, const Loop &loop) {
  InnerReduction reduction{&carried, ACC_SUM, ACC_DOUBLE, {}};
  std::optional<Operator> only;
  reduction.steps.insert(&carried);
  for (size_t next = 0; next < reduction.steps.size(); next++)
    for (const Use &use : reduction.steps[next]->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      if (!loop.contains(user))
        continue;
      reduction.steps.insert(user);
      if (isa<PHINode, SelectInst>(user))
        continue;
      std::optional<Operator> own = operatorOf(use);
      if (!own || (only && *only != *own))
        return std::nullopt;
      only = own;
    }
  std::optional<acc_type> type = only ? typeOf(carried.getType(), only->isSigned) : std::nullopt;
  if (!type || !all_of(reduction.steps,
                       [&](Instruction *step) { return takesRightOperands(reduction, step); }))
    return std::nullopt;
  reduction.reducer = only->reducer;
  reduction.type = *type;
  return reduction;
}

bool roundsInOrder(const InnerReduction &reduction) {
  return reduction.type >= ACC_FLOAT && reduction.reducer <= ACC_PRODUCT &&
         any_of(reduction.steps, [](const Instruction *step) {
           return !isa<PHINode, SelectInst>(step) && !step->hasAllowReassoc();
         });
}

bool leavesOnlyTotals(const FreeLoop &free) {
  BasicBlock *latch = free.loop->getLoopLatch();
  return all_of(free.loop->getExitBlock()->phis(), [&](PHINode &left) {
    Value *value = left.getIncomingValueForBlock(latch);
    return free.loop->isLoopInvariant(value) ||
           any_of(free.reductions, [&](const InnerReduction &reduction) {
             return reduction.carried->getIncomingValueForBlock(latch) == value;
           });
  });
}

} // namespace

std::optional<FreeLoop> asFreeLoop(Loop &loop, ScalarEvolution &evolution) {
  if (!loop.isLoopSimplifyForm() || loop.getExitingBlock() != loop.getLoopLatch() ||
      !loop.getExitBlock() || !evolution.hasLoopInvariantBackedgeTakenCount(&loop))
    return std::nullopt;
  FreeLoop free{&loop, {}, {}};
  for (PHINode &carried : loop.getHeader()->phis()) {
    const auto *counter = evolution.isSCEVable(carried.getType())
                              ? dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(&carried))
                              : nullptr;
    if (std::optional<InnerReduction> reduction = asReduction(carried, loop))
      free.reductions.push_back(*reduction);
    else if (counter && counter->getLoop() == &loop && counter->isAffine())
      free.counters.push_back(&carried);
    else
      return std::nullopt;
  }
  free.stores = any_of(loop.blocks(), [](const BasicBlock *block) {
    return any_of(*block, [](const Instruction &at) { return at.mayWriteToMemory(); });
  });
  bool isPromised = getOptionalIntLoopAttribute(&loop, marker::independentLoop) == 1;
  if (!leavesOnlyTotals(free) ||
      (!isPromised && (free.stores || any_of(free.reductions, roundsInOrder))))
    return std::nullopt;
  return free;
}

void loosenReductions(Function &iteration) {
  Analyses analyses(iteration);
  analyses.run("loop-simplify,lcssa");
  for (Loop *loop : analyses.get<LoopAnalysis>().getLoopsInPreorder())
    if (std::optional<FreeLoop> free = asFreeLoop(*loop, analyses.get<ScalarEvolutionAnalysis>()))
      for (const InnerReduction &reduction : free->reductions)
        for (Instruction *step : reduction.steps)
          if (isa<FPMathOperator>(step))
            step->setHasAllowReassoc(true);
}

} // namespace acccluster
