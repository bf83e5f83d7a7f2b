// Loops whose iterations can be counted before they run.
#pragma once

#include "frontend/builder.h"

#include <optional>

namespace acccluster {

// for (index = first; index comparison bound; index += step), or -= if `subtracts`.
struct CanonicalLoop {
  clang::ForStmt *statement;
  clang::VarDecl *index;
  clang::Expr *first, *bound;
  clang::Expr *step; // null for ++ and --
  bool subtracts;
  clang::BinaryOperatorKind comparison;
};

// The variable that a for statement starts by setting, or null.
clang::VarDecl *indexOf(clang::ForStmt *loop);

// Looks at the loop's header only.
std::optional<CanonicalLoop> matchCanonical(clang::ASTContext &context, clang::ForStmt *statement);

std::optional<int64_t> constantStep(clang::ASTContext &context, const CanonicalLoop &loop);

// Variables of type long, as in acc_bounds. A pointer index is `origin` plus those values.
struct Bounds {
  clang::VarDecl *first, *step, *count;
  clang::VarDecl *origin = nullptr;
};

// Evaluates the loop's first, bound and step once each, and only if `outer` is null or has
// iterations.
Bounds declareBounds(Builder &builder, const CanonicalLoop &loop, const Bounds *outer,
                     Statements &into);

} // namespace acccluster
