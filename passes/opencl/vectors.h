// Prints the value of an instruction in all lanes at once. A truth value is a mask of ints, and a
// pointer is its offset from its root.
#pragma once

#include "forms/lanes.h"
#include "opencl/expressions.h"

namespace acccluster {

std::string spellVectorType(const llvm::Type *type);

class Vectors : private Expressions {
public:
  Vectors(Kernel &kernel, const Lanes &lanes, Expressions &scalars)
      : Expressions(kernel, &lanes.variation()), lanes(lanes), scalars(scalars) {}

  // A value that all lanes share is repeated.
  std::string name(llvm::Value *value, Member member = std::nullopt) override;
  std::string choose(const std::string &mask, llvm::Value *chosen, const std::string &other);

  // Empty if each lane must compute it by itself.
  std::string computeAll(llvm::Instruction *instruction);
  // A mask of the lanes that must then compute it again by themselves, or empty.
  std::string unusualLanes(llvm::Instruction *instruction);

  // A linear value in the first lane, and its step, as ulongs. Their variables end in `part`.
  enum Part { First, Step };
  std::string partOf(llvm::Value *value, Part part);
  std::string computePart(llvm::Instruction *instruction, Part part);

private:
  std::string asSigned(llvm::Value *value) override;
  std::string asWideUnsigned(llvm::Value *value) override { return name(value); }

  std::string offsetOf(llvm::Value *pointer);
  std::string offsets(llvm::GEPOperator *step,
                      llvm::function_ref<std::string(llvm::Value *)> spell) const;
  std::string division(llvm::Instruction *operation);
  std::string convert(llvm::CastInst *cast);
  std::string callAll(llvm::CallInst *called);

  const Lanes &lanes;
  Expressions &scalars;
};

} // namespace acccluster
