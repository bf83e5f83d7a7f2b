// A kernel's array as the source writes it, for remarks.
#pragma once

#include "analysis/polynomial.h"
#include "analysis/translator.h"

namespace acccluster {

// The subscript of one dimension, in one access.
struct Position {
  Polynomial subscript;
  Node node; // moves as the subscript does, and knows the hints
};

class Shape {
public:
  Shape(const Kernel &kernel, size_t array);

  // False for an array that no clause can name, which then counts as flat.
  bool isNameable() const { return !bounds.empty(); }
  size_t dimensionCount() const { return std::max<size_t>(extents.size(), 1); }
  // Such as a[0:n][0:m{partition}].
  std::string subarray(size_t dimension, llvm::StringRef hint) const;
  // One for each dimension, or none if the pointer is not made by subscripts alone.
  llvm::SmallVector<Position, 3> positionsOf(Translator &translator, llvm::Value *pointer,
                                             llvm::BasicBlock *block) const;

  std::string name;

private:
  void read(llvm::StringRef lines, int64_t slot);
  std::optional<Polynomial> inSteps(const Kernel &kernel, const Polynomial &bytes,
                                    size_t dimension) const;

  int64_t elementBytes;
  bool hasRowPointers;
  llvm::SmallVector<int64_t, 3> extents; // 0 unless constant
  llvm::SmallVector<llvm::StringRef, 3> bounds;
};

} // namespace acccluster
