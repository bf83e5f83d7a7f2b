#include "frontend/tokens.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace acccluster {

static int nesting(const Token &token) {
  if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace))
    return 1;
  return token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace) ? -1 : 0;
}

StringRef wordOf(const Token &token) {
  const IdentifierInfo *word = token.isAnnotation() ? nullptr : token.getIdentifierInfo();
  return word ? word->getName() : "";
}

static bool arePartners(const Token &open, const Token &close) {
  return close.is(open.is(tok::l_paren)    ? tok::r_paren
                  : open.is(tok::l_square) ? tok::r_square
                                           : tok::r_brace);
}

const Token *unpairedBracket(Tokens tokens) {
  SmallVector<const Token *> open;
  for (const Token &token : tokens) {
    if (nesting(token) > 0)
      open.push_back(&token);
    else if (nesting(token) < 0 && open.empty())
      return &token;
    else if (nesting(token) < 0 && !arePartners(*open.back(), token))
      return llvm::any_of(open, [&](const Token *outer) { return arePartners(*outer, token); })
                 ? open.back()
                 : &token;
    else if (nesting(token) < 0)
      open.pop_back();
  }
  return open.empty() ? nullptr : open.back();
}

size_t closingBracket(Tokens tokens, size_t open) {
  size_t i = open;
  for (int depth = nesting(tokens[i]); depth != 0;)
    depth += nesting(tokens[++i]);
  return i;
}

size_t clauseLength(Tokens tokens) {
  size_t length = 1;
  for (tok::TokenKind bracket : {tok::l_square, tok::l_paren})
    if (length < tokens.size() && tokens[length].is(bracket))
      length = closingBracket(tokens, length) + 1;
  return length;
}

SmallVector<Tokens, 4> splitTokens(Tokens tokens, tok::TokenKind separator) {
  SmallVector<Tokens, 4> parts;
  int depth = 0, questions = 0;
  size_t start = 0;
  for (size_t i = 0; i < tokens.size(); i++) {
    if ((depth += nesting(tokens[i])) != 0)
      continue;
    if (tokens[i].is(tok::question)) {
      questions++;
    } else if (tokens[i].is(tok::colon) && questions > 0) {
      questions--;
    } else if (tokens[i].is(separator)) {
      parts.push_back(tokens.slice(start, i - start));
      start = i + 1;
    }
  }
  parts.push_back(tokens.drop_front(start));
  return parts;
}

void TokenWriter::punctuation(tok::TokenKind kind, SourceLocation location) {
  Token &token = tokens.emplace_back();
  token.startToken();
  token.setKind(kind);
  token.setLocation(location);
}

void TokenWriter::word(StringRef spelling, SourceLocation location) {
  IdentifierInfo *word = preprocessor.getIdentifierInfo(spelling);
  punctuation(word->getTokenID(), location);
  tokens.back().setIdentifierInfo(word);
}

} // namespace acccluster
