#include "frontend/unit.h"

#include "frontend/report.h"

#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;

namespace acccluster {

Unit::Unit(CompilerInstance &compiler, Sema &sema, FrontendOptions options)
    : context(compiler.getASTContext()), options(options), builder(sema), compiler(compiler) {}

void Unit::error(SourceLocation location, const Twine &message) {
  acccluster::error(compiler.getDiagnostics(), location, message);
}

void Unit::warning(SourceLocation location, const Twine &message) {
  compiler.getDiagnostics().Report(location, diag::warn_fe_backend_optimization_failure)
      << message.str();
}

void Unit::remark(SourceLocation location, const Twine &message) {
  if (compiler.getCodeGenOpts().OptimizationRemark.patternMatches("acccluster"))
    compiler.getDiagnostics().Report(location, diag::remark_fe_backend_optimization_remark)
        << AddFlagValue("acccluster") << message.str();
}

void Unit::missed(SourceLocation location, const Twine &message) {
  if (compiler.getCodeGenOpts().OptimizationRemarkMissed.patternMatches("acccluster"))
    compiler.getDiagnostics().Report(location, diag::remark_fe_backend_optimization_remark_missed)
        << AddFlagValue("acccluster") << message.str();
}

bool Unit::failed() const { return compiler.getDiagnostics().hasErrorOccurred(); }

std::string Unit::spell(const Expr *expression) const {
  std::string text;
  llvm::raw_string_ostream out(text);
  expression->IgnoreParenImpCasts()->printPretty(out, nullptr, context.getPrintingPolicy());
  return text;
}

} // namespace acccluster
