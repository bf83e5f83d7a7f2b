#include "frontend/facts_reach.h"

#include "frontend/uses.h"

#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace acccluster {

static void noteCall(const FunctionDecl *callee, Contents &contents) {
  contents.quits |= callee && callee->isNoReturn();
  if (!callee || (callee->getName().starts_with("acc_") && !callee->hasBody()))
    contents.callees.insert(nullptr);
  else if (!callee->getBuiltinID() && !callee->getASTContext().getSourceManager().isInSystemHeader(
                                          callee->getCanonicalDecl()->getLocation()))
    contents.callees.insert(callee->getCanonicalDecl());
  else
    contents.frees |= llvm::is_contained({"free", "realloc", "munmap"}, callee->getName());
}

Pointers followedBy(const Pragma &pragma) {
  Pointers followed;
  for (Expr *item : pragma.data())
    followed.insert_range(contentsOf(item).followed);
  return followed;
}

Contents contentsOf(Stmt *statement) {
  Contents contents;
  visitSlots(statement, [&](Stmt *&slot) {
    if (auto *call = dyn_cast<CallExpr>(slot))
      noteCall(call->getDirectCallee(), contents);
    contents.mayUseArrays |= isa<ArraySubscriptExpr, CallExpr>(slot);
    std::optional<Pragma> pragma = Pragma::of(slot);
    if (pragma && pragma->isForHost()) {
      contents.hasDirectives = true;
      contents.followed.insert_range(followedBy(*pragma));
    }
    if (auto *member = dyn_cast<MemberExpr>(slot); member && member->isArrow())
      contents.followed.insert(variableOf(member->getBase()));
    return pragma ? (pragma->isForHost() && !pragma->isCompute())
                  : !isa<UnaryExprOrTypeTraitExpr>(slot);
  });
  return contents;
}

namespace {
struct Targets {
  bool loop = false, choice = false; // whether the statement has one round this part
};
} // namespace

static bool hasJumps(Stmt *part, Targets targets) {
  if (isa<ReturnStmt, GotoStmt, IndirectGotoStmt, LabelStmt>(part) ||
      (isa<ContinueStmt>(part) && !targets.loop) || (isa<SwitchCase>(part) && !targets.choice) ||
      (isa<BreakStmt>(part) && !targets.loop && !targets.choice))
    return true;
  targets.loop |= isa<ForStmt, WhileStmt, DoStmt>(part);
  targets.choice |= isa<SwitchStmt>(part);
  return llvm::any_of(part->children(),
                      [&](Stmt *child) { return child && hasJumps(child, targets); });
}

bool hasJumps(Stmt *statement) { return hasJumps(statement, {}); }

bool Reachability::throughCalls(const Contents &contents) const {
  return llvm::any_of(contents.callees,
                      [&](const FunctionDecl *callee) { return !plain.contains(callee); });
}

bool Reachability::mayFree(const Contents &contents) const {
  return contents.frees || llvm::any_of(contents.callees, [&](const FunctionDecl *callee) {
           if (callee && callee->getName().starts_with("MPI_"))
             return llvm::is_contained({"MPI_Free_mem", "MPI_Win_free"}, callee->getName());
           return !bodies.contains(callee) || bodies.at(callee).frees;
         });
}

void Reachability::define(const FunctionDecl *function, Contents contents) {
  function = function->getCanonicalDecl();
  contents.callees.erase(function);
  contents.frees = mayFree(contents);
  if (!(*this)(contents))
    plain.insert(function);
  bodies[function] = std::move(contents);
}

void Reachability::settle() {
  plain.insert_range(bodies.keys());
  for (bool changed = true; std::exchange(changed, false);)
    for (const auto &[function, contents] : bodies)
      if (plain.contains(function) && (*this)(contents))
        changed = plain.erase(function);
}

} // namespace acccluster
