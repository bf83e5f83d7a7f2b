#include "analysis/polynomial.h"

#include "kernel.h"
#include "markers.h"

#include "llvm/IR/Operator.h"

using namespace llvm;

namespace acccluster {

// Subscripts are small. Past these limits a value is left as one factor.
constexpr int mostDepth = 12;
constexpr size_t mostTerms = 32;

void Polynomial::add(Term term) {
  auto like = find_if(all, [&](const Term &own) {
    return std::is_permutation(own.factors.begin(), own.factors.end(), term.factors.begin(),
                               term.factors.end());
  });
  if (like == all.end())
    all.push_back(std::move(term));
  else
    like->coefficient = int64_t(uint64_t(like->coefficient) + uint64_t(term.coefficient));
  erase_if(all, [](const Term &own) { return own.coefficient == 0; });
}

Polynomial Polynomial::operator+(const Polynomial &other) const {
  Polynomial sum = *this;
  for (const Term &term : other.all)
    sum.add(term);
  return sum;
}

Polynomial Polynomial::operator*(const Polynomial &other) const {
  Polynomial product;
  for (const Term &left : all)
    for (Term right : other.all) {
      right.coefficient = int64_t(uint64_t(right.coefficient) * uint64_t(left.coefficient));
      right.factors.append(left.factors);
      product.add(std::move(right));
    }
  return product;
}

Polynomial Polynomial::of(Value *value) { return expand(value, 0); }

Polynomial Polynomial::expand(Value *value, int depth) {
  Polynomial whole({1, {value}});
  if (auto *number = dyn_cast<ConstantInt>(value); number && number->getBitWidth() <= 64)
    return constant(number->getSExtValue());
  auto *operation = dyn_cast<Instruction>(value);
  if (!operation || depth > mostDepth)
    return isa<Argument>(value) && value->getType()->isPointerTy() ? Polynomial() : whole;
  auto operand = [&](unsigned n) { return expand(operation->getOperand(n), depth + 1); };
  if (isCallTo(value, marker::subscript) ||
      (isa<SExtInst, ZExtInst, TruncInst>(value) &&
       operation->getOperand(0)->getType()->getIntegerBitWidth() >= 32 &&
       value->getType()->getIntegerBitWidth() >= 32))
    return expand(operation->getOperand(0), depth);
  Polynomial result = whole;
  SmallMapVector<Value *, APInt, 4> subscripts;
  APInt offset(64, 0);
  if (operation->getOpcode() == Instruction::Add) {
    result = operand(0) + operand(1);
  } else if (operation->getOpcode() == Instruction::Sub) {
    result = operand(0) - operand(1);
  } else if (operation->getOpcode() == Instruction::Mul) {
    result = operand(0) * operand(1);
  } else if (auto *step = dyn_cast<GEPOperator>(value);
             step && step->collectOffset(operation->getDataLayout(), 64, subscripts, offset)) {
    result = operand(0) + constant(offset.getSExtValue());
    for (auto &[subscript, scale] : subscripts)
      result = result + expand(subscript, depth + 1) * constant(scale.getSExtValue());
  }
  return result.all.size() <= mostTerms ? result : whole;
}

std::optional<int64_t> Polynomial::asConstant() const {
  if (all.empty())
    return 0;
  return all.size() == 1 && all[0].factors.empty() ? std::optional(all[0].coefficient)
                                                   : std::nullopt;
}

bool Polynomial::hasFactor(function_ref<bool(Value *)> test) const {
  return !termsWith(test).isZero();
}

Polynomial Polynomial::termsWith(function_ref<bool(Value *)> test) const {
  Polynomial chosen;
  for (const Term &term : all)
    if (any_of(term.factors, test))
      chosen.add(term);
  return chosen;
}

Polynomial Polynomial::coefficientOf(Value *factor) const {
  Polynomial coefficient;
  for (Term term : all)
    if (auto *found = find(term.factors, factor); found != term.factors.end()) {
      term.factors.erase(found);
      coefficient.add(std::move(term));
    }
  return coefficient;
}

Value *Polynomial::emit(IRBuilderBase &builder) const {
  Value *sum = builder.getInt64(0);
  for (const Term &term : all) {
    Value *product = builder.getInt64(term.coefficient);
    for (Value *factor : term.factors)
      product = builder.CreateMul(builder.CreateSExt(factor, builder.getInt64Ty()), product);
    sum = builder.CreateAdd(sum, product);
  }
  return sum;
}

} // namespace acccluster
