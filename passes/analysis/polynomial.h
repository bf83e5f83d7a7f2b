// An integer or a pointer's offset as a sum of products of IR values, ignoring overflow. It gives
// a subscript's shape, for hints and warnings.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace acccluster {

struct Term {
  int64_t coefficient;
  llvm::SmallVector<llvm::Value *, 2> factors;
};

class Polynomial {
public:
  Polynomial() = default;
  explicit Polynomial(Term term) { add(std::move(term)); }
  static Polynomial of(llvm::Value *value);
  static Polynomial constant(int64_t value) { return Polynomial({value, {}}); }

  Polynomial operator+(const Polynomial &other) const;
  Polynomial operator*(const Polynomial &other) const;
  Polynomial operator-(const Polynomial &other) const { return *this + other * constant(-1); }
  bool operator==(const Polynomial &other) const { return (*this - other).isZero(); }

  bool isZero() const { return all.empty(); }
  std::optional<int64_t> asConstant() const;
  llvm::ArrayRef<Term> terms() const { return all; }
  bool hasFactor(llvm::function_ref<bool(llvm::Value *)> test) const;
  // The terms with a factor that passes the test.
  Polynomial termsWith(llvm::function_ref<bool(llvm::Value *)> test) const;
  Polynomial coefficientOf(llvm::Value *factor) const;

  llvm::Value *emit(llvm::IRBuilderBase &builder) const; // as an i64

private:
  static Polynomial expand(llvm::Value *value, int depth);
  void add(Term term);

  llvm::SmallVector<Term, 4> all;
};

} // namespace acccluster
