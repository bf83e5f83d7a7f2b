// The variables that a directive could name, at each place of one function.
#pragma once

#include "frontend/facts_macros.h"
#include "frontend/facts_reach.h"
#include "frontend/uses.h"

#include "llvm/ADT/StringSet.h"

namespace acccluster {

// The unit's "variables", without repeats.
class VariableTable {
public:
  int64_t numberOf(json::Object variable);
  json::Array all;

private:
  llvm::StringMap<int64_t> numbers; // by their JSON
};

// What a statement's points are given.
struct Visible {
  json::Array numbers;
  Expressions words;
};

class Scopes {
public:
  Scopes(Unit &unit, clang::FunctionDecl *function, const IntegerMacros &macros,
         VariableTable &table);

  // Follow the function's declarations: `close` forgets those since `depth` was called.
  void declare(clang::Decl *declaration);
  size_t depth() const { return declared.size(); }
  void close(size_t depth) { declared.resize(depth); }

  // `valid` lead to their structure or are null, and `own` is the directive that is there.
  Visible at(clang::SourceLocation location, const Pointers &valid,
             const std::optional<Pragma> &own);

private:
  void addVariable(clang::VarDecl *variable, bool isValidPointer);
  void addMembers(clang::VarDecl *variable);
  void addMembersIn(clang::Stmt *expression);
  void addValue(clang::Expr *value, clang::VarDecl *root, clang::Expr *guard = nullptr);
  void addConstant(llvm::StringRef name, clang::SourceLocation declaration, int64_t value);
  void add(json::Object facts, clang::SourceLocation declaration, const Expressions &words);
  Expressions wordsOf(clang::Expr *value, const Layout &layout);
  bool isFixed(const clang::VarDecl *variable) const;

  Unit &unit;
  Builder &b;
  const IntegerMacros &macros;
  VariableTable &table;
  Uses uses;
  llvm::SmallPtrSet<const clang::VarDecl *, 8> mapped;
  std::vector<clang::NamedDecl *> declared; // innermost last

  // Of the call of `at` that is under way.
  Visible visible;
  llvm::StringSet<> names;
};

} // namespace acccluster
