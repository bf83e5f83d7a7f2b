// Holds the subscripts that analysis cannot work out to their hints, and the hints to the
// subscripts that it can.
#pragma once

#include "analysis/translator.h"

#include <functional>

namespace acccluster {

// The locations are Clang's encoding of the two brackets that `replacement` should replace.
struct NarrowHint {
  uint64_t begin, end;
  std::string message, replacement;
};
using NarrowHintHandler = std::function<void(const NarrowHint &)>;

// A subscript must be `own` plus one of the offsets, or for a range, between the two.
struct SubscriptCheck {
  llvm::CallInst *subscript;
  llvm::Value *own;
  llvm::SmallVector<llvm::Value *, 2> offsets;
  bool isList;
  std::string hint;
};

// Tells the translator what the hints promise, before it sees any access.
std::vector<SubscriptCheck> applyHints(Translator &translator);

// Changes the control flow, so it comes after all analysis.
void insertChecks(Kernel &kernel, llvm::ArrayRef<SubscriptCheck> checks);

void findNarrowHints(Translator &translator, const NarrowHintHandler &report);

} // namespace acccluster
