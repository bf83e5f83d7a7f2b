// The front end's diagnostics.
#pragma once

#include "clang/Basic/Diagnostic.h"
#include "llvm/ADT/Twine.h"

namespace acccluster {

inline clang::DiagnosticBuilder report(clang::DiagnosticsEngine &engine,
                                       clang::DiagnosticsEngine::Level level,
                                       clang::SourceLocation location, const llvm::Twine &message) {
  clang::DiagnosticBuilder builder = engine.Report(location, engine.getCustomDiagID(level, "%0"));
  builder << message.str();
  return builder;
}

inline void error(clang::DiagnosticsEngine &engine, clang::SourceLocation location,
                  const llvm::Twine &message) {
  report(engine, clang::DiagnosticsEngine::Error, location, message);
}

} // namespace acccluster
