#include "frontend/host_code.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acccluster {

static bool fitsInWord(ASTContext &context, QualType type) {
  return type->isScalarType() && !type->isAnyComplexType() && context.getTypeSize(type) <= 64;
}

bool isReadableFromHost(Unit &unit, const Uses &uses) {
  return llvm::all_of(uses.loads, [&](Expr *load) {
    return fitsInWord(unit.context, load->getType()) && load->getObjectKind() == OK_Ordinary;
  });
}

bool canRunOnHost(Unit &unit, const Scalars &scalars, Stmt *statement) {
  Uses uses = usesOf(statement);
  if (uses.callsForDevice || !uses.stores.empty() || !isReadableFromHost(unit, uses))
    return false;
  bool copiesStructure = false;
  visitSlots(statement, [&](Stmt *&slot) {
    auto *load = dyn_cast<ImplicitCastExpr>(slot);
    copiesStructure |= load && load->getType()->isRecordType();
    return true;
  });
  return !copiesStructure && llvm::none_of(uses.outer, [&](const auto &entry) {
    auto &[variable, use] = entry;
    // The runtime would send a copy on the device in place of the region's own value.
    if (uses.calls && uses.addressed.contains(variable) && scalars.hidesDeviceCopy(variable))
      return true;
    return scalars.isResident(variable) &&
           (use.written || !fitsInWord(unit.context, variable->getType()));
  });
}

bool readFromDevice(Unit &unit, const Scalars &scalars, VarDecl *offload, Stmt *&statement) {
  Builder &b = unit.builder;
  bool any = false;
  visitSlots(statement, [&](Stmt *&slot) {
    auto *load = dyn_cast<ImplicitCastExpr>(slot);
    if (!load || load->getCastKind() != CK_LValueToRValue)
      return true;
    VarDecl *variable = variableOf(load);
    if (variable && (!scalars.isResident(variable) || variable->getType().isConstQualified()))
      return false;
    readFromDevice(unit, scalars, offload, *load->child_begin());
    llvm::SaveAndRestore place(b.location, load->getExprLoc());
    Expr *bits =
        b.runtime("device_value", unit.context.LongTy,
                  {b.record(b.site()), b.address(load->getSubExpr()), b.sizeOf(load->getType())});
    slot = b.cast(load->getType(),
                  b.choose(b.reference(offload), b.fromBits(load->getType(), bits), load));
    any = true;
    return false;
  });
  return any;
}

Expr *valueFromDevice(Unit &unit, const Scalars &scalars, VarDecl *offload, Expr *expression) {
  Stmt *slot = expression ? unit.builder.value(expression) : nullptr;
  readFromDevice(unit, scalars, offload, slot);
  return cast_or_null<Expr>(slot);
}

} // namespace acccluster
