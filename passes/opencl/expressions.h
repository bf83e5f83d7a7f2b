// Prints the value of an instruction that has no effect.
#pragma once

#include "forms/variation.h"
#include "opencl/spelling.h"

namespace acccluster {

using Member = std::optional<unsigned>;

// A structure's members are separate variables.
llvm::SmallVector<std::pair<Member, llvm::Type *>, 2> variablesFor(llvm::Type *type);

// Whether it is arithmetic that the driver may reassociate.
bool isLoose(const llvm::Instruction *instruction);

class Expressions {
public:
  // With a variation, a value that differs within a tile is element [y][x] of an array.
  Expressions(Kernel &kernel, const Variation *variation) : kernel(kernel), variation(variation) {}
  virtual ~Expressions() = default;

  // A variable or a constant. `member` selects from a structure, whose members are variables.
  virtual std::string name(llvm::Value *value, std::optional<unsigned> member = std::nullopt);
  std::string variable(const llvm::Value *value);
  // The array or variable that holds all of a value's copies, and where the current one is.
  std::string holder(const llvm::Value *value, std::optional<unsigned> member = std::nullopt);
  std::string subscripts(const llvm::Value *value) const { return along(value, "[y]", "[x]"); }
  // Those of the two texts whose axes the value varies along.
  std::string along(const llvm::Value *value, llvm::StringRef y, llvm::StringRef x) const;
  // Reports what OpenCL C cannot express.
  std::string compute(llvm::Instruction *instruction,
                      std::optional<unsigned> member = std::nullopt);
  std::string unsupported(llvm::Instruction *instruction);
  virtual std::string asSigned(llvm::Value *value);

private:
  virtual std::string asWideUnsigned(llvm::Value *value);
  static std::string narrowed(llvm::Type *type, const std::string &text);

  std::string arithmetic(llvm::BinaryOperator *operation);
  std::string comparison(llvm::CmpInst *comparison);
  std::string conversion(llvm::CastInst *cast);
  std::string address(llvm::GEPOperator *step);
  std::string vectorPart(llvm::Instruction *instruction);
  std::string call(llvm::CallInst *call, std::optional<unsigned> member);
  std::string integerIntrinsic(llvm::CallInst *call, std::optional<unsigned> member);
  std::string classTest(llvm::CallInst *call);

  Kernel &kernel;
  const Variation *variation;
  llvm::DenseMap<const llvm::Value *, unsigned> numbers;
};

} // namespace acccluster
