// Parses the extension's tokens: {partition}, {broadcast} and in_pattern.
#pragma once

#include "frontend/pragma.h"
#include "frontend/tokens.h"

namespace acccluster {

// Both take a whole clause, from its name to its `)`, report what is malformed, and write what
// Clang should parse in its place.
void liftHints(clang::Preprocessor &preprocessor, Tokens clause, Lifted &lifted, TokenWriter &out);

// `carrier` names a clause with a list of variables that is legal on this directive.
void liftPattern(clang::Preprocessor &preprocessor, Tokens clause, llvm::StringRef carrier,
                 Lifted &lifted, TokenWriter &out);

} // namespace acccluster
