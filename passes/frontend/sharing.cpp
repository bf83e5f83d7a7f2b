#include "frontend/sharing.h"

#include "frontend/elements.h"
#include "frontend/flow.h"
#include "frontend/gang_arrays.h"
#include "frontend/reductions.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace acccluster {
namespace {

const ReductionClause *clauseFor(const Clauses *clauses, const VarDecl *variable) {
  return clauses ? clauses->reductionOf(variable) : nullptr;
}

class Sharer {
public:
  Sharer(Unit &unit, const Scope &scope, const Region &region, Stmt *whole, Launch &launch)
      : unit(unit), scope(scope), region(region), scalars(unit, scope, region), whole(whole),
        launch(launch) {
    Statements parts = launch.prefix;
    parts.push_back(launch.body);
    iteration = unit.builder.block(parts);
    visitSlots(whole, [&](Stmt *&slot) {
      auto *loop = dyn_cast<ForStmt>(slot);
      if (const Clauses *directive = loop ? scope.directiveOf(loop) : nullptr) {
        directives.push_back(directive);
        directedIndices.insert(indexOf(loop));
      }
      return true;
    });
  }

  std::string share() {
    for (const NestLoop &loop : launch.loops) {
      const VarDecl *index = loop.canonical.index;
      if (!directedIndices.contains(index) && usesOf(whole).has(index) &&
          scalars.isNeededAfter(whole, index))
        return ("'" + index->getName() + "' is used after it").str();
    }
    for (auto &[variable, use] : usesOf(iteration).outer) {
      std::string reason;
      if (launch.loops.empty())
        inSerialLaunch(variable, use);
      else if (use.written && isScalar(variable))
        reason = scalar(variable, use);
      else if (use.written || use.targetWritten)
        reason = array(variable);
      if (!reason.empty())
        return reason;
    }
    return "";
  }

private:
  const ReductionClause *innerClause(const VarDecl *variable) const {
    for (const Clauses *directive : directives)
      if (const ReductionClause *clause = clauseFor(directive, variable))
        return clause;
    return nullptr;
  }

  // The outermost loop's clauses if they reduce the variable, and otherwise the construct's.
  const Clauses &outerClauses(const VarDecl *variable) const {
    const Clauses *own = scope.directiveOf(launch.loops[0].canonical.statement);
    return clauseFor(own, variable) ? *own : region.clauses;
  }

  const ReductionClause *outerClause(const VarDecl *variable) const {
    return outerClauses(variable).reductionOf(variable);
  }

  void inSerialLaunch(VarDecl *variable, const Use &use) {
    if (!use.written || !isScalar(variable))
      return;
    const ReductionClause *clause = innerClause(variable);
    bool isResult = clause && flowThrough(iteration, variable).readsEarlierValue;
    if (isResult)
      launch.reductions.push_back(*clause);
    launch.written[variable] =
        isResult || scalars.isNeededAfter(whole, variable) ? Sharing::Shared : Sharing::Private;
  }

  bool hasAutoLoop() const {
    return llvm::any_of(launch.loops, [](const NestLoop &loop) { return loop.isAuto; });
  }

  bool isUsedOutsideReductions(const VarDecl *variable) const {
    bool found = false;
    Stmt *all = whole;
    visitSlots(all, [&](Stmt *&slot) {
      found |= isa<DeclRefExpr>(slot) && variableOf(cast<Expr>(slot)) == variable;
      return !clauseFor(scope.directiveOf(dyn_cast<ForStmt>(slot)), variable);
    });
    return found;
  }

  bool reduces(VarDecl *variable, const IterationFlow &flow) {
    const ReductionClause *clause = outerClause(variable);
    if (!clause && flow.readsEarlierValue && !isUsedOutsideReductions(variable))
      clause = innerClause(variable);
    if (clause) {
      launch.reductions.push_back(*clause);
      return true;
    }
    std::optional<acc_reducer> reducer =
        inferReduction(unit.context, iteration, variable, !hasAutoLoop());
    if (!reducer || !unit.options.inferReductions || scalars.isSharedWithCalls(iteration, variable))
      return false;
    launch.reductions.push_back({*reducer, {unit.builder.reference(variable), {}}});
    launch.inferred.push_back(variable);
    return true;
  }

  std::string scalar(VarDecl *variable, const Use &use) {
    IterationFlow flow = flowThrough(iteration, variable);
    if (region.atomics.contains(variable) && !outerClause(variable)) {
      launch.written[variable] = Sharing::Shared;
      return "";
    }
    if (reduces(variable, flow))
      return "";
    std::string name = ("'" + variable->getName() + "'").str();
    bool isNeeded = !directedIndices.contains(variable) && scalars.isNeededAfter(whole, variable);
    if (flow.readsEarlierValue && (isNeeded || hasAutoLoop()))
      return name + " may carry a value from one iteration to the next";
    if (!isNeeded)
      launch.written[variable] = Sharing::Private;
    else if (flow.alwaysAssigns && !hasAutoLoop())
      launch.written[variable] = Sharing::Last;
    else if (!use.read && !hasAutoLoop())
      launch.written[variable] = Sharing::Shared;
    else
      return "the last value of " + name + " is used after it";
    return "";
  }

  std::string array(VarDecl *variable) {
    if (const ReductionClause *clause = outerClause(variable)) {
      if (isElement(unit.context, clause->section))
        return elements(variable);
      launch.reductions.push_back(*clause);
      return "";
    }
    for (const NestLoop &loop : launch.loops)
      if (clauseFor(scope.directiveOf(loop.canonical.statement), variable))
        return ("it reduces into '" + variable->getName() + "'").str();
    return shareGangArray(scope, region, whole, iteration, variable, launch);
  }

  std::string elements(VarDecl *variable) {
    auto reductions = llvm::filter_to_vector<1>(
        outerClauses(variable).reductions,
        [&](const ReductionClause &clause) { return clause.section.variable() == variable; });
    if (!findElementAccesses(unit.context, launch, iteration, reductions))
      return ("it may reach an element of '" + variable->getName() +
              "' that it reduces in another way than the clause writes it")
          .str();
    for (const ReductionClause &reduction : reductions)
      if (!reduction.accesses.empty())
        launch.reductions.push_back(reduction);
    return "";
  }

  Unit &unit;
  const Scope &scope;
  const Region &region;
  Scalars scalars;
  Stmt *whole, *iteration;
  Launch &launch;
  SmallVector<const Clauses *> directives;
  Variables directedIndices;
};

} // namespace

std::string shareVariables(Unit &unit, const Scope &scope, const Region &region, Stmt *whole,
                           Launch &launch) {
  return Sharer(unit, scope, region, whole, launch).share();
}

} // namespace acccluster
