#include "frontend/flow.h"
#include "frontend/region.h"

using namespace clang;

namespace acccluster {

bool Scalars::isInDataClause(const VarDecl *variable) const {
  return unit.declared.contains(variable->getCanonicalDecl()) ||
         llvm::any_of(region.visible, [&](const DataClause &clause) {
           return clause.section.variable() == variable &&
                  !(isScalar(variable) && !clause.section.dimensions.empty());
         });
}

// As if it were in a copy clause.
bool Scalars::isCopied(const VarDecl *variable) const {
  if (region.locals.contains(variable))
    return false;
  return region.construct == Construct::Kernels || region.atomics.contains(variable) ||
         region.clauses.reductionOf(variable);
}

bool Scalars::isResident(const VarDecl *variable) const {
  // A kernel is given what a pointer's host value points to.
  if (!isScalar(variable) || variable->getType()->isPointerType())
    return false;
  bool mayBePresent = variable->hasGlobalStorage() || scope.mapped.contains(variable) ||
                      scope.addressed.contains(variable);
  return isInDataClause(variable) || (isCopied(variable) && mayBePresent);
}

bool Scalars::hidesDeviceCopy(const VarDecl *variable) const {
  return isScalar(variable) && !isResident(variable) &&
         (variable->hasGlobalStorage() || scope.mapped.contains(variable));
}

bool Scalars::outlivesRegion(const VarDecl *variable) const {
  return isResident(variable) || isCopied(variable) || region.results.contains(variable);
}

// A routine's globals must be in a `declare`, which is all that shows of one that is not yet seen.
bool Scalars::isSharedWithCalls(Stmt *statement, const VarDecl *variable) const {
  if (!variable->hasGlobalStorage())
    return false;
  Uses uses = usesOf(statement);
  return uses.sharedWithCalls.contains(variable) ||
         (uses.callsUnseen && unit.declared.contains(variable->getCanonicalDecl()));
}

bool Scalars::isNeededAfter(Stmt *writer, const VarDecl *variable) const {
  if (isInDataClause(variable) || region.atomics.contains(variable))
    return true;
  if (!outlivesRegion(variable))
    return isReadAfter(*region.body, writer, variable);
  // An address that only the writer takes, as for sincos, does not outlive it.
  bool escapes = false;
  Stmt *function = scope.function->getBody();
  visitSlots(function, [&](Stmt *&slot) {
    auto *address = dyn_cast<UnaryOperator>(slot);
    escapes |= address && address->getOpcode() == UO_AddrOf &&
               variableOf(address->getSubExpr()) == variable;
    return slot != writer;
  });
  return escapes || variable->hasGlobalStorage() || scope.mapped.contains(variable) ||
         isReadAfter(function, writer, variable);
}

} // namespace acccluster
