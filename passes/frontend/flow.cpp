#include "frontend/flow.h"

#include "frontend/uses.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using llvm::SaveAndRestore;

namespace acccluster {
namespace {

// Definite assignment over the syntax tree. Each step takes and returns whether the variable is
// surely assigned; code that cannot be reached counts as assigned.
class Assignment {
public:
  Assignment(const VarDecl *variable, Stmt *unassigner)
      : variable(variable), unassigner(unassigner) {}

  bool walk(Stmt *statement, bool assigned) {
    if (!statement)
      return assigned;
    bool after = step(statement, assigned);
    return after && statement != unassigner;
  }

  bool exposed = false;
  bool atContinue = true;

private:
  bool step(Stmt *statement, bool assigned) {
    if (auto *loop = dyn_cast<ForStmt>(statement))
      return iterate(loop->getCond(), loop->getBody(), loop->getInc(),
                     walk(loop->getInit(), assigned));
    if (auto *loop = dyn_cast<WhileStmt>(statement))
      return iterate(loop->getCond(), loop->getBody(), nullptr, assigned);
    if (auto *loop = dyn_cast<DoStmt>(statement))
      return iterate(nullptr, loop->getBody(), loop->getCond(), assigned, /*runsOnce=*/true);
    if (auto *choice = dyn_cast<IfStmt>(statement))
      return either(choice->getThen(), choice->getElse(), walk(choice->getCond(), assigned));
    if (auto *choice = dyn_cast<ConditionalOperator>(statement))
      return either(choice->getLHS(), choice->getRHS(), walk(choice->getCond(), assigned));
    if (auto *choice = dyn_cast<SwitchStmt>(statement))
      return cases(choice->getBody(), walk(choice->getCond(), assigned));
    if (auto *binary = dyn_cast<BinaryOperator>(statement)) {
      if (binary->isLogicalOp())
        return either(binary->getRHS(), nullptr, walk(binary->getLHS(), assigned));
      if (binary->getOpcode() == BO_Assign && variableOf(binary->getLHS()) == variable) {
        walk(binary->getRHS(), assigned);
        return true;
      }
    }
    return simple(statement, assigned);
  }

  bool simple(Stmt *statement, bool assigned) {
    if (auto *reference = dyn_cast<DeclRefExpr>(statement))
      exposed |= !assigned && variableOf(reference) == variable;
    if (isa<BreakStmt>(statement))
      atBreak &= assigned;
    if (isa<ContinueStmt>(statement))
      atContinue &= assigned;
    if (isa<SwitchCase>(statement))
      assigned &= atSwitch;
    if (isa<LabelStmt>(statement))
      assigned = false;
    visitChildren(statement, [&](Stmt *&child) { assigned = walk(child, assigned); });
    if (auto *declarations = dyn_cast<DeclStmt>(statement))
      return assigned || llvm::is_contained(declarations->decls(), variable);
    return assigned || isa<BreakStmt, ContinueStmt, ReturnStmt, GotoStmt>(statement);
  }

  bool either(Stmt *one, Stmt *other, bool assigned) {
    bool afterOne = walk(one, assigned);
    return walk(other, assigned) && afterOne;
  }

  bool cases(Stmt *body, bool assigned) {
    SaveAndRestore outerSwitch(atSwitch, assigned), outerBreak(atBreak, true);
    return walk(body, true) && atBreak && assigned;
  }

  bool iterate(Stmt *test, Stmt *body, Stmt *next, bool assigned, bool runsOnce = false) {
    SaveAndRestore outerBreak(atBreak, true), outerContinue(atContinue, true);
    bool tested = walk(test, assigned);
    bool ended = walk(body, tested);
    bool again = walk(next, ended && atContinue);
    if (assigned && !again)
      return iterate(test, body, next, false, runsOnce);
    return atBreak && (runsOnce ? again : tested);
  }

  const VarDecl *variable;
  Stmt *unassigner;
  bool atBreak = true, atSwitch = true;
};

void findLoopJumps(Stmt *statement, bool inLoop, bool inSwitch, Jumps &jumps) {
  if (!statement)
    return;
  jumps.breaks |= isa<BreakStmt>(statement) && !inLoop && !inSwitch;
  jumps.continues |= isa<ContinueStmt>(statement) && !inLoop;
  jumps.others |= isa<SwitchCase>(statement) && !inSwitch;
  jumps.others |= isa<ReturnStmt, IndirectGotoStmt>(statement);
  for (Stmt *child : statement->children())
    findLoopJumps(child, inLoop || isa<ForStmt, WhileStmt, DoStmt>(statement),
                  inSwitch || isa<SwitchStmt>(statement), jumps);
}

// For each label, how many of its definition and its gotos are in the statement.
llvm::SmallDenseMap<LabelDecl *, int> labelMentions(Stmt *statement) {
  llvm::SmallDenseMap<LabelDecl *, int> mentions;
  visitSlots(statement, [&](Stmt *&slot) {
    if (auto *jump = dyn_cast<GotoStmt>(slot))
      mentions[jump->getLabel()]++;
    if (auto *label = dyn_cast<LabelStmt>(slot))
      mentions[label->getDecl()]++;
    return true;
  });
  return mentions;
}

} // namespace

IterationFlow flowThrough(Stmt *body, const VarDecl *variable) {
  Assignment analysis(variable, nullptr);
  bool assigned = analysis.walk(body, false);
  return {analysis.exposed, assigned && analysis.atContinue};
}

bool isReadAfter(Stmt *scope, Stmt *writer, const VarDecl *variable) {
  Assignment analysis(variable, writer);
  analysis.walk(scope, true);
  return analysis.exposed;
}

bool isInLoop(Stmt *scope, const Stmt *part, llvm::function_ref<bool(Stmt *)> test) {
  bool found = false;
  visitSlots(scope, [&](Stmt *&loop) {
    if (loop == part)
      return false;
    if (isa<ForStmt, WhileStmt, DoStmt>(loop) && (!test || test(loop)))
      visitSlots(loop, [&](Stmt *&slot) { return !(found |= slot == part); });
    return !found;
  });
  return found;
}

bool hasLoop(Stmt *statement) {
  return statement && (isa<ForStmt, WhileStmt, DoStmt>(statement) ||
                       llvm::any_of(statement->children(), hasLoop));
}

Jumps jumpsAcross(Stmt *statement, Stmt *scope) {
  Jumps jumps;
  findLoopJumps(statement, false, false, jumps);
  llvm::SmallDenseMap<LabelDecl *, int> inside = labelMentions(statement);
  if (inside.empty())
    return jumps;
  llvm::SmallDenseMap<LabelDecl *, int> all = labelMentions(scope);
  for (auto [label, count] : inside)
    jumps.others |= all[label] != count;
  return jumps;
}

} // namespace acccluster
