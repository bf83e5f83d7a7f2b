#include "frontend/flow.h"
#include "frontend/reductions.h"
#include "frontend/sharing.h"

using namespace clang;

namespace acccluster {
namespace {

bool updatesFromItself(Stmt *body, const VarDecl *variable) {
  bool found = false;
  visitSlots(body, [&](Stmt *&slot) {
    if (auto *unary = dyn_cast<UnaryOperator>(slot))
      found |= unary->isIncrementDecrementOp() && variableOf(unary->getSubExpr()) == variable;
    if (auto *binary = dyn_cast<BinaryOperator>(slot); binary && binary->isAssignmentOp())
      found |= variableOf(binary->getLHS()) == variable &&
               (binary->isCompoundAssignmentOp() || usesOf(binary->getRHS()).has(variable));
    return !found;
  });
  return found;
}

void adviseOnReduction(Unit &unit, const Launch &launch, const ReductionClause &reduction) {
  VarDecl *variable = reduction.section.variable();
  std::optional<acc_reducer> used =
      inferReduction(unit.context, launch.body, variable, /*isPromised=*/true);
  if (llvm::is_contained(launch.inferred, variable))
    unit.remark(launch.loops[0].canonical.statement->getBeginLoc(),
                "inferred reduction(" + spellingOf(reduction.reducer) + ":" + variable->getName() +
                    ")");
  // The bitwise and logical operators agree on truth values, and a sum can count for either.
  else if (used && *used != reduction.reducer && *used <= ACC_MIN && reduction.reducer <= ACC_MIN)
    unit.warning(reduction.section.location(), "the loop updates '" + variable->getName() +
                                                   "' with '" + spellingOf(*used) + "', not '" +
                                                   spellingOf(reduction.reducer) + "'");
}

void adviseOnPrivate(Unit &unit, const Scope &scope, const Region &region, const Launch &launch,
                     VarDecl *variable) {
  SourceLocation where = launch.loops[0].canonical.statement->getBeginLoc();
  IterationFlow flow = flowThrough(launch.body, variable);
  if (scope.addressed.contains(variable))
    return;
  if (flow.readsEarlierValue &&
      (flow.alwaysAssigns || updatesFromItself(launch.body, variable) ||
       inferReduction(unit.context, launch.body, variable, /*isPromised=*/true)))
    unit.warning(where, "'" + variable->getName() +
                            "' is firstprivate, so each iteration starts from its value before the "
                            "loop; add a reduction clause, or compute it from the index");
  else if (!usesOf(launch.body).outer.lookup(variable).read && !region.locals.contains(variable) &&
           region.construct == Construct::Parallel &&
           isReadAfter(scope.function->getBody(), *launch.slot, variable))
    unit.warning(where, "'" + variable->getName() +
                            "' is firstprivate, so what the loop writes to it is lost; "
                            "add a reduction or a copy clause");
}

} // namespace

void adviseOnScalars(Unit &unit, const Scope &scope, const Region &region, const Launch &launch) {
  for (const ReductionClause &reduction : launch.reductions)
    adviseOnReduction(unit, launch, reduction);
  for (auto [variable, sharing] : launch.written)
    if (sharing == Sharing::Private)
      adviseOnPrivate(unit, scope, region, launch, variable);
}

} // namespace acccluster
