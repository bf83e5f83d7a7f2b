// Rewrites a launch's iteration so that the kernel can take each reduction as an argument.
#pragma once

#include "frontend/region.h"
#include "markers.h"

namespace acccluster {

// How a variable reaches the kernel: see marker::Capture.
struct Capture {
  marker::Capture kind;
  clang::Expr *bytes, *detail;
};

class ReductionEmitter {
public:
  // What the host works out before the launch is appended to `before`.
  ReductionEmitter(Unit &unit, const Scalars &scalars, const Launch &launch,
                   clang::VarDecl *offload, Statements &before)
      : unit(unit), b(unit.builder), context(unit.context), scalars(scalars), launch(launch),
        offload(offload), before(before) {}

  // First, while the slots that planning found still hold the accesses.
  void takeElements();
  void takeTheRest(clang::Stmt *&iteration);

  llvm::SmallDenseMap<clang::VarDecl *, Capture> captures;

private:
  clang::Expr *fromDevice(clang::Expr *expression);
  // Null, after an error, if a device cannot do it.
  clang::Expr *detailOf(const ReductionClause &reduction);
  void reduceElement(const ReductionClause &reduction, clang::Expr *detail);
  void reduce(clang::Stmt *&iteration, const Section &section, clang::Expr *detail);

  Unit &unit;
  Builder &b;
  clang::ASTContext &context;
  const Scalars &scalars;
  const Launch &launch;
  clang::VarDecl *offload;
  Statements &before;
};

} // namespace acccluster
