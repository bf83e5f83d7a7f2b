// What the front end knows about the file being compiled.
#pragma once

#include "frontend/builder.h"
#include "frontend/pragma.h"

#include "llvm/ADT/SmallPtrSet.h"

namespace clang {
class CompilerInstance;
}

namespace acccluster {

struct FrontendOptions {
  bool inferReductions = true;
  bool instrument = false;
};

class Unit {
public:
  Unit(clang::CompilerInstance &compiler, clang::Sema &sema, FrontendOptions options);

  void error(clang::SourceLocation location, const llvm::Twine &message);
  void warning(clang::SourceLocation location, const llvm::Twine &message);
  void remark(clang::SourceLocation location, const llvm::Twine &message); // -Rpass
  void missed(clang::SourceLocation location, const llvm::Twine &message); // -Rpass-missed
  bool failed() const;

  // An expression as source text, for messages and for telling arrays apart.
  std::string spell(const clang::Expr *expression) const;

  clang::ASTContext &context;
  const FrontendOptions options;
  Builder builder;
  Lifted lifted;
  llvm::SmallPtrSet<const clang::VarDecl *, 8> declared; // named in a file-scope declare directive
  int64_t launchCount = 0;

private:
  clang::CompilerInstance &compiler;
};

} // namespace acccluster
