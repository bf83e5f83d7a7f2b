// The macros that stand for integers. Their values come from the places where the program uses
// them.
#pragma once

#include "frontend/unit.h"

#include "llvm/ADT/MapVector.h"

namespace clang {
class MacroInfo;
class Preprocessor;
} // namespace clang

namespace acccluster {

struct IntegerMacro {
  const clang::IdentifierInfo *name;
  clang::SourceLocation definition;
  int64_t value;
};

class IntegerMacros {
public:
  IntegerMacros(const Unit &unit, clang::Preprocessor &preprocessor)
      : context(unit.context), preprocessor(preprocessor) {}

  void learnFrom(clang::Decl *declaration);
  llvm::SmallVector<IntegerMacro> definedAt(clang::SourceLocation location) const;

private:
  void learn(const clang::Expr *expression);
  const clang::MacroInfo *definitionOf(llvm::StringRef name, clang::SourceLocation location) const;

  clang::ASTContext &context;
  clang::Preprocessor &preprocessor;
  llvm::MapVector<const clang::MacroInfo *, IntegerMacro> known;
};

} // namespace acccluster
