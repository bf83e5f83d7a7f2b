// Cuts a region's body into launches and host code.
#include "frontend/flow.h"
#include "frontend/host_code.h"
#include "frontend/nest.h"
#include "frontend/sharing.h"

using namespace clang;

namespace acccluster {
namespace {

// Whether this child of a control statement is a statement that it runs, not one of its
// expressions.
bool isBranchOf(Stmt *parent, Stmt *child) {
  if (auto *loop = dyn_cast<ForStmt>(parent))
    return child == loop->getBody();
  if (auto *loop = dyn_cast<WhileStmt>(parent))
    return child == loop->getBody();
  if (auto *loop = dyn_cast<DoStmt>(parent))
    return child == loop->getBody();
  if (auto *choice = dyn_cast<IfStmt>(parent))
    return child != choice->getCond();
  if (auto *choice = dyn_cast<SwitchStmt>(parent))
    return child == choice->getBody();
  if (auto *label = dyn_cast<SwitchCase>(parent))
    return child == label->getSubStmt();
  return true;
}

class Planner {
public:
  Planner(Unit &unit, Scope &scope, Region &region)
      : unit(unit), scope(scope), region(region), scalars(unit, scope, region) {}

  void plan() {
    Stmt *&body = *region.body;
    if (hasNest(body))
      statement(body);
    else
      serial(body);
    for (Launch &launch : region.launches)
      for (const ReductionClause &reduction : launch.reductions)
        region.results.insert(reduction.section.variable());
    explain(body);
  }

private:
  NestDecision *decisionFor(Stmt *statement) {
    ForStmt *loop = loopOf(scope, statement);
    if (!loop)
      return nullptr;
    // A loop is decided along with the block of its private variables, which is met first.
    std::unique_ptr<NestDecision> &decision = decisions[loop];
    if (!decision)
      decision = std::make_unique<NestDecision>(decideNest(unit, scope, region, statement));
    return decision.get();
  }

  bool isNest(Stmt *statement) {
    NestDecision *decision = decisionFor(statement);
    return decision && decision->launch;
  }

  bool hasNest(Stmt *statement) {
    return statement && !isa<Expr>(statement) &&
           (isNest(statement) ||
            llvm::any_of(statement->children(), [&](Stmt *child) { return hasNest(child); }));
  }

  bool escapes(Stmt *statement) const { return jumpsAcross(statement, *region.body).any(); }

  // Whether the host has to steer through it, given the choice.
  bool wantsHost(Stmt *statement) {
    return !isNest(statement) && (hasNest(statement) || escapes(statement));
  }

  bool canSteer(Stmt *statement) {
    if (isa<Expr, ReturnStmt, IndirectGotoStmt>(statement))
      return false;
    return llvm::all_of(statement->children(), [&](Stmt *child) {
      if (!child)
        return true;
      if (!isBranchOf(statement, child))
        return canRunOnHost(unit, scalars, child);
      if (auto *declarations = dyn_cast<DeclStmt>(child))
        return llvm::all_of(declarations->decls(), [&](Decl *d) { return canDeclare(d); });
      return !escapes(child) || canSteer(child);
    });
  }

  bool canDeclare(Decl *declaration) {
    auto *variable = dyn_cast<VarDecl>(declaration);
    return !variable || !needsDevice(variable) ||
           (!variable->getType()->isArrayType() && !isa<InitListExpr>(variable->getInit()));
  }

  bool needsDevice(VarDecl *variable) {
    return variable->hasLocalStorage() && variable->hasInit() &&
           !canRunOnHost(unit, scalars, variable->getInit());
  }

  bool isSteered(Stmt *statement) { return wantsHost(statement) && canSteer(statement); }

  bool isHostStatement(Stmt *statement) {
    return isa<DeclStmt, NullStmt>(statement) ||
           (!isNest(statement) && !wantsHost(statement) && !hasLoop(statement) &&
            canRunOnHost(unit, scalars, statement));
  }

  void statement(Stmt *&slot) {
    if (isNest(slot))
      nest(slot);
    else if (isSteered(slot))
      steer(slot);
    else if (isHostStatement(slot))
      region.hostCode.push_back(&slot);
    else
      serial(slot);
  }

  void steer(Stmt *&slot) {
    if (auto *block = dyn_cast<CompoundStmt>(slot))
      slot = regroup(block);
    if (auto *loop = dyn_cast<ForStmt>(slot))
      steered.insert(loop);
    for (Stmt *&child : slot->children()) {
      if (child && isBranchOf(slot, child))
        statement(child);
      else if (child && !isa<SwitchCase>(slot))
        region.hostCode.push_back(&child);
    }
  }

  // Puts neighbours that need the device into one block, and so into one launch.
  Stmt *regroup(CompoundStmt *block) {
    Statements parts, result, run;
    for (Stmt *part : block->body())
      separateInitialisers(part, parts);
    auto endRun = [&] {
      if (!run.empty())
        unit.builder.location = run[0]->getBeginLoc();
      if (!run.empty())
        result.push_back(run.size() == 1 ? run[0] : unit.builder.block(run));
      run.clear();
    };
    for (Stmt *part : parts) {
      if (!isNest(part) && !wantsHost(part) && !isHostStatement(part)) {
        run.push_back(part);
        continue;
      }
      endRun();
      result.push_back(part);
    }
    endRun();
    return CompoundStmt::Create(unit.context, result, block->getStoredFPFeaturesOrDefault(),
                                block->getLBracLoc(), block->getRBracLoc());
  }

  // The host declares every variable that launches share. A kernel computes what the host cannot.
  void separateInitialisers(Stmt *part, Statements &into) {
    auto *declarations = dyn_cast<DeclStmt>(part);
    if (!declarations)
      return into.push_back(part);
    Builder &b = unit.builder;
    for (Decl *declaration : declarations->decls()) {
      b.location = declaration->getLocation();
      into.push_back(new (unit.context)
                         DeclStmt(DeclGroupRef(declaration), b.location, b.location));
      auto *variable = dyn_cast<VarDecl>(declaration);
      if (!variable || !needsDevice(variable))
        continue;
      Expr *initial = variable->getInit();
      variable->setInit(nullptr);
      Qualifiers ignored;
      variable->setType(unit.context.getUnqualifiedArrayType(variable->getType(), ignored));
      into.push_back(BinaryOperator::Create(unit.context, b.reference(variable), initial, BO_Assign,
                                            variable->getType(), VK_PRValue, OK_Ordinary,
                                            b.location, {}));
    }
  }

  void nest(Stmt *&slot) {
    Launch &launch = region.launches.emplace_back(*decisionFor(slot)->launch);
    launch.slot = &slot;
    ForStmt *loop = launch.loops[0].canonical.statement;
    const Clauses *directive = scope.directiveOf(loop);
    launch.location = directive ? directive->location : loop->getBeginLoc();
    for (const NestLoop &merged : launch.loops)
      parallel.insert(merged.canonical.statement);
    adviseOnScalars(unit, scope, region, launch);
  }

  void serial(Stmt *&slot) {
    Launch &launch = region.launches.emplace_back();
    launch.slot = &slot;
    launch.body = slot;
    launch.location = &slot == region.body ? region.location : slot->getBeginLoc();
    shareVariables(unit, scope, region, slot, launch);
  }

  // Says why each loop that is not parallel is not. `inParallel`: some loop round it is.
  void explain(Stmt *statement, bool inParallel = false) {
    if (!statement)
      return;
    auto *loop = dyn_cast<ForStmt>(statement);
    if (loop && !parallel.contains(loop))
      explainLoop(loop, inParallel);
    for (Stmt *child : statement->children())
      explain(child, inParallel || parallel.contains(loop));
  }

  void explainLoop(ForStmt *loop, bool inParallel) {
    Order order = orderOf(scope, region, loop);
    std::string reason = reasonFor(loop, order, inParallel);
    std::string how = inParallel               ? "this loop runs in order in each work-item: "
                      : steered.contains(loop) ? "this loop runs in order, round its launches: "
                                               : "this loop runs in order, in one work-item: ";
    if (order == Order::Independent && !inParallel)
      unit.warning(loop->getBeginLoc(), how + reason);
    else
      unit.missed(loop->getBeginLoc(), how + reason);
  }

  std::string reasonFor(ForStmt *loop, Order order, bool inParallel) const {
    if (order == Order::Sequential)
      return region.construct == Construct::Serial ? "it is in a serial region"
                                                   : "it is marked seq";
    for (const auto &[outermost, decision] : decisions)
      if (decision->refused == loop && (outermost == loop) != inParallel)
        return decision->reason;
    if (order == Order::Unspecified && (inParallel || region.construct != Construct::Kernels))
      return "it has no loop directive";
    return inParallel ? "it is not directly inside a parallel loop"
                      : "the control flow round it has to run on the device";
  }

  Unit &unit;
  Scope &scope;
  Region &region;
  Scalars scalars;
  llvm::MapVector<const ForStmt *, std::unique_ptr<NestDecision>> decisions;
  llvm::SmallPtrSet<const ForStmt *, 8> parallel, steered;
};

} // namespace

void planRegion(Unit &unit, Scope &scope, Region &region) { Planner(unit, scope, region).plan(); }

} // namespace acccluster
