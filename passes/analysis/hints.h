// Holds the subscripts that analysis cannot work out to their hints, and the hints to the
// subscripts that it can.
#pragma once

#include "analysis/offsets.h"
#include "analysis/subscript.h"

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

// An iteration's own part of a dimension: `first` and the `more` elements after it.
struct OwnPart {
  Polynomial first, more;
};

std::optional<OwnPart> ownPartOf(Translator &translator, const Subscript &subscript);

// A dimension that a hint leaves out is bounded by its extent, which keeps an access in its row.
std::optional<SubscriptCheck> extentCheck(const Subscript &subscript);

// What the subscript is if it passes the check, and whether it fails.
Node promiseOf(Translator &translator, const SubscriptCheck &check);
llvm::Value *isOutside(llvm::IRBuilderBase &builder, const SubscriptCheck &check);

// Tells the translator what the hints promise, before it sees any access.
std::vector<SubscriptCheck> applyHints(Translator &translator);

// Changes the control flow, so it comes after all analysis.
void insertChecks(Kernel &kernel, llvm::ArrayRef<SubscriptCheck> checks);

// The offsets of a subscript that analysis can work out, if they can be compared with a hint's.
std::optional<Reach> orderedReach(Translator &translator, const Subscript &subscript);

void findNarrowHints(Translator &translator, const NarrowHintHandler &report);

} // namespace acccluster
