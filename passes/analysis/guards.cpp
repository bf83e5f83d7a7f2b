// The translator's part for conditions. Leaving one out is always safe.
#include "analysis/translator.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace acccluster {

// Each level can double the cases that the runtime works through.
constexpr int mostGuardDepth = 4;

Node Translator::guard(Node node, BasicBlock *block) {
  return guardWithin(node, block, &kernel.function->getEntryBlock(), block);
}

Node Translator::guardWithin(Node node, BasicBlock *block, BasicBlock *outermost, BasicBlock *at) {
  for (BasicBlock *inner = block; inner != outermost;) {
    BasicBlock *outer = dominators.getNode(inner)->getIDom()->getBlock();
    if (inner->getSinglePredecessor() == outer)
      node = guardByEdge(node, outer, inner, at);
    inner = outer;
  }
  return node;
}

Node Translator::guardByEdge(Node node, BasicBlock *from, BasicBlock *to, BasicBlock *at) {
  auto *branch = dyn_cast<BranchInst>(from->getTerminator());
  const Loop *loop = loops.getLoopFor(from);
  // A loop's own test is in its counter, and a test in a loop that has ended was of another round.
  if (!branch || branch->isUnconditional() || branch->getSuccessor(0) == branch->getSuccessor(1) ||
      (loop && (loop->isLoopExiting(from) || !loop->contains(at))))
    return node;
  return under(node, branch->getCondition(), branch->getSuccessor(0) == to, at);
}

Node Translator::under(Node node, Value *condition, bool holds, BasicBlock *at, int depth) {
  Value *left = nullptr, *right = nullptr;
  if (auto *comparison = dyn_cast<ICmpInst>(condition))
    return underComparison(node, comparison, holds, at);
  if (depth == mostGuardDepth)
    return node;
  if (match(condition, m_Not(m_Value(left))))
    return under(node, left, !holds, at, depth + 1);
  bool isAnd = match(condition, m_LogicalAnd(m_Value(left), m_Value(right)));
  if (!isAnd && !match(condition, m_LogicalOr(m_Value(left), m_Value(right))))
    return node;
  Node first = under(node, left, holds, at, depth + 1);
  if (isAnd == holds)
    return under(first, right, holds, at, depth + 1);
  Node second = under(node, right, holds, at, depth + 1);
  return first == node || second == node ? node : nodes.either(first, second, condition);
}

Node Translator::underComparison(Node node, ICmpInst *comparison, bool holds, BasicBlock *at) {
  CmpInst::Predicate relation =
      holds ? comparison->getPredicate() : comparison->getInversePredicate();
  if (!comparison->getOperand(0)->getType()->isIntegerTy())
    return node;
  bool isSigned = !CmpInst::isUnsigned(relation);
  Node left = wrapped(comparison->getOperand(0), at, isSigned);
  Node above = nodes.subtract(left, wrapped(comparison->getOperand(1), at, isSigned));
  // A test of scalars alone narrows no share, and would make a plan for each of their values.
  if (nodes.isUnknown(above) ||
      (!nodes.contains(above, ACC_OP_INDEX) && !nodes.contains(above, ACC_OP_COUNTER)))
    return node;
  Node below = nodes.multiply(above, nodes.constant(-1));
  auto strictly = [&](Node difference) {
    return nodes.when(nodes.add(difference, nodes.constant(-1)), node);
  };
  if (relation == CmpInst::ICMP_EQ)
    return nodes.when(below, nodes.when(above, node));
  if (relation == CmpInst::ICMP_NE) {
    Node greater = strictly(above);
    return nodes.either(greater, strictly(below), comparison);
  }
  Node difference = ICmpInst::isGT(relation) || ICmpInst::isGE(relation) ? above : below;
  return CmpInst::isStrictPredicate(relation) ? strictly(difference) : nodes.when(difference, node);
}

} // namespace acccluster
