// The front end's part of instrumentation: the facts of docs/facts.md, and the markers of points.
#pragma once

#include "frontend/facts_reach.h"
#include "frontend/facts_scope.h"

namespace acccluster {

class Facts {
public:
  Facts(Unit &unit, clang::Preprocessor &preprocessor)
      : unit(unit), text(unit), macros(unit, preprocessor) {}

  // For each top-level declaration, before its directives are rewritten. It leaves room for points.
  void read(clang::Decl *declaration);
  // After that. Planning must not see them, since it would take them for uses of variables.
  void markPoints();
  // The body of a function that carries the facts to InstrumentPass.
  Statements finish();

private:
  class Lister;

  struct Statement {
    json::Object facts;
    std::optional<size_t> parent;
    const clang::FunctionDecl *function;
    Contents contents;
    bool isDirective;
    bool isOpened = false; // its parts are listed even if none comes to a directive
  };

  struct Point {
    clang::Stmt **slot;
    clang::Stmt *marker;
  };

  bool isNeeded(const Statement &statement) const;

  Unit &unit;
  SourceText text;
  IntegerMacros macros;
  VariableTable variables;
  Reachability reach;
  std::vector<Statement> statements;
  std::vector<Point> points;
  int64_t blockCount = 0;
};

} // namespace acccluster
