// Which variables a statement uses, and how.
#pragma once

#include "clang/AST/Expr.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace acccluster {

struct Use {
  clang::SourceLocation first;
  bool read = false;
  bool written = false; // or its address goes where it could be written
  bool targetWritten = false;
};

struct Uses {
  llvm::MapVector<clang::VarDecl *, Use> outer; // those declared outside the statement
  llvm::SmallPtrSet<const clang::VarDecl *, 8> declared;
  llvm::SmallPtrSet<const clang::VarDecl *, 8> written; // declared anywhere; not by initialisers
  llvm::SmallPtrSet<const clang::VarDecl *, 8> addressed;
  // The elements and members that it loads, and that it assigns to.
  llvm::SmallVector<clang::Expr *> loads, stores;
  bool calls = false;          // anything but a library function of its arguments alone
  bool callsForDevice = false; // and that is not one of the MPI calls that a region may make
  bool callsWithPointers = false;
  bool callsUnseen = false; // a function that is defined later, or in another file
  // Those of `outer` that the functions it calls use too. What they write counts as written here.
  llvm::SmallPtrSet<const clang::VarDecl *, 2> sharedWithCalls;

  bool has(const clang::VarDecl *variable) const {
    return outer.contains(const_cast<clang::VarDecl *>(variable));
  }
};

Uses usesOf(clang::Stmt *statement);

// Unlike Stmt::children, this finds the sizes of arrays behind pointers, and in casts.
void visitChildren(clang::Stmt *statement, llvm::function_ref<void(clang::Stmt *&)> visit);

// Visits a statement and everything in it, parents first, while `visit` returns true. It may
// replace what it is given. Directives' clauses are left out.
void visitSlots(clang::Stmt *&statement, llvm::function_ref<bool(clang::Stmt *&)> visit);

// Replaces each reference to `variable`, in nested directives' clauses too, with a fresh lvalue.
void substitute(clang::Stmt *&statement, const clang::VarDecl *variable,
                llvm::function_ref<clang::Expr *(clang::SourceLocation)> replacement);

clang::VarDecl *variableOf(clang::Expr *expression); // through parentheses and implicit casts
clang::VarDecl *rootOf(clang::Expr *expression);     // and through subscripts and members too

// Whether they are written alike, apart from outer parentheses and implicit casts.
bool isSame(clang::ASTContext &context, clang::Expr *one, clang::Expr *other);

inline bool isScalar(const clang::VarDecl *variable) { return variable->getType()->isScalarType(); }

} // namespace acccluster
