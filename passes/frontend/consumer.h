// Sees each declaration after Sema and before CodeGen.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace acccluster {

struct FrontendOptions;

std::unique_ptr<clang::ASTConsumer> createConsumer(clang::CompilerInstance &compiler,
                                                   const FrontendOptions &options);

} // namespace acccluster
