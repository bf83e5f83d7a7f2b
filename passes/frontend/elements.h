// A reduction may name one element of an array, as in reduction(+:x[i]). The loop's accesses that
// are written alike are then the reduction's, and the others are to the array itself.
#pragma once

#include "frontend/clauses.h"

namespace acccluster {

// Whether each of its dimensions is an index or has a length of 1.
bool isElement(clang::ASTContext &context, const Section &section);

// The lvalues in the statement that are written as that element.
llvm::SmallVector<clang::Stmt **> accessesOf(clang::ASTContext &context, clang::Stmt *&statement,
                                             const Section &element);

// Whether it may write the element in some other way. A subscript that moves with one of the
// parallel loops' `indices` is taken to keep clear of it.
bool mayWrite(clang::ASTContext &context, clang::Stmt *statement, const Section &element,
              llvm::ArrayRef<clang::VarDecl *> indices);

} // namespace acccluster
