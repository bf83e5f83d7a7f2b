// Expands complex multiplication, division and complex.h into real arithmetic. Finite values give
// what libm gives, up to rounding; Annex G's rules for infinities are not followed.
#include "outline/outline.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace acccluster {
namespace {

struct Complex {
  Value *re, *im;
};

class Arithmetic {
public:
  Arithmetic(CallInst *call, Type *real) : b(call), real(real) {}

  Value *number(double value) { return ConstantFP::get(real, value); }
  Value *add(Value *x, Value *y) { return b.CreateFAdd(x, y); }
  Value *subtract(Value *x, Value *y) { return b.CreateFSub(x, y); }
  Value *times(Value *x, Value *y) { return b.CreateFMul(x, y); }
  Value *over(Value *x, Value *y) { return b.CreateFDiv(x, y); }
  Value *apply(StringRef name, ArrayRef<Value *> x) { return callBuiltin(b, name, real, x); }
  Complex choose(Value *test, Complex yes, Complex no) {
    return {b.CreateSelect(test, yes.re, no.re), b.CreateSelect(test, yes.im, no.im)};
  }

  Value *abs(Complex z) { return apply("hypot", {z.re, z.im}); }
  Value *arg(Complex z) { return apply("atan2", {z.im, z.re}); }
  Complex timesI(Complex z) { return {b.CreateFNeg(z.im), z.re}; }
  Complex overI(Complex z) { return {z.im, b.CreateFNeg(z.re)}; }

  Complex multiply(Complex x, Complex y) {
    return {subtract(times(x.re, y.re), times(x.im, y.im)),
            add(times(x.re, y.im), times(x.im, y.re))};
  }

  // Scaled by the divisor's larger part, so that its square does not overflow.
  Complex divide(Complex x, Complex y) {
    Value *scale = apply("fmax", {apply("fabs", y.re), apply("fabs", y.im)});
    Complex unit{over(y.re, scale), over(y.im, scale)};
    Value *norm = add(times(unit.re, y.re), times(unit.im, y.im));
    Complex product = multiply(x, {unit.re, b.CreateFNeg(unit.im)});
    return {over(product.re, norm), over(product.im, norm)};
  }

  Complex exp(Complex z) {
    Value *size = apply("exp", z.re);
    return {times(size, apply("cos", z.im)), times(size, apply("sin", z.im))};
  }
  Complex log(Complex z) { return {apply("log", abs(z)), arg(z)}; }

  Complex pow(Complex x, Complex y) {
    return choose(b.CreateFCmpOEQ(abs(x), number(0)), {number(0), number(0)},
                  exp(multiply(y, log(x))));
  }

  Complex sqrt(Complex z) {
    Value *larger = apply("sqrt", times(add(abs(z), apply("fabs", z.re)), number(0.5)));
    Value *smaller = b.CreateSelect(b.CreateFCmpOEQ(larger, number(0)), number(0),
                                    over(apply("fabs", z.im), add(larger, larger)));
    Complex root = choose(b.CreateFCmpOGE(z.re, number(0)), {larger, smaller}, {smaller, larger});
    return {root.re, apply("copysign", {root.im, z.im})};
  }

  Complex sinh(Complex z) {
    return {times(apply("sinh", z.re), apply("cos", z.im)),
            times(apply("cosh", z.re), apply("sin", z.im))};
  }
  Complex cosh(Complex z) {
    return {times(apply("cosh", z.re), apply("cos", z.im)),
            times(apply("sinh", z.re), apply("sin", z.im))};
  }

  // From tanh and tan of the parts, which stay finite where sinh and cosh do not.
  Complex tanh(Complex z) {
    Value *h = apply("tanh", z.re), *t = apply("tan", z.im);
    return divide({h, t}, {number(1), times(h, t)});
  }

  std::optional<Complex> unary(StringRef name, Complex z) {
    if (name == "cabs" || name == "carg")
      return Complex{name == "cabs" ? abs(z) : arg(z), nullptr};
    if (name == "creal" || name == "cimag")
      return Complex{name == "creal" ? z.re : z.im, nullptr};
    if (name == "conj")
      return Complex{z.re, b.CreateFNeg(z.im)};
    if (name == "csin" || name == "ctan")
      return overI(name == "csin" ? sinh(timesI(z)) : tanh(timesI(z)));
    if (name == "ccos")
      return cosh(timesI(z));
    auto function = StringSwitch<Complex (Arithmetic::*)(Complex)>(name)
                        .Case("cexp", &Arithmetic::exp)
                        .Case("clog", &Arithmetic::log)
                        .Case("csqrt", &Arithmetic::sqrt)
                        .Case("csinh", &Arithmetic::sinh)
                        .Case("ccosh", &Arithmetic::cosh)
                        .Case("ctanh", &Arithmetic::tanh)
                        .Default(nullptr);
    return function ? std::optional((this->*function)(z)) : std::nullopt;
  }

  std::optional<Complex> binary(StringRef name, Complex x, Complex y) {
    if (name == "__muldc3" || name == "__mulsc3")
      return multiply(x, y);
    if (name == "__divdc3" || name == "__divsc3")
      return divide(x, y);
    return name == "cpow" ? std::optional(pow(x, y)) : std::nullopt;
  }

  // The host's calling convention passes a complex number as two reals, a vector or an array.
  void unpack(Value *value, SmallVectorImpl<Value *> &parts) {
    if (value->getType() == real)
      return parts.push_back(value);
    for (unsigned i : {0, 1})
      parts.push_back(value->getType()->isVectorTy() ? b.CreateExtractElement(value, i)
                                                     : b.CreateExtractValue(value, i));
  }

  Value *pack(Complex z, Type *type) {
    if (!z.im)
      return z.re;
    Value *whole = PoisonValue::get(type);
    if (type->isVectorTy())
      return b.CreateInsertElement(b.CreateInsertElement(whole, z.re, uint64_t{0}), z.im, 1);
    return b.CreateInsertValue(b.CreateInsertValue(whole, z.re, 0), z.im, 1);
  }

private:
  IRBuilder<> b;
  Type *real;
};

Type *realTypeOf(Type *type) {
  return type->isArrayTy() ? type->getArrayElementType() : type->getScalarType();
}

} // namespace

bool lowerComplexCall(CallInst *call, StringRef name) {
  Type *real = call->arg_empty() ? nullptr : realTypeOf(call->getArgOperand(0)->getType());
  if (!real || !real->isFloatingPointTy() || name.starts_with("llvm.") ||
      any_of(call->args(), [&](Use &operand) { return realTypeOf(operand->getType()) != real; }))
    return false;
  if (real->isFloatTy())
    name.consume_back("f");
  Arithmetic arithmetic(call, real);
  SmallVector<Value *, 4> parts;
  for (Value *operand : call->args())
    arithmetic.unpack(operand, parts);
  std::optional<Complex> result;
  if (parts.size() == 2)
    result = arithmetic.unary(name, {parts[0], parts[1]});
  else if (parts.size() == 4)
    result = arithmetic.binary(name, {parts[0], parts[1]}, {parts[2], parts[3]});
  if (!result)
    return false;
  call->replaceAllUsesWith(arithmetic.pack(*result, call->getType()));
  call->eraseFromParent();
  return true;
}

} // namespace acccluster
