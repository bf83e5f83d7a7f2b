#include "frontend/pragma.h"

#include "frontend/extension.h"
#include "frontend/report.h"
#include "frontend/routines.h"

#include "clang/Lex/Pragma.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace acccluster {
namespace {

class Normaliser {
public:
  Normaliser(Sema &sema, Lifted &lifted, TokenWriter &out)
      : sema(sema), preprocessor(sema.getPreprocessor()), lifted(lifted), out(out) {}

  void directive(Tokens tokens) {
    if (tokens.empty())
      return;
    name = wordOf(tokens[0]);
    location = tokens[0].getLocation();
    if (location.isFileID())
      lifted.ends[location] = preprocessor.getLocForEndOfToken(
          preprocessor.getSourceManager().getExpansionRange(tokens.back().getLocation()).getEnd());
    isCompute = name == "parallel" || name == "serial" || name == "kernels";
    isLoop = name == "loop" || (isCompute && tokens.size() > 1 && wordOf(tokens[1]) == "loop");
    while (!tokens.empty()) {
      size_t length = clauseLength(tokens);
      clause(tokens.take_front(length));
      tokens = tokens.drop_front(length);
    }
  }

private:
  void clause(Tokens tokens) {
    StringRef word = wordOf(tokens[0]);
    bool hasList = tokens.size() > 2 && tokens[1].is(tok::l_paren);
    bool isLevel = word == "gang" || word == "worker" || word == "vector";
    // One compiler gives a size for each axis, as num_gangs[0](n). They are hints here.
    bool isAxisSize = tokens.size() > 1 && tokens[1].is(tok::l_square) &&
                      (word == "num_gangs" || word == "num_workers" || word == "vector_length");
    if (isAxisSize || (tokens.size() == 1 && tokens[0].is(tok::comma)))
      return;
    if (isLoop && isLevel)
      level(word);
    else if (word == "in_pattern")
      pattern(tokens, hasList);
    else if (word == "tile" && hasList)
      tile(tokens);
    else if (word == "reduction" && tokens.size() > 5)
      reduction(tokens);
    else if (hasList)
      liftHints(preprocessor, tokens, lifted, out);
    else
      out.copy(tokens);
  }

  // Levels and their sizes are hints here, so Clang's rules for nesting them need not hold:
  // programs write gang(65535) in a parallel region, gang[1], and gang vector on two nested loops.
  void level(StringRef word) {
    Levels &levels = lifted.levels[location];
    (word == "gang" ? levels.gang : levels.belowGang) = true;
  }

  void pattern(Tokens tokens, bool hasList) {
    if (!isCompute && !isLoop)
      error(preprocessor.getDiagnostics(), tokens[0].getLocation(),
            "'in_pattern' describes a loop, so it belongs on a compute or loop directive");
    else if (!hasList)
      error(preprocessor.getDiagnostics(), tokens[0].getLocation(),
            "expected arrays and offsets, as in 'in_pattern(a[-1:1])'");
    else
      liftPattern(preprocessor, tokens, isCompute ? "present" : "private", lifted, out);
  }

  // Only the number of sizes matters, and Clang wants each to be a constant.
  void tile(Tokens tokens) {
    out.copy(tokens.take_front(2));
    for (Tokens size : splitTokens(tokens.drop_front(2).drop_back(), tok::comma)) {
      if (!size.empty())
        out.punctuation(tok::star, size[0].getLocation());
      out.copy(*size.end());
    }
  }

  static std::optional<acc_reducer> reducerOf(const Token &token) {
    static const std::pair<tok::TokenKind, acc_reducer> signs[] = {
        {tok::plus, ACC_SUM},    {tok::star, ACC_PRODUCT},  {tok::amp, ACC_BIT_AND},
        {tok::pipe, ACC_BIT_OR}, {tok::caret, ACC_BIT_XOR}, {tok::ampamp, ACC_AND},
        {tok::pipepipe, ACC_OR}};
    for (auto [sign, reducer] : signs)
      if (token.is(sign))
        return reducer;
    if (wordOf(token) == "max")
      return ACC_MAX;
    return wordOf(token) == "min" ? std::optional(ACC_MIN) : std::nullopt;
  }

  void reduction(Tokens tokens) {
    SmallVector<Token, 16> clause(tokens);
    if (clause[2].is(tok::minus))
      clause[2].setKind(tok::plus);
    std::optional<acc_reducer> reducer = reducerOf(clause[2]);
    if (!reducer || clause[3].isNot(tok::colon) ||
        llvm::all_of(splitTokens(tokens.drop_front(4).drop_back(), tok::comma),
                     [&](Tokens variable) { return isReal(variable); })) {
      liftHints(preprocessor, clause, lifted, out);
      return;
    }
    // Clang refuses complex numbers and arrays of arrays, but takes the same list as private.
    lifted.reductions[clause[0].getLocation()] = *reducer;
    out.word("private", clause[0].getLocation());
    out.copy(clause[1]);
    out.copy(tokens.drop_front(4));
  }

  // Or malformed, which Clang reports.
  bool isReal(Tokens variable) {
    if (variable.empty() || variable[0].isNot(tok::identifier))
      return true;
    const auto *found = dyn_cast_or_null<VarDecl>(
        sema.LookupSingleName(sema.getCurScope(), variable[0].getIdentifierInfo(),
                              variable[0].getLocation(), Sema::LookupOrdinaryName));
    return !found || found->getType()->isRealType();
  }

  Sema &sema;
  Preprocessor &preprocessor;
  Lifted &lifted;
  TokenWriter &out;
  StringRef name;
  SourceLocation location;
  bool isCompute = false, isLoop = false;
};

class Handler : public PragmaHandler {
public:
  Handler(Sema &sema, Lifted &lifted) : PragmaHandler("acc"), sema(sema), lifted(lifted) {}

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer introducer, Token &) override {
    SmallVector<Token, 64> tokens;
    Token token;
    for (preprocessor.Lex(token); !token.isOneOf(tok::eod, tok::eof); preprocessor.Lex(token))
      tokens.push_back(token);

    // Clang's parser may never finish recovering from one.
    if (const Token *bracket = unpairedBracket(tokens))
      return error(preprocessor.getDiagnostics(), bracket->getLocation(),
                   "this '" + preprocessor.getSpelling(*bracket) + "' has no partner");
    if (liftRoutine(tokens, lifted))
      return;

    TokenWriter out(preprocessor);
    out.punctuation(tok::annot_pragma_openacc, introducer.Loc);
    Normaliser(sema, lifted, out).directive(tokens);
    out.punctuation(tok::annot_pragma_openacc_end, token.getLocation());

    auto stream = std::make_unique<Token[]>(out.tokens.size());
    llvm::copy(out.tokens, stream.get());
    preprocessor.EnterTokenStream(std::move(stream), out.tokens.size(),
                                  /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
  }

private:
  Sema &sema;
  Lifted &lifted;
};

} // namespace

void installPragmaHandler(Sema &sema, Lifted &lifted) {
  // Removal goes by name. The parser will in turn take ours off without freeing it, so it lives
  // as long as the AST.
  auto *handler = new Handler(sema, lifted);
  sema.getASTContext().AddDeallocation([](void *owned) { delete static_cast<Handler *>(owned); },
                                       handler);
  sema.getPreprocessor().RemovePragmaHandler(handler);
  sema.getPreprocessor().AddPragmaHandler(handler);
}

} // namespace acccluster
