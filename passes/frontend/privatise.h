// Gives a statement its own copy of a variable, by rewriting its references.
#pragma once

#include "frontend/clauses.h"

namespace acccluster {

// Each of these appends its declarations to `into`, which must come to enclose the statement.

// A variable of the same name and type, which starts as `initial` unless that is null.
clang::VarDecl *privatise(Builder &builder, clang::Stmt *&statement, clang::VarDecl *variable,
                          clang::Expr *initial, Statements &into);

// Makes the variable, or for a subarray of a pointer its target, live where `origin` points.
// Returns the pointer that the statement now goes through.
clang::VarDecl *relocate(Builder &builder, clang::Stmt *&statement, clang::VarDecl *variable,
                         bool movesTarget, clang::Expr *origin, Statements &into);

// A copy on the stack, with the section's values if `copies`.
void privatise(Unit &unit, clang::Stmt *&statement, const Section &section, bool copies,
               Statements &into);

// Whether the section is in what a pointer variable points to.
bool isThroughPointer(const Section &section);

// Reports a section that cannot be copied as one piece of one variable.
bool checkPrivatisable(Unit &unit, const Section &section);

} // namespace acccluster
