// The expressions for builtins and intrinsics.
#include "forms/forms.h"
#include "opencl/expressions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace acccluster {

std::string Expressions::call(CallInst *call, std::optional<unsigned> member) {
  StringRef callee = call->getCalledOperand()->getName();
  auto operand = [&](unsigned n) { return name(call->getArgOperand(n)); };
  if (callee == intrinsic::follow)
    return operand(1) + " ? (" + operand(3) + " - " + operand(2) + ") * (long)" + operand(1) +
           " : acc_find_row(" + operand(0) + ", " + operand(4) + ")";
  if (callee == intrinsic::lane || callee == intrinsic::lanes)
    return callee == intrinsic::lane ? "get_local_id(0)" : "ACC_GROUP_SIZE";
  if (callee.consume_front(intrinsic::builtin)) {
    SmallVector<std::string> arguments;
    for (Value *argument : call->args())
      arguments.push_back(argument->getType()->isIntegerTy() ? "(int)" + name(argument)
                                                             : name(argument));
    StringRef function = callee.split('.').first;
    return ((function == "fma" && isLoose(call) ? "loose_" : "") + function + "(" +
            join(arguments, ", ") + ")")
        .str();
  }
  if (call->getIntrinsicID() == Intrinsic::is_fpclass)
    return classTest(call);
  Type *type = call->arg_empty() ? nullptr : call->getArgOperand(0)->getType();
  if (!type || !type->isIntegerTy() || !type->isIntegerTy(containerBits(type)))
    return unsupported(call);
  return integerIntrinsic(call, member);
}

std::string Expressions::integerIntrinsic(CallInst *call, std::optional<unsigned> member) {
  Type *type = call->getArgOperand(0)->getType();
  std::string bits = std::to_string(type->getIntegerBitWidth());
  std::string a = name(call->getArgOperand(0)), b = name(call->getArgOperand(call->arg_size() > 1));
  std::string signedA = "(" + spellSignedType(type) + ")" + a,
              signedB = "(" + spellSignedType(type) + ")" + b;
  if (auto *checked = dyn_cast<WithOverflowInst>(call)) {
    Instruction::BinaryOps operation = checked->getBinaryOp();
    std::string sign = operation == Instruction::Add   ? " + "
                       : operation == Instruction::Sub ? " - "
                                                       : " * ";
    std::string result = name(call, 0), x = checked->isSigned() ? signedA : a,
                y = checked->isSigned() ? signedB : b;
    if (member == 0)
      return asWideUnsigned(checked->getLHS()) + sign + asWideUnsigned(checked->getRHS());
    if (checked->isSigned())
      result = "(" + spellSignedType(type) + ")" + result;
    if (operation == Instruction::Mul)
      return "mul_hi(" + x + ", " + y +
             ") != " + (checked->isSigned() ? "-(" + result + " < 0)" : "0");
    return (operation == Instruction::Add ? "add_sat(" : "sub_sat(") + x + ", " + y +
           ") != " + result;
  }
  switch (call->getIntrinsicID()) {
  case Intrinsic::abs:
    return "abs(" + signedA + ")";
  case Intrinsic::smin:
    return "min(" + signedA + ", " + signedB + ")";
  case Intrinsic::smax:
    return "max(" + signedA + ", " + signedB + ")";
  case Intrinsic::umin:
    return "min(" + a + ", " + b + ")";
  case Intrinsic::umax:
    return "max(" + a + ", " + b + ")";
  case Intrinsic::ctpop:
    return "popcount(" + a + ")";
  case Intrinsic::ctlz:
    return "clz(" + a + ")";
  case Intrinsic::cttz:
    return "popcount((" + spellType(type) + ")(~" + a + " & (" + a + " - 1)))";
  case Intrinsic::fshl:
  case Intrinsic::fshr: {
    bool isLeft = call->getIntrinsicID() == Intrinsic::fshl;
    std::string by = "(" + name(call->getArgOperand(2)) + " % " + bits + ")",
                rest = "(" + bits + " - " + by + ")";
    return by + " ? " + a + " << " + (isLeft ? by : rest) + " | " + b + " >> " +
           (isLeft ? rest : by) + " : " + (isLeft ? a : b);
  }
  case Intrinsic::bswap: {
    unsigned bytes = type->getIntegerBitWidth() / 8;
    return "as_" + spellType(type) + "(as_uchar" + std::to_string(bytes) + "(" + a + ").s" +
           StringRef("76543210").take_back(bytes).str() + ")";
  }
  default:
    return unsupported(call);
  }
}

std::string Expressions::classTest(CallInst *call) {
  std::string x = name(call->getArgOperand(0));
  auto wanted = FPClassTest(cast<ConstantInt>(call->getArgOperand(1))->getZExtValue());
  const std::pair<FPClassTest, std::string> classes[] = {
      {fcInf, "isinf(" + x + ")"},
      {fcNormal, "isnormal(" + x + ")"},
      {fcSubnormal, "isfinite(" + x + ") && !isnormal(" + x + ") && " + x + " != 0"},
      {fcZero, x + " == 0"}};
  SmallVector<std::string> tests;
  if (wanted & fcNan)
    tests.push_back("isnan(" + x + ")");
  for (const auto &[both, test] : classes)
    if ((wanted & both) == both)
      tests.push_back("(" + test + ")");
    else if (wanted & both)
      tests.push_back(
          formatv("({0} && {1}signbit({2}))", test, wanted & both & fcNegative ? "" : "!", x));
  return tests.empty() ? "false" : join(tests, " || ");
}

} // namespace acccluster
