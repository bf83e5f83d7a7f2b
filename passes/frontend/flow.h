// How values of scalars, and control, flow in and out of statements. All answers are conservative.
#pragma once

#include "clang/AST/Stmt.h"

namespace clang {
class VarDecl;
}

namespace acccluster {

struct IterationFlow {
  bool readsEarlierValue; // it may read the variable before it assigns to it
  bool alwaysAssigns;
};

IterationFlow flowThrough(clang::Stmt *body, const clang::VarDecl *variable);

// Whether anything in `scope` may read the value that `writer`, which is part of it, leaves.
bool isReadAfter(clang::Stmt *scope, clang::Stmt *writer, const clang::VarDecl *variable);

// Whether `part` is inside a loop of `scope`, and one that passes `test` if there is one.
bool isInLoop(clang::Stmt *scope, const clang::Stmt *part,
              llvm::function_ref<bool(clang::Stmt *)> test = {});

bool hasLoop(clang::Stmt *statement);

struct Jumps {
  bool breaks = false, continues = false;
  bool others = false; // a goto, label or case whose other end is outside, or a return
  bool any() const { return breaks || continues || others; }
};

// The jumps that cross the edge of `statement`, which is part of `scope`.
Jumps jumpsAcross(clang::Stmt *statement, clang::Stmt *scope);

} // namespace acccluster
