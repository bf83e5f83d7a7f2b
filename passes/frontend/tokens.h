// Bracket-aware helpers for the tokens of one directive.
#pragma once

#include "clang/Lex/Token.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace clang {
class Preprocessor;
}

namespace acccluster {

using Tokens = llvm::ArrayRef<clang::Token>;

// The spelling of an identifier or keyword; empty for any other token.
llvm::StringRef wordOf(const clang::Token &token);

// A bracket that has no partner of its own kind, or null. The functions below take none.
const clang::Token *unpairedBracket(Tokens tokens);

// The index of the bracket that closes the one at `open`; `open` itself if that is no bracket.
size_t closingBracket(Tokens tokens, size_t open);

// The first token with the brackets that follow it.
size_t clauseLength(Tokens tokens);

// Splits at each separator outside brackets. The colon of a `?:` does not separate.
llvm::SmallVector<Tokens, 4> splitTokens(Tokens tokens, clang::tok::TokenKind separator);

// Collects the tokens that the parser will see.
class TokenWriter {
public:
  explicit TokenWriter(clang::Preprocessor &preprocessor) : preprocessor(preprocessor) {}

  void copy(Tokens source) { tokens.append(source.begin(), source.end()); }
  void punctuation(clang::tok::TokenKind kind, clang::SourceLocation location);
  void word(llvm::StringRef spelling, clang::SourceLocation location);

  llvm::SmallVector<clang::Token, 64> tokens;

private:
  clang::Preprocessor &preprocessor;
};

} // namespace acccluster
