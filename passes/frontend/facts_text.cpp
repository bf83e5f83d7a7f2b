#include "frontend/facts_text.h"

#include "frontend/clauses.h"

#include "clang/AST/StmtOpenACC.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SHA256.h"

using namespace clang;

namespace acccluster {

static json::Value extentOf(const Unit &unit, const ArrayType *array) {
  if (const auto *fixed = dyn_cast_or_null<ConstantArrayType>(array))
    return std::to_string(fixed->getSExtSize());
  const auto *variable = dyn_cast_or_null<VariableArrayType>(array);
  if (variable && variable->getSizeExpr())
    return json::fixUTF8(SourceText(unit).written(variable->getSizeExpr()));
  return nullptr;
}

Layout layoutOf(const Unit &unit, const Expr *value) {
  Layout layout;
  json::Array shape;
  QualType type = Section{const_cast<Expr *>(value), {}}.type();
  while (type->isArrayType() || (type->isPointerType() && shape.empty())) {
    const ArrayType *array = unit.context.getAsArrayType(type);
    shape.push_back(extentOf(unit, array));
    type = array ? array->getElementType() : type->getPointeeType();
    layout.elements.push_back(type);
  }
  layout.facts = json::Object{
      {"type", type.getUnqualifiedType().getAsString(unit.context.getPrintingPolicy())},
      {"shape", std::move(shape)},
      {"indirect", type->isPointerType()}};
  return layout;
}

SourceLocation SourceText::after(SourceLocation token) const {
  return Lexer::getLocForEndOfToken(sources.getExpansionRange(token).getEnd(), 0, sources,
                                    unit.context.getLangOpts());
}

SourceLocation SourceText::next(SourceLocation token, tok::TokenKind kind) const {
  std::optional<Token> found = Lexer::findNextToken(token, sources, unit.context.getLangOpts());
  return found && found->is(kind) ? found->getLocation() : token;
}

json::Object SourceText::span(SourceRange tokens) const {
  json::Object facts = span(tokens.getBegin(), after(tokens.getEnd()));
  facts["macro"] = tokens.getBegin().isMacroID() || tokens.getEnd().isMacroID();
  return facts;
}

json::Object SourceText::span(SourceLocation begin, SourceLocation end) const {
  return json::Object{{"begin", sources.getFileOffset(sources.getExpansionLoc(begin))},
                      {"end", sources.getFileOffset(endOfPragma(end))},
                      {"macro", begin.isMacroID() || end.isMacroID()}};
}

// That of a _Pragma is in text that the preprocessor made.
SourceLocation SourceText::endOfPragma(SourceLocation end) const {
  return end.isMacroID() ? after(end) : end;
}

// The statement that this one ends with, or itself.
static Stmt *lastPartOf(Stmt *statement) {
  Stmt *last = nullptr;
  if (auto *choice = dyn_cast<IfStmt>(statement))
    last = choice->getElse() ? choice->getElse() : choice->getThen();
  else if (isa<ForStmt, WhileStmt, SwitchStmt, SwitchCase, LabelStmt, AttributedStmt,
               OpenACCConstructStmt>(statement))
    for (Stmt *child : statement->children())
      last = child;
  return last ? lastPartOf(last) : statement;
}

json::Object SourceText::placeOf(Stmt *statement) {
  Stmt *last = lastPartOf(statement);
  SourceLocation begin = statement->getBeginLoc(), end = last->getEndLoc();
  if (isa<OpenACCConstructStmt>(last))
    return placeOf(begin, end);
  if (!isa<CompoundStmt, NullStmt, DeclStmt>(last))
    end = next(end, tok::semi);
  json::Object facts = span({begin, end});
  // A directive can go on either side of a macro's use, if that is all in this one statement.
  if (begin.isMacroID() && end.isFileID() && !isa<OpenACCConstructStmt>(statement))
    facts["macro"] = !Lexer::isAtStartOfMacroExpansion(begin, sources, unit.context.getLangOpts());
  return withPosition(std::move(facts), {begin, end});
}

json::Object SourceText::placeOf(SourceLocation pragma, SourceLocation end) {
  return withPosition(span(pragma, end), {pragma, end});
}

json::Object SourceText::withPosition(json::Object span, SourceRange tokens) {
  SourceLocation end = sources.getExpansionRange(tokens.getEnd()).getEnd();
  PresumedLoc first = sources.getPresumedLoc(tokens.getBegin()), last = sources.getPresumedLoc(end);
  span["file"] = addFileOf(tokens.getBegin());
  span["line"] = first.getLine();
  span["column"] = first.getColumn();
  span["end_line"] = last.getLine();
  span["end_column"] = last.getColumn();
  if (addFileOf(end) != addFileOf(tokens.getBegin())) { // an #include finishes it
    span["macro"] = true;
    span["end"] = *span.getInteger("begin");
  }
  return span;
}

std::string SourceText::written(const Expr *expression) const {
  if (!expression)
    return "";
  StringRef text =
      Lexer::getSourceText(CharSourceRange::getTokenRange(expression->getSourceRange()), sources,
                           unit.context.getLangOpts());
  return text.empty() || text.contains('\n') ? unit.spell(expression) : json::fixUTF8(text);
}

int64_t SourceText::addFileOf(SourceLocation location) {
  FileID file = sources.getFileID(sources.getExpansionLoc(location));
  return numbers.try_emplace(file, numbers.size()).first->second;
}

json::Array SourceText::files() const {
  json::Array files;
  for (FileID file : numbers.keys()) {
    StringRef name = sources.getBufferName(sources.getLocForStartOfFile(file));
    if (OptionalFileEntryRef entry = sources.getFileEntryRefForID(file))
      name = entry->getName();
    SmallString<128> path;
    if (llvm::sys::fs::real_path(name, path))
      path = name;
    auto hash = llvm::SHA256::hash(llvm::arrayRefFromStringRef(sources.getBufferData(file)));
    files.push_back(json::Object{{"path", json::fixUTF8(path)},
                                 {"name", json::fixUTF8(name)},
                                 {"sha256", llvm::toHex(hash, /*LowerCase=*/true)}});
  }
  return files;
}

SmallVector<StringRef> SourceText::texts() const {
  return to_vector(
      llvm::map_range(numbers.keys(), [&](FileID file) { return sources.getBufferData(file); }));
}

} // namespace acccluster
