// Builds the runtime's description of data clauses, and the calls for directives that need no
// kernel.
#pragma once

#include "frontend/clauses.h"

namespace acccluster {

// The outermost dimension of a section: the part of its variable that a private copy must cover.
struct Extent {
  clang::Expr *origin; // a pointer to index 0
  clang::QualType element;
  clang::Expr *lower, *length;
};

// A section without dimensions is one element.
Extent extentOf(Builder &builder, const Section &section);

// Declares `name`, an acc_directive. Its clauses are evaluated only if `condition` is null or true.
clang::VarDecl *declareDirective(Unit &unit, llvm::ArrayRef<DataClause> data, int64_t flags,
                                 clang::Expr *condition, clang::Expr *queue, Statements &into);

// Starts a data region that lasts until the block of `into` ends.
void beginData(Unit &unit, llvm::ArrayRef<DataClause> data, int64_t flags, clang::Expr *condition,
               clang::Expr *queue, Statements &into);

// Evaluates the async clause, if any, into a variable, and waits as the wait clauses ask.
clang::Expr *emitQueue(Unit &unit, const Clauses &clauses, Statements &into);

// `entryPoint` is enter_data, exit_data, update or declare.
clang::Stmt *lowerTransfer(Unit &unit, const Clauses &clauses, llvm::StringRef entryPoint);
clang::Stmt *lowerWait(Unit &unit, const Clauses &clauses);
clang::Stmt *lowerControl(Unit &unit, const Clauses &clauses, acc_control control);

} // namespace acccluster
