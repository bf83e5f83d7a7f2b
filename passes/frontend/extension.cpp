#include "frontend/extension.h"

#include "frontend/report.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace acccluster {
namespace {

acc_hint hintNamed(const Token &token) {
  if (wordOf(token) == "partition")
    return ACC_PARTITION;
  return wordOf(token) == "broadcast" ? ACC_BROADCAST : ACC_NO_HINT;
}

// As in (int){2}, but not (n + 1){partition}, even if that is misspelt.
bool opensCompoundLiteral(Tokens tokens, size_t brace) {
  constexpr unsigned mostSlips = 3;
  StringRef word = wordOf(tokens[brace + 1]);
  return brace > 0 && tokens[brace - 1].is(tok::r_paren) &&
         word.edit_distance_insensitive("partition") > mostSlips &&
         word.edit_distance_insensitive("broadcast") > mostSlips;
}

bool takesHints(StringRef clause) {
  clause.consume_front("present_or_");
  if (clause.starts_with("pc"))
    clause = clause.drop_front();
  return llvm::is_contained({"copy", "copyin", "copyout", "create", "present", "no_create", "self",
                             "host", "device", "delete", "device_resident"},
                            clause);
}

class HintLifter {
public:
  HintLifter(Preprocessor &preprocessor, Lifted &lifted, TokenWriter &out, StringRef clause)
      : diagnostics(preprocessor.getDiagnostics()), lifted(lifted), out(out), clause(clause) {}

  void variable(Tokens tokens) {
    hinted = false;
    for (size_t i = 0; i < tokens.size(); i++) {
      size_t close = tokens[i].isOneOf(tok::l_square, tok::l_brace) ? closingBracket(tokens, i) : i;
      if (close == i) {
        out.copy(tokens[i]);
      } else if (tokens[i].is(tok::l_brace)) {
        error(diagnostics, tokens[i].getLocation(),
              "a hint goes inside the brackets, after the length, as in 'a[0:n{partition}]'");
      } else {
        out.copy(tokens[i]);
        out.copy(withoutHint(tokens.slice(i + 1, close - i - 1), tokens[close].getLocation()));
        out.copy(tokens[close]);
      }
      i = close;
    }
  }

private:
  Tokens withoutHint(Tokens inside, SourceLocation close) {
    SmallVector<Tokens, 4> parts = splitTokens(inside, tok::colon);
    Tokens bounds = inside, hint;
    SourceLocation start;
    size_t brace = openingBrace(inside);
    if (brace < inside.size()) {
      bounds = inside.take_front(brace);
      start = inside[brace].getLocation();
      if (closingBracket(inside, brace) != inside.size() - 1) {
        error(diagnostics, start, "a hint comes last in its brackets, as in 'a[0:n{partition}]'");
        return parts.size() > 1 && brace < parts[0].size() ? inside.take_back(parts[1].size() + 1)
                                                           : bounds;
      }
      hint = inside.slice(brace + 1, inside.size() - brace - 2);
    } else if (parts.size() == 3) {
      hint = parts[2];
      bounds = inside.drop_back(hint.size() + 1);
      start = inside[bounds.size()].getLocation();
    } else {
      return inside;
    }
    record(bounds, hint, hint.empty() ? start : hint[0].getLocation(), close);
    return bounds;
  }

  static size_t openingBrace(Tokens inside) {
    for (size_t i = 0; i < inside.size(); i++) {
      if (inside[i].is(tok::l_brace) && !opensCompoundLiteral(inside, i))
        return i;
      i = closingBracket(inside, i);
    }
    return inside.size();
  }

  void record(Tokens bounds, Tokens hint, SourceLocation where, SourceLocation close) {
    if (hint.size() != 1 || hintNamed(hint[0]) == ACC_NO_HINT)
      error(diagnostics, where, "expected 'partition' or 'broadcast'");
    else if (!takesHints(clause))
      error(diagnostics, where, "a hint belongs in a data clause, not in '" + clause + "'");
    else if (splitTokens(bounds, tok::colon).size() != 2)
      error(diagnostics, where, "a hint follows a subarray's length, as in 'a[0:n{partition}]'");
    else if (hinted)
      error(diagnostics, where, "only one dimension of an array can have a hint");
    else
      lifted.hints[close] = hintNamed(hint[0]);
    hinted = true;
  }

  DiagnosticsEngine &diagnostics;
  Lifted &lifted;
  TokenWriter &out;
  StringRef clause;
  bool hinted = false;
};

class PatternLifter {
public:
  explicit PatternLifter(Preprocessor &preprocessor)
      : out(preprocessor), preprocessor(preprocessor) {}

  // `end` is the token after the array's last bracket.
  bool array(Tokens tokens, const Token &end) {
    size_t i =
        llvm::find_if(tokens, [](const Token &t) { return t.is(tok::l_square); }) - tokens.begin();
    if (i == 0)
      return fail(tokens.empty() ? end : tokens[0],
                  "expected an array, as in 'in_pattern(a[-1:1])'");
    if (i == tokens.size())
      return fail(end, "expected offsets in brackets, as in 'a[-1:1]' or 'a[-2,0,2]'");
    PatternShape &shape = shapes.emplace_back();
    for (const Token &token : tokens)
      shape.text += preprocessor.getSpelling(token);
    element(tokens.take_front(i), /*castToInteger=*/true);
    while (i < tokens.size()) {
      if (tokens[i].isNot(tok::l_square))
        return fail(tokens[i], "expected '[', ',' or ')'");
      size_t close = closingBracket(tokens, i);
      if (!bracket(tokens.slice(i, close - i + 1), shape.brackets.emplace_back()))
        return false;
      i = close + 1;
    }
    return true;
  }

  TokenWriter out;
  SmallVector<PatternShape, 2> shapes;

private:
  bool bracket(Tokens tokens, BracketShape &shape) {
    Tokens inside = tokens.drop_front().drop_back();
    SmallVector<Tokens, 4> range = splitTokens(inside, tok::colon);
    SmallVector<Tokens, 4> list = splitTokens(inside, tok::comma);
    if (range.size() > 2 || (range.size() == 2 && list.size() > 1))
      return fail(*range[range.size() - 2].end(),
                  "offsets are one range 'lo:hi' or a list 'a,b,c'");
    shape.range = {tokens.front().getLocation(), tokens.back().getLocation()};
    shape.isList = range.size() == 1;
    for (Tokens offset : shape.isList ? list : range) {
      if (offset.empty())
        return fail(*offset.end(), "expected an offset");
      element(offset, /*castToInteger=*/false);
      shape.offsetCount++;
    }
    return true;
  }

  void element(Tokens expression, bool castToInteger) {
    SourceLocation where = expression.front().getLocation();
    if (!out.tokens.empty())
      out.punctuation(tok::comma, where);
    out.word(hintCarrier, where);
    out.punctuation(tok::l_square, where);
    if (castToInteger) {
      out.punctuation(tok::l_paren, where);
      out.word("long", where);
      out.punctuation(tok::r_paren, where);
    }
    out.punctuation(tok::l_paren, where);
    out.copy(expression);
    out.punctuation(tok::r_paren, expression.back().getLocation());
    out.punctuation(tok::r_square, expression.back().getLocation());
  }

  bool fail(const Token &token, StringRef message) {
    error(preprocessor.getDiagnostics(), token.getLocation(), message);
    return false;
  }

  Preprocessor &preprocessor;
};

} // namespace

void liftHints(Preprocessor &preprocessor, Tokens clause, Lifted &lifted, TokenWriter &out) {
  HintLifter lifter(preprocessor, lifted, out, wordOf(clause[0]));
  out.copy(clause.take_front(2));
  for (Tokens variable : splitTokens(clause.drop_front(2).drop_back(), tok::comma)) {
    lifter.variable(variable);
    out.copy(*variable.end());
  }
}

void liftPattern(Preprocessor &preprocessor, Tokens clause, StringRef carrier, Lifted &lifted,
                 TokenWriter &out) {
  PatternLifter lifter(preprocessor);
  for (Tokens array : splitTokens(clause.drop_front(2).drop_back(), tok::comma))
    if (!lifter.array(array, *array.end()))
      return;
  lifted.patterns[clause[0].getLocation()] = std::move(lifter.shapes);
  out.word(carrier, clause[0].getLocation());
  out.copy(clause[1]);
  out.copy(lifter.out.tokens);
  out.copy(clause.back());
}

} // namespace acccluster
