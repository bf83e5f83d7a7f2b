// Recognises reductions, and names their types for the runtime.
#pragma once

#include "frontend/unit.h"

#include <optional>

namespace acccluster {

// The reducer, if every use of `variable` in `body` is a statement that updates it with that one.
// Unless the loop `isPromised` to be independent, the result must be the serial one for any data.
std::optional<acc_reducer> inferReduction(clang::ASTContext &context, clang::Stmt *body,
                                          const clang::VarDecl *variable, bool isPromised);

// An enum acc_type, or one of the complex types after it.
std::optional<int64_t> abiTypeOf(clang::ASTContext &context, clang::QualType type);

llvm::StringRef spellingOf(acc_reducer reducer);

} // namespace acccluster
