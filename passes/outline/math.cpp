// Maps libm, and LLVM's intrinsics for it, to OpenCL's builtins.
#include "outline/outline.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace acccluster {
namespace {

bool hasSameName(StringRef name) {
  static constexpr StringLiteral names[] = {
      "acos",  "acosh",     "asin",  "asinh",     "atan",  "atan2",   "atanh", "cbrt",
      "ceil",  "cos",       "cosh",  "erf",       "erfc",  "exp",     "exp10", "exp2",
      "expm1", "fabs",      "fdim",  "floor",     "fma",   "fmax",    "fmin",  "fmod",
      "hypot", "ilogb",     "ldexp", "lgamma",    "log",   "log10",   "log1p", "log2",
      "logb",  "nextafter", "pow",   "remainder", "rint",  "round",   "sin",   "sinh",
      "sqrt",  "tan",       "tanh",  "tgamma",    "trunc", "copysign"};
  return is_contained(names, name);
}

StringRef builtinFor(StringRef name) {
  return StringSwitch<StringRef>(name)
      .Cases({"nearbyint", "roundeven"}, "rint")
      .Case("scalbn", "ldexp")
      .Case("powi", "pown")
      .Case("fmuladd", "fma")
      .Cases({"maxnum", "maximumnum"}, "fmax")
      .Cases({"minnum", "minimumnum"}, "fmin")
      .Default(hasSameName(name) ? name : "");
}

class MathLowering {
public:
  explicit MathLowering(CallInst *call) : call(call), b(call), operands(call->args()) {}

  // The call's value, or for a void call anything but null.
  Value *lower(StringRef name) {
    if (operands.empty() || !operands[0]->getType()->isFloatingPointTy())
      return integerFunction(name);
    Value *x = operands[0];
    if (auto *power = dyn_cast<ConstantFP>(operands.back());
        name == "pow" && power && power->isExactlyValue(2))
      return b.CreateFMul(x, x);
    if (StringRef builtin = builtinFor(name); !builtin.empty())
      return callBuiltin(b, builtin, call->getType(), operands);
    if (name == "lround" || name == "llround")
      return b.CreateFPToSI(apply("round", x), call->getType());
    if (name == "lrint" || name == "llrint")
      return b.CreateFPToSI(apply("rint", x), call->getType());
    if (name == "sincos")
      return twoResults(apply("sin", x), apply("cos", x));
    if (name == "modf")
      return twoResults(
          apply("copysign",
                {b.CreateSelect(is(x, fcInf), zero(x), b.CreateFSub(x, apply("trunc", x))), x}),
          apply("trunc", x));
    if (name == "frexp")
      return frexp(x);
    return classification(name, x);
  }

private:
  Value *apply(StringRef name, ArrayRef<Value *> arguments) {
    return callBuiltin(b, name, arguments[0]->getType(), arguments);
  }
  Value *is(Value *x, FPClassTest test) { return b.createIsFPClass(x, test); }
  static Value *zero(Value *like) { return Constant::getNullValue(like->getType()); }

  Value *integerFunction(StringRef name) {
    if (call->getCalledFunction() && call->getCalledFunction()->isIntrinsic())
      return nullptr;
    if (operands.size() == 1 && is_contained({"abs", "labs", "llabs", "imaxabs"}, name))
      return b.CreateBinaryIntrinsic(Intrinsic::abs, operands[0], b.getFalse());
    return nullptr;
  }

  Value *classification(StringRef name, Value *x) {
    name.consume_front("__");
    if (name == "isnan" || name == "finite")
      return b.CreateZExt(is(x, name == "isnan" ? fcNan : fcFinite), call->getType());
    return name == "isinf" ? b.CreateZExt(is(x, fcInf), call->getType()) : nullptr;
  }

  Value *frexp(Value *x) {
    Value *exponent = b.CreateAdd(callBuiltin(b, "ilogb", b.getInt32Ty(), x), b.getInt32(1));
    exponent = b.CreateSelect(is(x, fcZero | fcInf | fcNan), b.getInt32(0), exponent);
    return twoResults(apply("ldexp", {x, b.CreateNeg(exponent)}), exponent);
  }

  // An intrinsic returns both. libm stores the last, or both.
  Value *twoResults(Value *first, Value *second) {
    if (call->getType()->isStructTy())
      return b.CreateInsertValue(b.CreateInsertValue(PoisonValue::get(call->getType()), first, 0),
                                 second, 1);
    if (operands.size() == 3)
      b.CreateStore(first, operands[1]);
    b.CreateStore(second, operands.back());
    return first;
  }

  CallInst *call;
  IRBuilder<> b;
  SmallVector<Value *, 3> operands;
};

} // namespace

bool lowerMathCall(CallInst *call, StringRef name) {
  if (name.consume_front("llvm."))
    name = name.take_until([](char c) { return c == '.'; });
  else if (call->arg_size() > 0 && call->getArgOperand(0)->getType()->isFloatTy())
    name.consume_back("f");
  Value *result = MathLowering(call).lower(name);
  if (!result)
    return false;
  if (!call->getType()->isVoidTy())
    call->replaceAllUsesWith(result);
  call->eraseFromParent();
  return true;
}

} // namespace acccluster
