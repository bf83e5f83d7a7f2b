// The offsets of a subscript from an iteration's own part, as in_pattern writes them. Sample values
// find them, so only remarks and warnings may rely on them.
#pragma once

#include "analysis/polynomial.h"
#include "analysis/translator.h"

#include <set>

namespace acccluster {

// Scalars plus a constant: a[(i - 1) * n + j + 2] is at -n+2.
struct Offset {
  int64_t sample; // its value for large scalars, which orders offsets
  std::string text;
  bool isConstant;
  bool operator<(const Offset &other) const { return sample < other.sample; }
};

struct Reach {
  std::set<Offset> offsets;
  Interval own{};          // two samples of the own part, to tell a[i] from a[2 * i]
  bool hasSpans = false;   // it also takes values between the offsets
  bool isOrdered = true;   // each scalar in an offset is a row's length, so surely large
  bool isStrided = false;  // the own part is a column of a flat array
  bool wrapsRound = false; // at the ends of the loop
};

// Nothing unless the subscript follows the loop, at offsets that the source can name and that are
// the same for every iteration away from the ends.
std::optional<Reach> measureReach(Translator &translator, const Polynomial &subscript, size_t loop,
                                  llvm::BasicBlock *block);

// Whether the value goes on changing with the loop's index, as i / n does and i % 4 does not.
bool follows(const Nodes &nodes, Node node, size_t loop);

// Such as [-n,0,n]. A list that would be long becomes a range.
std::string spellBracket(const std::set<Offset> &offsets, bool asList);

} // namespace acccluster
