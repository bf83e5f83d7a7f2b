// A directive's clauses in one plain structure, with the extension's hints put back.
#pragma once

#include "frontend/unit.h"

namespace clang {
class OpenACCClause;
}

namespace acccluster {

struct Dimension {
  clang::Expr *lower = nullptr;  // null: 0
  clang::Expr *length = nullptr; // null: 1 for an index, otherwise up to the end
  bool isIndex = false;
  acc_hint hint = ACC_NO_HINT;
  clang::SourceLocation close = {}; // of a subarray's `]`
};

// A variable, member or subarray in a clause.
struct Section {
  clang::Expr *base = nullptr; // an lvalue: what the dimensions subscript
  llvm::SmallVector<Dimension, 2> dimensions;

  clang::VarDecl *variable() const; // null unless the base is a plain variable
  // The base's type. For an array parameter, the type as it was written.
  clang::QualType type() const;
  clang::SourceLocation location() const { return base->getBeginLoc(); }
};

struct DataClause {
  acc_clause_kind kind;
  int64_t flags; // enum acc_clause_flag
  Section section;
};

struct ReductionClause {
  acc_reducer reducer;
  Section section;
  llvm::SmallVector<clang::Stmt **, 0> accesses = {}; // in a launch, to an element: see elements.h
};

struct Bracket {
  clang::SourceRange range;
  bool isList;
  Expressions offsets; // the list, or the two ends of the range
};

struct Pattern {
  clang::Expr *array;
  std::string text;
  llvm::SmallVector<Bracket, 2> brackets;
};

enum class Order { Unspecified, Independent, Auto, Sequential };

struct Clauses {
  clang::SourceLocation location; // of the directive's name
  std::vector<DataClause> data;
  std::vector<Section> privates, firstprivates, useDevice, devicePointers;
  std::vector<ReductionClause> reductions;
  std::vector<Pattern> patterns;
  int64_t flags = 0; // enum acc_directive_flag
  bool defaultNone = false, defaultPresent = false;

  clang::Expr *condition = nullptr;
  clang::Expr *onHost = nullptr; // the condition of self
  clang::Expr *queue = nullptr;  // null without async
  bool waitsForAll = false;
  Expressions waits;

  Order order = Order::Unspecified;
  unsigned loopCount = 1; // from collapse or tile
  Levels levels;
  bool oneGang = false;

  std::vector<std::string> deviceTypes;
  clang::Expr *deviceNumber = nullptr, *defaultQueue = nullptr;

  const ReductionClause *reductionOf(const clang::VarDecl *variable) const; // or null
};

// `directive` is the location of the directive's name. Reports what is wrong with the hints.
Clauses readClauses(Unit &unit, llvm::ArrayRef<const clang::OpenACCClause *> clauses,
                    clang::SourceLocation directive);

// How many subscripts lead from a value of this type to an element.
unsigned dimensionsOf(clang::QualType type);

} // namespace acccluster
