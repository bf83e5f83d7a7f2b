// Which code may come to a directive, and so needs points.
#pragma once

#include "frontend/facts_directive.h"

#include "llvm/ADT/DenseMap.h"

namespace acccluster {

using Pointers = llvm::SmallPtrSet<const clang::VarDecl *, 4>;

// What the host does in a statement that matters to its points.
struct Contents {
  bool hasDirectives = false; // that the host runs
  // Canonical, and not the library's. Null stands for any call that must be assumed to.
  llvm::SmallPtrSet<const clang::FunctionDecl *, 4> callees;
  bool frees = false;
  bool quits = false;        // it calls a function that does not return
  bool mayUseArrays = false; // it has a subscript or a call
  Pointers followed;         // to a structure's member
};

Pointers followedBy(const Pragma &pragma);
Contents contentsOf(clang::Stmt *statement);

// Whether control can leave or enter it other than at its ends.
bool hasJumps(clang::Stmt *statement);

// A function whose body has not been seen may come to a directive.
class Reachability {
public:
  void define(const clang::FunctionDecl *function, Contents contents);
  // Takes account of the functions that were defined after their callers.
  void settle();

  bool from(const clang::FunctionDecl *function) const {
    return !plain.contains(function->getCanonicalDecl());
  }
  bool mayFree(const Contents &contents) const;
  bool throughCalls(const Contents &contents) const;
  bool operator()(const Contents &contents) const {
    return contents.hasDirectives || throughCalls(contents);
  }

private:
  llvm::DenseMap<const clang::FunctionDecl *, Contents> bodies;
  llvm::SmallPtrSet<const clang::FunctionDecl *, 32> plain; // those that surely do not
};

} // namespace acccluster
