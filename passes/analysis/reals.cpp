// The translator's part for integers that pass through floating point, as in fmax(i - 1, 0).
#include "analysis/translator.h"

#include "llvm/ADT/APSInt.h"

using namespace llvm;

namespace acccluster {

// Each level may have two operands, and nothing remembers their nodes.
constexpr int mostRealDepth = 6;

static StringRef builtinOf(const Value *value) {
  const auto *call = dyn_cast<CallInst>(value);
  StringRef name = call && call->getCalledFunction() ? call->getCalledFunction()->getName() : "";
  return name.consume_front(intrinsic::builtin) ? name.split('.').first : "";
}

static std::optional<int64_t> integerIn(const ConstantFP &constant) {
  APSInt integer(64, /*isUnsigned=*/false);
  bool isExact = false;
  constant.getValue().convertToInteger(integer, APFloat::rmTowardZero, &isExact);
  return isExact ? std::optional(integer.getSExtValue()) : std::nullopt;
}

// With p bits of precision, rounding moves an integer x by |x| / 2^p at most, so a small one stays.
static Node rounded(Nodes &nodes, Node exact, const Instruction *result) {
  Node scale = nodes.constant(int64_t{1} << result->getType()->getFPMantissaWidth());
  Node error = nodes.magnitude(nodes.binary(ACC_OP_DIVIDE, exact, scale));
  return nodes.add(exact, nodes.between(nodes.negate(error), error, result));
}

std::optional<Node> Translator::wholeNumber(Value *real, BasicBlock *at, int depth) {
  if (auto *constant = dyn_cast<ConstantFP>(real)) {
    std::optional<int64_t> integer = integerIn(*constant);
    return integer ? std::optional(nodes.constant(*integer)) : std::nullopt;
  }
  auto *operation = dyn_cast<Instruction>(real);
  if (!operation || depth == mostRealDepth ||
      !(real->getType()->isFloatTy() || real->getType()->isDoubleTy()))
    return std::nullopt;
  if (isa<SIToFPInst, UIToFPInst>(operation)) {
    Value *integer = operation->getOperand(0);
    int bits = int(integer->getType()->getIntegerBitWidth());
    if (bits > 64)
      return std::nullopt;
    Node node = wrapped(integer, at, isa<SIToFPInst>(operation));
    return bits <= real->getType()->getFPMantissaWidth() ? node : rounded(nodes, node, operation);
  }
  auto operand = [&](unsigned n) { return wholeNumber(operation->getOperand(n), at, depth + 1); };
  StringRef builtin = builtinOf(operation);
  if (isa<FPExtInst>(operation) ||
      is_contained({"floor", "ceil", "trunc", "round", "rint"}, builtin))
    return operand(0);
  if (builtin == "fabs") {
    std::optional<Node> value = operand(0);
    return value ? std::optional(nodes.magnitude(*value)) : std::nullopt;
  }
  bool adds = operation->getOpcode() == Instruction::FAdd;
  if (!adds && operation->getOpcode() != Instruction::FSub && builtin != "fmin" &&
      builtin != "fmax")
    return std::nullopt;
  std::optional<Node> left = operand(0), right = operand(1);
  if (!left || !right)
    return std::nullopt;
  if (!builtin.empty())
    return nodes.binary(builtin == "fmin" ? ACC_OP_MINIMUM : ACC_OP_MAXIMUM, *left, *right);
  return rounded(nodes, nodes.add(*left, adds ? *right : nodes.negate(*right)), operation);
}

} // namespace acccluster
