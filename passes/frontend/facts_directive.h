// A directive as it is written.
#pragma once

#include "frontend/facts_text.h"

#include "clang/AST/OpenACCClause.h"

namespace acccluster {

// What a construct and a declare directive have in common.
struct Pragma {
  clang::OpenACCDirectiveKind kind;
  clang::SourceLocation begin, end;
  llvm::ArrayRef<const clang::OpenACCClause *> clauses;

  static std::optional<Pragma> of(const clang::Stmt *statement);
  static std::optional<Pragma> of(const clang::Decl *declaration);

  bool isCompute() const;
  // Whether the host runs it, as it does all but loop, atomic and cache.
  bool isForHost() const;
  // The subarrays and variables of its data clauses.
  llvm::SmallVector<clang::Expr *> data() const;
};

json::Object describeDirective(const Unit &unit, const Pragma &pragma);

} // namespace acccluster
