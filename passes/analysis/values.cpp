// The translator's part for straight-line code.
#include "analysis/translator.h"
#include "markers.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace acccluster {

static unsigned bitsOf(const Value *value) {
  return value->getType()->isIntegerTy() ? value->getType()->getIntegerBitWidth() : 64;
}

Node Translator::translate(Value *value, BasicBlock *at) {
  if (!value->getType()->isIntOrPtrTy() || bitsOf(value) > 64)
    return nodes.unknown(value);
  if (auto *constant = dyn_cast<ConstantInt>(value))
    return nodes.constant(constant->getSExtValue());
  if (std::optional<size_t> loop = kernel.numberOf(value, Parameter::Index))
    return nodes.index(*loop);
  if (std::optional<size_t> scalar = kernel.numberOf(value, Parameter::Scalar))
    return nodes.scalar(*scalar);
  if (isa<Argument, ConstantPointerNull>(value))
    return nodes.constant(0);
  if (!isa<Instruction>(value))
    return nodes.unknown(value);
  // A value that depends on itself, other than as a loop's counter, is unknown.
  auto [entry, isNew] = translated.try_emplace({value, at}, nodes.unknown(value));
  if (!isNew)
    return entry->second;
  Node node = instruction(cast<Instruction>(value), at);
  return translated[{value, at}] = node;
}

bool Translator::varies(Node node) const {
  return nodes.contains(node, [](Node, const acc_node &part) {
    return (part.operation >= ACC_OP_INDEX && part.operation <= ACC_OP_EITHER) ||
           part.operation == ACC_OP_ELEMENT;
  });
}

Node Translator::wrapped(Value *value, BasicBlock *at, bool isSigned) {
  Node node = translate(value, at);
  if (isSigned && kernel.numberOf(value, Parameter::Scalar))
    return node;
  return nodes.wrap(node, bitsOf(value), isSigned);
}

Node Translator::instruction(Instruction *instruction, BasicBlock *at) {
  if (isa<SExtInst, ZExtInst>(instruction))
    return wrapped(instruction->getOperand(0), at, isa<SExtInst>(instruction));
  if (isa<TruncInst, FreezeInst>(instruction))
    return translate(instruction->getOperand(0), at);
  if (isa<FPToSIInst, FPToUIInst>(instruction))
    return wholeNumber(instruction->getOperand(0), at).value_or(nodes.unknown(instruction));
  if (isa<CmpInst>(instruction))
    return nodes.between(nodes.constant(0), nodes.constant(1), instruction);
  if (auto *operation = dyn_cast<BinaryOperator>(instruction))
    return arithmetic(operation, at);
  if (auto *step = dyn_cast<GEPOperator>(instruction))
    return address(step, at);
  if (auto *select = dyn_cast<SelectInst>(instruction))
    return choice(select, at);
  if (auto *read = dyn_cast<LoadInst>(instruction))
    return load(read, at);
  if (auto *phi = dyn_cast<PHINode>(instruction))
    return loops.isLoopHeader(phi->getParent()) ? recurrence(phi, at) : merge(phi, at);
  return isa<CallInst>(instruction) ? call(cast<CallInst>(instruction), at)
                                    : nodes.unknown(instruction);
}

// value & mask, for a mask that is the same in every iteration.
static std::optional<Node> lowBits(Nodes &nodes, Node value, Node mask, BinaryOperator *operation) {
  Node period = nodes.add(mask, nodes.constant(1));
  Node shifted = nodes.add(nodes.binary(ACC_OP_REMAINDER, value, period), period);
  Node modulo = nodes.binary(ACC_OP_REMAINDER, shifted, period);
  Node bounded = nodes.between(nodes.constant(0), mask, operation);
  if (std::optional<int64_t> constant = nodes.valueOf(mask)) {
    if (*constant < 0)
      return std::nullopt;
    return isMask_64(*constant) && !nodes.isUnknown(value) ? modulo : bounded;
  }
  // At launch: the period is a power of two if it divides a large one. A negative mask can leave
  // anything.
  Node excess = nodes.binary(ACC_OP_REMAINDER, nodes.constant(int64_t{1} << 59), period);
  Node minusOne = nodes.constant(-1);
  Node regular = nodes.when(nodes.multiply(excess, minusOne), modulo);
  Node positive =
      nodes.either(regular, nodes.when(nodes.add(excess, minusOne), bounded), operation);
  Node anything = nodes.between(nodes.constant(INT64_MIN), nodes.constant(INT64_MAX), operation);
  Node allowed = nodes.when(mask, positive);
  return nodes.either(allowed, nodes.when(nodes.subtract(minusOne, mask), anything), operation);
}

Node Translator::arithmetic(BinaryOperator *operation, BasicBlock *at) {
  Value *left = operation->getOperand(0), *right = operation->getOperand(1);
  auto of = [&](Value *operand) { return translate(operand, at); };
  auto divide = [&](acc_operation kind, bool isSigned) {
    Node dividend = wrapped(left, at, isSigned);
    return nodes.binary(kind, dividend, wrapped(right, at, isSigned));
  };
  Node a = of(left), b = of(right);
  std::optional<int64_t> constant = nodes.valueOf(b);
  bool isShift = constant && *constant >= 0 && *constant < 62;
  switch (operation->getOpcode()) {
  case Instruction::Add:
    return nodes.add(a, b);
  case Instruction::Sub:
    return nodes.subtract(a, b);
  case Instruction::Mul:
    return nodes.multiply(a, b);
  case Instruction::SDiv:
  case Instruction::UDiv:
    return divide(ACC_OP_DIVIDE, operation->getOpcode() == Instruction::SDiv);
  case Instruction::SRem:
  case Instruction::URem:
    return divide(ACC_OP_REMAINDER, operation->getOpcode() == Instruction::SRem);
  case Instruction::Shl:
    if (isShift)
      return nodes.multiply(a, nodes.constant(int64_t{1} << *constant));
    break;
  case Instruction::LShr:
    if (isShift)
      return nodes.binary(ACC_OP_DIVIDE, wrapped(left, at, false),
                          nodes.constant(int64_t{1} << *constant));
    break;
  case Instruction::AShr:
    // Rounding down is rounding towards zero once the low bits are gone.
    if (isShift) {
      Node whole = wrapped(left, at, true), divisor = nodes.constant(int64_t{1} << *constant);
      Node below = nodes.binary(ACC_OP_MINIMUM, whole, nodes.constant(0));
      Node bias = nodes.binary(ACC_OP_MAXIMUM, nodes.multiply(below, divisor),
                               nodes.subtract(nodes.constant(1), divisor));
      return nodes.binary(ACC_OP_DIVIDE, nodes.add(whole, bias), divisor);
    }
    break;
  case Instruction::And:
    if (Node mask = wrapped(right, at, true); !varies(mask))
      if (std::optional<Node> low = lowBits(nodes, a, mask, operation))
        return *low;
    break;
  default:
    break;
  }
  return nodes.unknown(operation);
}

Node Translator::address(GEPOperator *step, BasicBlock *at) {
  SmallMapVector<Value *, APInt, 4> terms;
  APInt constant(64, 0);
  if (!step->collectOffset(kernel.function->getDataLayout(), 64, terms, constant))
    return nodes.unknown(step);
  Node offset = translate(step->getPointerOperand(), at);
  for (auto &[subscript, scale] : terms) {
    Node term = wrapped(subscript, at, true);
    offset = nodes.add(offset, nodes.multiply(term, nodes.constant(scale.getSExtValue())));
  }
  return nodes.add(offset, nodes.constant(constant.getSExtValue()));
}

Node Translator::call(CallInst *call, BasicBlock *at) {
  if (isCallTo(call, marker::subscript)) {
    auto found = assumed.find(call);
    return found != assumed.end() ? found->second
                                  : translate(call->getArgOperand(marker::SubscriptValue), at);
  }
  if (isCallTo(call, intrinsic::follow)) {
    Node slot = translate(call->getArgOperand(3), at);
    return nodes.multiply(slot, translate(call->getArgOperand(1), at));
  }
  if (auto *extreme = dyn_cast<MinMaxIntrinsic>(call)) {
    Node left = wrapped(extreme->getLHS(), at, extreme->isSigned());
    return nodes.binary(ICmpInst::isLT(extreme->getPredicate()) ? ACC_OP_MINIMUM : ACC_OP_MAXIMUM,
                        left, wrapped(extreme->getRHS(), at, extreme->isSigned()));
  }
  if (call->getIntrinsicID() != Intrinsic::abs)
    return nodes.unknown(call);
  return nodes.magnitude(wrapped(call->getArgOperand(0), at, true));
}

Node Translator::choice(SelectInst *select, BasicBlock *at) {
  Value *left = nullptr, *right = nullptr;
  SelectPatternFlavor flavor = select->getType()->isIntegerTy()
                                   ? matchSelectPattern(select, left, right).Flavor
                                   : SPF_UNKNOWN;
  if (SelectPatternResult::isMinOrMax(flavor)) {
    bool isSigned = flavor == SPF_SMIN || flavor == SPF_SMAX;
    Node first = wrapped(left, at, isSigned);
    return nodes.binary(flavor == SPF_SMIN || flavor == SPF_UMIN ? ACC_OP_MINIMUM : ACC_OP_MAXIMUM,
                        first, wrapped(right, at, isSigned));
  }
  Node yes = translate(select->getTrueValue(), at), no = translate(select->getFalseValue(), at);
  if (yes == no)
    return yes;
  yes = under(yes, select->getCondition(), true, at);
  return nodes.either(yes, under(no, select->getCondition(), false, at), select);
}

Node Translator::merge(PHINode *phi, BasicBlock *at) {
  std::optional<Node> any;
  BasicBlock *fork = dominators.getNode(phi->getParent())->getIDom()->getBlock();
  for (auto [incoming, from] : zip(phi->incoming_values(), phi->blocks())) {
    if (isa<UndefValue>(incoming))
      continue;
    Node node = guardWithin(guardByEdge(translate(incoming, at), from, phi->getParent(), at), from,
                            fork, at);
    any = any ? nodes.either(*any, node, phi) : node;
  }
  return any ? *any : nodes.unknown(phi);
}

} // namespace acccluster
