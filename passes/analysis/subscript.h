// A subscript marker's operands, by name.
#pragma once

#include "analysis/polynomial.h"
#include "kernel.h"
#include "markers.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

namespace acccluster {

struct Subscript {
  llvm::CallInst *call;

  llvm::Value *value() const { return call->getArgOperand(marker::SubscriptValue); }
  llvm::BasicBlock *block() const { return call->getParent(); }
  int64_t number(marker::SubscriptOperand operand) const {
    return llvm::cast<llvm::ConstantInt>(call->getArgOperand(operand))->getSExtValue();
  }
  llvm::StringRef text(marker::SubscriptOperand operand) const {
    llvm::StringRef result;
    llvm::getConstantStringInfo(call->getArgOperand(operand), result);
    return result;
  }
  bool has(marker::SubscriptFlag flag) const { return number(marker::SubscriptFlags) & flag; }
  llvm::SmallVector<llvm::Value *, 2> offsets() const {
    return llvm::SmallVector<llvm::Value *, 2>(
        llvm::drop_begin(call->args(), marker::SubscriptOffsets));
  }
  bool sharesDimensionWith(const Subscript &other) const {
    return text(marker::SubscriptArray) == other.text(marker::SubscriptArray) &&
           number(marker::SubscriptDimension) == other.number(marker::SubscriptDimension);
  }
  // The index that is an iteration's own part of this dimension, or null.
  llvm::Value *ownIndex(const Kernel &kernel) const {
    int64_t loop = number(marker::SubscriptLoop);
    return loop < 0 ? nullptr : kernel.index(loop);
  }
};

inline llvm::SmallVector<Subscript> subscriptsOf(Kernel &kernel) {
  llvm::SmallVector<Subscript> found;
  for (llvm::Instruction &instruction : llvm::instructions(kernel.function))
    if (isCallTo(&instruction, marker::subscript))
      found.push_back({llvm::cast<llvm::CallInst>(&instruction)});
  return found;
}

} // namespace acccluster
