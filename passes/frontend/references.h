// How a statement reaches into one array, structure or pointer's target.
#pragma once

#include "clang/AST/Expr.h"

namespace acccluster {

struct ReferenceStep {
  clang::Expr *value; // null for the 0 of *p and p->member
  clang::Stmt **slot; // holds the element, or for p->member the pointer to it
};

struct Reference {
  const clang::DeclRefExpr *name = nullptr;
  llvm::SmallVector<ReferenceStep, 2> subscripts; // from the outermost, members' too
  size_t dimensions = 0;                          // how many of them come before any member
  bool reads = false, writes = false;             // neither, if it gives an address away

  bool escapes() const { return !reads && !writes; }
};

// In the order of the source, but with an assignment's value before its target.
llvm::SmallVector<Reference> referencesTo(clang::Stmt *statement, const clang::VarDecl *variable);

// Whether the subscript is a sum with the index as a term, or as a factor of one.
bool growsWith(clang::Expr *subscript, const clang::VarDecl *index);

} // namespace acccluster
