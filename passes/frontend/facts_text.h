// Source text and types as the facts of docs/facts.md give them.
#pragma once

#include "frontend/unit.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/JSON.h"

namespace acccluster {

namespace json = llvm::json;

// A value's type, followed through its dimensions as far as the first pointer among its elements.
struct Layout {
  llvm::SmallVector<clang::QualType, 3> elements; // of each dimension
  json::Object facts;                             // "type", "shape" and "indirect"
};

Layout layoutOf(const Unit &unit, const clang::Expr *value);

class SourceText {
public:
  explicit SourceText(const Unit &unit) : unit(unit), sources(unit.context.getSourceManager()) {}

  // "begin", "end" and "macro", from the first token to the last.
  json::Object span(clang::SourceRange tokens) const;
  // Likewise from a character up to, but without, another.
  json::Object span(clang::SourceLocation begin, clang::SourceLocation end) const;
  // A span with its "file", and the lines and columns of its ends.
  json::Object placeOf(clang::Stmt *statement);
  json::Object placeOf(clang::SourceLocation pragma, clang::SourceLocation end);
  // The token after this one in the file if it is of that kind, and otherwise this one.
  clang::SourceLocation next(clang::SourceLocation token, clang::tok::TokenKind kind) const;
  std::string written(const clang::Expr *expression) const; // empty for null

  int64_t addFileOf(clang::SourceLocation location); // returns its number
  json::Array files() const;
  llvm::SmallVector<llvm::StringRef> texts() const;

private:
  json::Object withPosition(json::Object span, clang::SourceRange tokens);
  clang::SourceLocation after(clang::SourceLocation token) const;
  clang::SourceLocation endOfPragma(clang::SourceLocation end) const;

  const Unit &unit;
  const clang::SourceManager &sources;
  llvm::MapVector<clang::FileID, int64_t> numbers;
};

} // namespace acccluster
