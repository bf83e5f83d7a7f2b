// Reads `#pragma acc` before Clang's parser does: lifts out the extension, and normalises what
// other OpenACC compilers accept and Clang does not.
#pragma once

#include "acccluster/abi.h"

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

namespace clang {
class Sema;
}

namespace acccluster {

// An in_pattern reaches the AST as a clause that lists elements of this array: for each array of
// the pattern, one subscripted by the array and then one for each offset.
inline constexpr char hintCarrier[] = "__acc_hint";

struct BracketShape {
  clang::SourceRange range;
  bool isList = false;
  unsigned offsetCount = 0;
};

struct PatternShape {
  std::string text;
  llvm::SmallVector<BracketShape, 2> brackets;
};

struct Levels {
  bool gang = false;
  bool belowGang = false;
};

struct RoutineDirective {
  clang::SourceLocation location;
  std::string name; // empty: it is about the next declaration
  std::string binding;
};

// What the handler took out of the token stream, by the location that the AST keeps.
struct Lifted {
  llvm::DenseMap<clang::SourceLocation, acc_hint> hints; // by a subarray's `]`
  llvm::DenseMap<clang::SourceLocation, llvm::SmallVector<PatternShape, 2>> patterns; // by clause
  llvm::DenseMap<clang::SourceLocation, acc_reducer> reductions; // by a clause turned to private
  llvm::DenseMap<clang::SourceLocation, Levels> levels;          // by the directive's name
  llvm::DenseMap<clang::SourceLocation, clang::SourceLocation>
      ends; // likewise: after its last token
  std::vector<RoutineDirective> routines;
};

// Replaces the parser's handler. `lifted` must outlive the parse.
void installPragmaHandler(clang::Sema &sema, Lifted &lifted);

} // namespace acccluster
