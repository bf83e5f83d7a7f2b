// The translator's part for the loops inside an iteration.
#include "analysis/translator.h"
#include "markers.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"

using namespace llvm;

namespace acccluster {

static const SCEVAddRecExpr *steadyRecurrence(ScalarEvolution &evolution, Value *value,
                                              const Loop *loop) {
  auto *phi = dyn_cast<PHINode>(value);
  if (!phi || phi->getParent() != loop->getHeader() || !loop->getLoopPreheader() ||
      !evolution.isSCEVable(phi->getType()))
    return nullptr;
  const auto *recurrence = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(phi));
  return recurrence && recurrence->getLoop() == loop && recurrence->isAffine() ? recurrence
                                                                               : nullptr;
}

Node Translator::recurrence(PHINode *phi, BasicBlock *at) {
  const Loop *loop = loops.getLoopFor(phi->getParent());
  const SCEVAddRecExpr *steady = steadyRecurrence(evolution, phi, loop);
  if (!steady)
    return nodes.unknown(phi);
  Value *first = phi->getIncomingValueForBlock(loop->getLoopPreheader());
  Node start = translate(first, at), step = fromEvolution(steady->getStepRecurrence(evolution), at);
  // When only the start moves with outer loops, as in a triangle, the start plus the count would
  // overshoot the limit, since intervals forget that the two move against each other.
  auto moves = [&](Node node) {
    return nodes.contains(node, ACC_OP_INDEX) || nodes.contains(node, ACC_OP_COUNTER);
  };
  std::optional<Trips> trips = tripsOf(loop, at);
  if (trips && trips->variable == phi && isPastTest(loop, *trips, at)) {
    bool goesUp = nodes.valueOf(step) > 0;
    Node low = goesUp ? trips->first : trips->last, high = goesUp ? trips->last : trips->first;
    // So it is with the rows of a sparse matrix. An empty one must not claim its neighbour's first.
    if (nodes.contains(start, ACC_OP_ELEMENT) && nodes.contains(trips->last, ACC_OP_ELEMENT))
      return nodes.when(nodes.subtract(high, low), nodes.between(low, high, phi));
    if (moves(start) && !moves(trips->last))
      return nodes.between(low, high, phi);
  }
  return nodes.add(start, nodes.multiply(step, counter(loop, at)));
}

// Whether each round computes the same value afresh, as it does for k < ends[i].
bool Translator::isSteady(Value *value, const Loop *loop, BasicBlock *at, int depth) {
  constexpr int mostDepth = 12;
  auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction || !loop->contains(instruction))
    return true;
  auto isOperandSteady = [&](Value *operand) { return isSteady(operand, loop, at, depth + 1); };
  if (depth == mostDepth)
    return false;
  if (isCallTo(instruction, marker::subscript))
    return isOperandSteady(instruction->getOperand(marker::SubscriptValue));
  if (!isa<BinaryOperator, CastInst, GetElementPtrInst, LoadInst>(instruction) ||
      !all_of(instruction->operands(), isOperandSteady))
    return false;
  if (!isa<LoadInst>(instruction))
    return true;
  Node loaded = translate(instruction, at);
  return nodes.all()[loaded].operation == ACC_OP_ELEMENT;
}

bool Translator::isPastTest(const Loop *loop, const Trips &trips, BasicBlock *at) const {
  return loop->contains(at) && dominators.properlyDominates(trips.test, at);
}

Node Translator::counter(const Loop *loop, BasicBlock *at) {
  std::optional<Trips> trips = tripsOf(loop, at);
  if (!trips)
    return nodes.unknown(loop);
  if (isPastTest(loop, *trips, at))
    return nodes.counter(trips->count, loop);
  Node passes = nodes.binary(ACC_OP_MAXIMUM, trips->count, nodes.constant(0));
  return loop->contains(at) ? nodes.counter(nodes.add(passes, nodes.constant(1)), loop)
                            : nodes.between(nodes.constant(0), passes, loop);
}

std::optional<Translator::Trips> Translator::tripsOf(const Loop *loop, BasicBlock *at) {
  SmallVector<BasicBlock *> tests;
  loop->getExitingBlocks(tests);
  for (BasicBlock *test : tests) {
    if (!loop->getLoopLatch() || !dominators.dominates(test, loop->getLoopLatch()) ||
        loops.getLoopFor(test) != loop)
      continue;
    if (std::optional<Trips> trips = comparedTrips(loop, test, at))
      return trips;
    const SCEV *count = evolution.getExitCount(loop, test);
    if (!isa<SCEVCouldNotCompute>(count))
      return Trips{test, nodes.wrap(fromEvolution(count, at),
                                    evolution.getTypeSizeInBits(count->getType()), false)};
  }
  return std::nullopt;
}

// ScalarEvolution's count for `i < limit` is max(first, limit) - first, whose interval is loose. A
// counter's count may be negative, so the plain difference will do.
std::optional<Translator::Trips> Translator::comparedTrips(const Loop *loop, BasicBlock *test,
                                                           BasicBlock *at) {
  auto *branch = dyn_cast<BranchInst>(test->getTerminator());
  auto *comparison = branch ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
  if (!comparison || comparison->isEquality() ||
      !comparison->getOperand(0)->getType()->isIntegerTy())
    return std::nullopt;
  CmpInst::Predicate goesOn = loop->contains(branch->getSuccessor(0))
                                  ? comparison->getPredicate()
                                  : comparison->getInversePredicate();
  Value *variable = comparison->getOperand(0), *limit = comparison->getOperand(1);
  bool isSigned = comparison->isSigned();
  if (auto *widened = dyn_cast<SExtInst>(variable); widened && isSigned)
    variable = widened->getOperand(0);
  const SCEVAddRecExpr *steady = steadyRecurrence(evolution, variable, loop);
  const auto *constant =
      steady ? dyn_cast<SCEVConstant>(steady->getStepRecurrence(evolution)) : nullptr;
  int64_t step = constant ? constant->getAPInt().getSExtValue() : 0;
  bool goesUp = ICmpInst::isLT(goesOn) || ICmpInst::isLE(goesOn);
  if (step == 0 || (step > 0) != goesUp)
    return std::nullopt;
  bool isLoaded = isSteady(limit, loop, at) && nodes.contains(translate(limit, at), ACC_OP_ELEMENT);
  if (!isLoaded && (!isSigned || !evolution.isLoopInvariant(evolution.getSCEV(limit), loop)))
    return std::nullopt;
  auto *phi = cast<PHINode>(variable);
  auto *next =
      dyn_cast<OverflowingBinaryOperator>(phi->getIncomingValueForBlock(loop->getLoopLatch()));
  bool neverWraps =
      isSigned ? next && next->hasNoSignedWrap() : step == 1 && goesOn == CmpInst::ICMP_ULT;
  if (!neverWraps)
    return std::nullopt;
  Node first = wrapped(phi->getIncomingValueForBlock(loop->getLoopPreheader()), at, isSigned);
  Node last = wrapped(limit, at, isSigned);
  if (CmpInst::isStrictPredicate(goesOn))
    last = nodes.add(last, nodes.constant(goesUp ? -1 : 1));
  Node stride = nodes.constant(std::abs(step));
  Node span = goesUp ? nodes.subtract(last, first) : nodes.subtract(first, last);
  return Trips{test, nodes.binary(ACC_OP_DIVIDE, nodes.add(span, stride), stride), phi, first,
               last};
}

Node Translator::fromEvolution(const SCEV *expression, BasicBlock *at) {
  auto read = [&](const SCEV *operand, bool isSigned) {
    return nodes.wrap(fromEvolution(operand, at), evolution.getTypeSizeInBits(operand->getType()),
                      isSigned);
  };
  auto fold = [&](acc_operation operation, std::optional<bool> isSigned) {
    std::optional<Node> all;
    for (const SCEV *operand : expression->operands()) {
      Node node = isSigned ? read(operand, *isSigned) : fromEvolution(operand, at);
      all = all ? nodes.binary(operation, *all, node) : node;
    }
    return *all;
  };
  if (evolution.getTypeSizeInBits(expression->getType()) > 64)
    return nodes.unknown(expression);
  switch (expression->getSCEVType()) {
  case scConstant:
    return nodes.constant(cast<SCEVConstant>(expression)->getAPInt().getSExtValue());
  case scUnknown:
    return translate(cast<SCEVUnknown>(expression)->getValue(), at);
  case scTruncate:
  case scPtrToInt:
  case scAddExpr:
    return fold(ACC_OP_ADD, std::nullopt);
  case scSignExtend:
  case scZeroExtend:
    return fold(ACC_OP_ADD, expression->getSCEVType() == scSignExtend);
  case scMulExpr:
    return fold(ACC_OP_MULTIPLY, std::nullopt);
  case scUDivExpr:
    return fold(ACC_OP_DIVIDE, false);
  case scSMaxExpr:
  case scUMaxExpr:
    return fold(ACC_OP_MAXIMUM, expression->getSCEVType() == scSMaxExpr);
  case scSMinExpr:
  case scUMinExpr:
  case scSequentialUMinExpr:
    return fold(ACC_OP_MINIMUM, expression->getSCEVType() == scSMinExpr);
  case scAddRecExpr:
    if (const auto *steady = cast<SCEVAddRecExpr>(expression); steady->isAffine()) {
      Node start = fromEvolution(steady->getStart(), at),
           step = fromEvolution(steady->getOperand(1), at);
      return nodes.add(start, nodes.multiply(step, counter(steady->getLoop(), at)));
    }
    [[fallthrough]];
  default:
    return nodes.unknown(expression);
  }
}

bool Translator::isUnconditional(BasicBlock *block) const {
  if (const Loop *loop = loops.getLoopFor(block))
    return loop->getExitingBlock() && loop->getLoopLatch() && loop->getLoopPreheader() &&
           dominators.dominates(block, loop->getLoopLatch()) &&
           isUnconditional(loop->getLoopPreheader());
  return all_of(*kernel.function, [&](BasicBlock &exit) {
    return !isa<ReturnInst>(exit.getTerminator()) || dominators.dominates(block, &exit);
  });
}

bool Translator::alwaysRuns(BasicBlock *block, Node offset) {
  // A hint may be wrong, and then its check should say so, before the runtime blames the mapping.
  auto isAssumed = [&](Node part, const acc_node &) { return promises.contains(part); };
  if (!isUnconditional(block) || (!promises.empty() && nodes.contains(offset, isAssumed)))
    return false;
  for (const Loop *loop = loops.getLoopFor(block); loop; loop = loop->getParentLoop()) {
    Node rounds = counter(loop, block);
    acc_node details = nodes.all()[rounds];
    if (details.operation != ACC_OP_COUNTER)
      return false;
    bool neverEmpty = nodes.valueOf(details.a) > 0;
    if (!neverEmpty &&
        (nodes.contains(offset, ACC_OP_ELEMENT) ||
         !nodes.contains(offset, [&](Node part, const acc_node &) { return part == rounds; })))
      return false;
  }
  return true;
}

} // namespace acccluster
