// Prints instructions as statements, which assign to a variable for each value.
#pragma once

#include "forms/forms.h"
#include "opencl/expressions.h"

namespace acccluster {

class Statements {
public:
  // With a variation, each statement runs for all the iterations of a tile that differ in it.
  Statements(Kernel &kernel, const Variation *variation, llvm::raw_ostream &out)
      : e(kernel, variation), kernel(kernel), layout(kernel.function->getDataLayout()), out(out) {}

  void declare(llvm::Instruction &instruction);
  void spread(llvm::Argument &parameter);
  void print(llvm::Instruction &instruction);
  std::string passValue(llvm::PHINode &phi, llvm::BasicBlock *from);
  void assign(llvm::Value *target, const std::string &value, Member member = std::nullopt);

  // Enters the loop, and runs all but its last 1 to ACC_STRIP iterations from local memory.
  void printStrips(const StagedLoop &loop);

  std::string typeOf(llvm::Value *value, llvm::Type *type) const; // ready for a name to follow
  std::string extents(const llvm::Value *value) const {
    return e.along(value, "[ACC_TILE_Y]", "[ACC_TILE_X]");
  }

  Expressions e;

private:
  std::string forEach(const llvm::Value *value) const { return e.along(value, "ACC_Y ", "ACC_X "); }
  std::string forEachOwn(llvm::Instruction &access) const;
  std::string nextOf(llvm::Instruction *phi, Member member);
  std::string condition(llvm::Value *value);
  std::string operands(llvm::iterator_range<llvm::Use *> uses);
  std::string placeOf(llvm::Value *pointer);
  std::string passValues(llvm::BasicBlock *from, llvm::BasicBlock *to);
  std::string jump(llvm::BasicBlock *from, llvm::BasicBlock *to);

  void compute(llvm::Instruction &instruction);
  void access(llvm::Instruction &instruction);
  void bytewise(llvm::Instruction &instruction, const std::string &place);
  void atomic(llvm::Instruction &instruction);
  void record(llvm::CallInst &call);
  void combine(llvm::CallInst &call);
  void terminator(llvm::Instruction &instruction);

  Kernel &kernel;
  const llvm::DataLayout &layout;
  llvm::raw_ostream &out;
  int64_t lastLine = 0;
};

} // namespace acccluster
