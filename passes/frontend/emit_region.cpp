// Replaces a planned region with its data region, its host code and its launches.
#include "frontend/data.h"
#include "frontend/host_code.h"
#include "frontend/launch.h"
#include "frontend/messages.h"
#include "frontend/privatise.h"

using namespace clang;

namespace acccluster {
namespace {

class RegionEmitter {
public:
  RegionEmitter(Unit &unit, const Scope &scope, Region &region)
      : unit(unit), b(unit.builder), scope(scope), region(region), scalars(unit, scope, region),
        uses(usesOf(*region.body)) {}

  Stmt *emit() {
    b.location = region.location;
    if (region.clauses.defaultNone)
      requireClauses();
    declareOffload();
    Expr *queue = emitQueue(unit, region.clauses, code);
    code.append(region.prologue);
    bool hostReads = false;
    for (Stmt **slot : region.hostCode) {
      hostReads |= readFromDevice(unit, scalars, offload, *slot);
      hostReads |= sendFromDevice(unit, offload, *slot);
    }
    if (queue && (hostReads || hasHostResults())) {
      code.push_back(
          b.runtime("wait", unit.context.VoidTy,
                    {b.record(b.site()), b.integer(1), b.record(queue), b.integer(ACC_NO_QUEUE)}));
      queue = nullptr;
    }
    beginData(unit, dataClauses(), ACC_COMPUTE | (isOneLaunch() ? ACC_ONE_LAUNCH : 0),
              b.reference(offload), queue, code);
    for (Launch &launch : region.launches)
      emitLaunch(unit, scope, region, launch, offload, queue);
    b.location = region.location;
    copyFirstprivateScalars();
    code.push_back(*region.body);
    return b.block(code);
  }

private:
  bool isOneLaunch() const {
    return region.launches.size() == 1 && region.launches[0].slot == region.body;
  }

  void declareOffload() {
    const Clauses &clauses = region.clauses;
    Expr *wanted =
        clauses.condition ? b.cast(unit.context.BoolTy, clauses.condition) : b.integer(1);
    if (clauses.onHost)
      wanted = b.binary(wanted, BO_LAnd, b.unary(UO_LNot, clauses.onHost));
    offload = b.declare(code, "acc.offload", unit.context.LongTy,
                        b.runtime("offload", unit.context.LongTy, {b.record(b.site()), wanted}));
  }

  // Whether launches leave values in, or take them from, memory that ends with the region, or
  // that its later launches read on the host. Such a region cannot run behind the host's back.
  bool hasHostResults() const {
    bool sharesArrays = llvm::any_of(region.gangArrays, [&](auto &a) { return isOnDevice(a); });
    return sharesArrays || llvm::any_of(region.launches, [&](const Launch &launch) {
             bool writesScalars = llvm::any_of(launch.written, [](const auto &entry) {
               return entry.second != Sharing::Private;
             });
             return (writesScalars || !launch.reductions.empty()) &&
                    (launch.slot != region.body || !region.prologue.empty());
           });
  }

  bool isNamedInClause(const VarDecl *variable) const {
    auto names = [&](const Section &section) { return rootOf(section.base) == variable; };
    return scalars.isInDataClause(variable) || region.results.contains(variable) ||
           llvm::any_of(region.clauses.devicePointers, names) ||
           llvm::any_of(region.visible, [&](const DataClause &c) { return names(c.section); });
  }

  void requireClauses() {
    Variables indices;
    visitSlots(*region.body, [&](Stmt *&slot) {
      if (auto *loop = dyn_cast<ForStmt>(slot); loop && scope.directiveOf(loop))
        indices.insert(indexOf(loop));
      return true;
    });
    for (auto &[variable, use] : uses.outer)
      if (!region.locals.contains(variable) && !indices.contains(variable) &&
          !isNamedInClause(variable) && !region.clauses.reductionOf(variable))
        unit.error(use.first,
                   "'" + variable->getName() + "' is in no clause, which default(none) requires");
  }

  std::vector<DataClause> dataClauses() {
    std::vector<DataClause> data = region.clauses.data;
    for (const GangArray &array : region.gangArrays)
      if (isThroughPointer(array.section) && isOnDevice(array))
        data.push_back({array.hasValues ? ACC_COPYIN : ACC_CREATE, 0, array.section});
    // A single launch needs no help: the runtime copies what it finds absent.
    if (isOneLaunch())
      return data;
    for (const ReductionClause &reduction : region.clauses.reductions)
      if (isThroughPointer(reduction.section))
        data.push_back({ACC_COPY, ACC_IMPLICIT, reduction.section});
    for (auto &[variable, use] : uses.outer)
      if (!isScalar(variable) && !variable->getType()->isIncompleteType() &&
          !variable->getType().isConstant(unit.context) && !isNamedInClause(variable) &&
          !region.clauses.defaultPresent)
        data.push_back({ACC_COPY, ACC_IMPLICIT, {b.reference(variable), {}}});
    return data;
  }

  bool isOnDevice(const GangArray &array) const {
    VarDecl *variable = array.section.variable();
    return llvm::any_of(region.launches, [&](const Launch &launch) {
      return usesOf(*launch.slot).has(variable) &&
             llvm::none_of(launch.privateArrays, [&](const GangArray &own) {
               return own.section.variable() == variable && !own.hasValues;
             });
    });
  }

  // Last, so that the plan's variables are the ones in the code until then.
  void copyFirstprivateScalars() {
    Uses emitted = usesOf(*region.body);
    for (auto &[variable, use] : uses.outer)
      if (use.written && isScalar(variable) && emitted.has(variable) &&
          !region.locals.contains(variable) && !scalars.outlivesRegion(variable))
        privatise(b, *region.body, variable, b.reference(variable), code);
  }

  Unit &unit;
  Builder &b;
  const Scope &scope;
  Region &region;
  Scalars scalars;
  const Uses uses;
  VarDecl *offload = nullptr;
  Statements code;
};

} // namespace

void emitRegion(Unit &unit, const Scope &scope, Region &region) {
  *region.slot = RegionEmitter(unit, scope, region).emit();
}

} // namespace acccluster
