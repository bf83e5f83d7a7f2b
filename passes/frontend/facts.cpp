#include "frontend/facts.h"

#include "markers.h"

#include "clang/AST/StmtOpenACC.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acccluster {

static const char *kindOf(const Stmt *statement) {
  if (const auto *marked = dyn_cast<AttributedStmt>(statement))
    return kindOf(marked->getSubStmt());
  if (isa<ForStmt, WhileStmt, DoStmt>(statement))
    return "loop";
  if (isa<IfStmt, SwitchStmt>(statement))
    return "branch";
  if (isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt, IndirectGotoStmt>(statement))
    return "jump";
  return isa<DeclStmt>(statement) ? "declaration" : "expression";
}

static json::Object describePragma(const Unit &unit, json::Object place, const Pragma &pragma) {
  place["kind"] = "directive";
  place["directive"] = describeDirective(unit, pragma);
  return place;
}

// A point may follow a pointer that its statement follows, unless the pointer could go astray.
static void addUnchanged(Pointers &valid, const Pointers &followed, Stmt *statement) {
  Uses uses = usesOf(statement);
  for (const VarDecl *pointer : followed)
    if (!uses.written.contains(pointer))
      valid.insert(pointer);
}

static bool hasLabel(Stmt *statement) {
  return isa<LabelStmt, SwitchCase>(statement) ||
         llvm::any_of(statement->children(), [](Stmt *child) { return child && hasLabel(child); });
}

// The advisor reads subscripts from the text, so it needs the headers whose macros compute them.
static void addMacroFiles(SourceText &text, const SourceManager &sources, Stmt *code) {
  SourceLocation token;
  if (auto *binary = dyn_cast<BinaryOperator>(code))
    token = binary->getOperatorLoc();
  else if (auto *subscript = dyn_cast<ArraySubscriptExpr>(code))
    token = subscript->getRBracketLoc();
  SourceLocation spelling = sources.getSpellingLoc(token);
  if (token.isMacroID() && !sources.isInSystemHeader(spelling) &&
      sources.getFileEntryRefForID(sources.getFileID(spelling)))
    text.addFileOf(spelling);
  for (Stmt *child : code->children())
    if (child)
      addMacroFiles(text, sources, child);
}

// Lists one function's statements, and puts an empty statement where each point will be.
class Facts::Lister {
public:
  Lister(Facts &facts, FunctionDecl *function)
      : facts(facts), b(facts.unit.builder), function(function),
        scopes(facts.unit, function, facts.macros, facts.variables) {}

  // Any statement that is the body of another.
  void body(Stmt *&slot) {
    auto *braces = dyn_cast<CompoundStmt>(slot);
    SmallVector<Stmt *> inside = braces ? to_vector(braces->body()) : SmallVector<Stmt *>{slot};
    Statements spaced;
    for (Stmt *statement : inside)
      spaced.append({empty(statement), statement, empty(statement)});
    auto *block = CompoundStmt::Create(
        b.context, spaced, braces ? braces->getStoredFPFeaturesOrDefault() : FPOptionsOverride(),
        slot->getBeginLoc(), slot->getEndLoc());
    slot = block;
    Block shared{facts.blockCount++, braces != nullptr};
    size_t depth = scopes.depth();
    llvm::SaveAndRestore outside(lately);
    for (Stmt **at = block->body_begin(); at != block->body_end(); at += 3) {
      Pointers after = stillValid(at[1]);
      statement(at, shared);
      lately = std::move(after);
    }
    scopes.close(depth);
  }

private:
  struct Block {
    int64_t number;
    bool isBraced;
  };

  Stmt *empty(Stmt *beside) { return new (b.context) NullStmt(beside->getBeginLoc()); }

  // Drops from `lately` what the statement may invalidate, and returns what is valid after it.
  Pointers stillValid(Stmt *statement) {
    Contents contents = contentsOf(statement);
    Pointers before = std::exchange(lately, {});
    if (facts.reach.mayFree(contents) || hasLabel(statement))
      return {};
    addUnchanged(lately, before, statement);
    Pointers after = lately;
    if (isa<DeclStmt, Expr>(statement))
      addUnchanged(after, contents.followed, statement);
    return after;
  }

  // `at` has the statement between the places of its two points.
  void statement(Stmt **at, Block block) {
    Stmt *&slot = at[1];
    if (isa<CompoundStmt>(slot))
      return body(slot);
    if (isa<SwitchCase, LabelStmt>(slot))
      return labelled(slot);
    if (isa<NullStmt>(slot))
      return;
    size_t number = list(slot, block);
    std::optional<Pragma> pragma = Pragma::of(slot);
    if (!pragma || pragma->isForHost())
      makePoints(number, at, pragma);
    llvm::SaveAndRestore inside(parent, std::optional(number));
    // An update may be cheaper inside a branch than before it.
    Statement &listed = facts.statements[number];
    listed.isOpened = isa<IfStmt>(slot) && listed.contents.mayUseArrays && !listed.contents.quits;
    if (pragma)
      directive(slot, *pragma);
    else if (listed.isOpened || facts.reach(listed.contents))
      parts(slot);
    declare(slot);
  }

  void labelled(Stmt *label) {
    Stmt **last = nullptr;
    for (Stmt *&child : label->children())
      last = &child;
    isa<DeclStmt>(*last) ? declare(*last) : body(*last);
  }

  void declare(Stmt *statement) {
    if (auto *declarations = dyn_cast_or_null<DeclStmt>(statement))
      for (Decl *declaration : declarations->decls())
        scopes.declare(declaration);
  }

  void parts(Stmt *statement) {
    size_t depth = scopes.depth();
    SmallVector<Stmt *, 2> bodies;
    if (auto *marked = dyn_cast<AttributedStmt>(statement))
      return parts(marked->getSubStmt());
    if (auto *counted = dyn_cast<ForStmt>(statement)) {
      declare(counted->getInit());
      bodies = {counted->getBody()};
    } else if (auto *loop = dyn_cast<WhileStmt>(statement)) {
      bodies = {loop->getBody()};
    } else if (auto *repeated = dyn_cast<DoStmt>(statement)) {
      bodies = {repeated->getBody()};
    } else if (auto *branch = dyn_cast<IfStmt>(statement)) {
      bodies = {branch->getThen(), branch->getElse()};
    } else if (auto *choice = dyn_cast<SwitchStmt>(statement)) {
      bodies = {choice->getBody()};
    }
    for (Stmt *&child : statement->children())
      if (child && llvm::is_contained(bodies, child))
        body(child);
    scopes.close(depth);
  }

  void directive(Stmt *construct, const Pragma &pragma) {
    if (isa<OpenACCDataConstruct, OpenACCHostDataConstruct>(construct)) {
      llvm::SaveAndRestore outside(inRegions);
      if (!contentsOf(construct).frees)
        addUnchanged(inRegions, followedBy(pragma), construct);
      return body(*construct->child_begin());
    }
    visitSlots(construct, [&, outermost = construct](Stmt *&slot) {
      if (slot != outermost && isa<OpenACCLoopConstruct>(slot))
        list(slot, {facts.blockCount++, false});
      return true;
    });
  }

  size_t list(Stmt *statement, Block block) {
    std::optional<Pragma> pragma = Pragma::of(statement);
    json::Object place = pragma && isa<DeclStmt>(statement)
                             ? facts.text.placeOf(pragma->begin, pragma->end)
                             : facts.text.placeOf(statement);
    place["kind"] = kindOf(statement);
    if (pragma)
      place = describePragma(facts.unit, std::move(place), *pragma);
    place["block"] = block.number;
    place["braced"] = block.isBraced;
    place["jumps"] = hasJumps(statement);
    facts.statements.push_back(
        {std::move(place), parent, function, contentsOf(statement), pragma.has_value()});
    return facts.statements.size() - 1;
  }

  // A condition may be what keeps an arm from following a bad pointer.
  Pointers safelyFollowed(Stmt *statement, const Contents &contents) const {
    auto *branch = dyn_cast<IfStmt>(statement);
    if (!branch)
      return contents.followed;
    Pointers followed = contentsOf(branch->getCond()).followed;
    for (const VarDecl *pointer : lately)
      if (contents.followed.contains(pointer))
        followed.insert(pointer);
    return followed;
  }

  void makePoints(size_t number, Stmt **at, const std::optional<Pragma> &pragma) {
    Statement &listed = facts.statements[number];
    Pointers valid = inRegions;
    // A halo routine's sizes are often members that its updates do not mention.
    if (isa<OpenACCUpdateConstruct>(at[1]))
      valid.insert_range(lately);
    if (!facts.reach.mayFree(listed.contents))
      addUnchanged(valid, safelyFollowed(at[1], listed.contents), at[1]);
    Visible visible =
        scopes.at(at[1]->getBeginLoc(), valid, listed.contents.frees ? std::nullopt : pragma);
    listed.facts["scope"] = std::move(visible.numbers);
    for (int64_t isAfter : {0, 1}) {
      Expressions operands{b.integer(int64_t(number)), b.integer(isAfter)};
      operands.append(visible.words);
      facts.points.push_back({at + 2 * isAfter, b.call(marker::point, b.context.VoidTy, operands)});
    }
  }

  Facts &facts;
  Builder &b;
  FunctionDecl *function;
  Scopes scopes;
  std::optional<size_t> parent;
  Pointers inRegions; // that the data regions round the statement being listed have followed
  Pointers lately;    // that a statement on every path to it has followed, and are as they were
};

void Facts::read(Decl *declaration) {
  if (unit.context.getSourceManager().isInSystemHeader(declaration->getLocation()) ||
      declaration->isImplicit())
    return;
  macros.learnFrom(declaration);
  if (std::optional<Pragma> pragma = Pragma::of(declaration)) {
    json::Object facts = describePragma(unit, text.placeOf(pragma->begin, pragma->end), *pragma);
    facts["block"] = blockCount++;
    facts["braced"] = true;
    facts["jumps"] = false;
    statements.push_back({std::move(facts), std::nullopt, nullptr, {}, true});
  }
  auto *function = dyn_cast<FunctionDecl>(declaration);
  if (!function || !function->doesThisDeclarationHaveABody())
    return;
  Stmt *body = function->getBody();
  text.addFileOf(body->getBeginLoc());
  addMacroFiles(text, unit.context.getSourceManager(), body);
  reach.define(function, contentsOf(body));
  if (!reach.from(function))
    return;
  unit.builder.inside(function, [&] { Lister(*this, function).body(body); });
  function->setBody(body);
}

void Facts::markPoints() {
  for (const Point &point : std::exchange(points, {}))
    *point.slot = point.marker;
}

// A call may have proved harmless since the statement was listed.
bool Facts::isNeeded(const Statement &statement) const {
  if (!statement.parent)
    return !statement.function || reach.from(statement.function);
  const Statement &parent = statements[*statement.parent];
  return isNeeded(parent) && (parent.isDirective || parent.isOpened || reach(parent.contents));
}

Statements Facts::finish() {
  reach.settle();
  json::Array listed, numbers;
  for (Statement &statement : statements) {
    numbers.push_back(isNeeded(statement) ? json::Value(listed.size()) : nullptr);
    if (!isNeeded(statement))
      continue;
    json::Object &facts = statement.facts;
    facts["parent"] = statement.parent ? numbers[*statement.parent] : nullptr;
    facts["function"] = statement.function ? json::Value(statement.function->getName()) : nullptr;
    facts["calls"] = reach.throughCalls(statement.contents);
    facts.try_emplace("scope", nullptr);
    listed.push_back(std::move(facts));
  }
  std::string all;
  llvm::raw_string_ostream(all) << json::Value(
      json::Object{{"files", text.files()},
                   {"variables", std::move(variables.all)},
                   {"statements", std::move(listed)},
                   {marker::statementNumbers, std::move(numbers)}});
  Builder &b = unit.builder;
  Expressions operands{b.string(all)};
  for (StringRef source : text.texts())
    operands.push_back(b.string(source));
  return {b.call(marker::facts, b.context.VoidTy, operands)};
}

} // namespace acccluster
