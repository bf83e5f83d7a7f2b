#include "frontend/emit_reductions.h"

#include "frontend/data.h"
#include "frontend/host_code.h"
#include "frontend/privatise.h"
#include "frontend/reductions.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acccluster {

// The one type that all of a reduced variable's elements and members have.
static std::optional<int64_t> reducedType(ASTContext &context, QualType type) {
  type = context.getBaseElementType(type);
  const RecordDecl *record = type->getAsRecordDecl();
  if (!record)
    return abiTypeOf(context, type);
  std::optional<int64_t> common;
  for (const FieldDecl *field : record->fields()) {
    std::optional<int64_t> own = reducedType(context, field->getType());
    if (!own || field->isBitField() || (common && own != common))
      return std::nullopt;
    common = own;
  }
  return common;
}

void ReductionEmitter::takeElements() {
  for (const ReductionClause &reduction : launch.reductions)
    if (Expr *detail = reduction.accesses.empty() ? nullptr : detailOf(reduction))
      reduceElement(reduction, detail);
}

void ReductionEmitter::takeTheRest(Stmt *&iteration) {
  for (const ReductionClause &reduction : launch.reductions)
    if (Expr *detail = reduction.accesses.empty() ? detailOf(reduction) : nullptr)
      reduce(iteration, reduction.section, detail);
}

Expr *ReductionEmitter::fromDevice(Expr *expression) {
  return valueFromDevice(unit, scalars, offload, expression);
}

void ReductionEmitter::reduceElement(const ReductionClause &reduction, Expr *detail) {
  const Section &section = reduction.section;
  Expr *element = section.base;
  for (const Dimension &dimension : section.dimensions)
    element = b.unary(UO_Deref, dimension.lower
                                    ? b.binary(element, BO_Add, fromDevice(b.word(dimension.lower)))
                                    : b.value(element));
  Expr *address = b.address(element);
  VarDecl *part = b.declare(before, section.variable()->getName(), address->getType(), address);
  captures[part] = {marker::ArrayReduction, b.sizeOf(element->getType()), detail};
  for (Stmt **slot : reduction.accesses) {
    llvm::SaveAndRestore place(b.location, (*slot)->getBeginLoc());
    Expr *pointer = b.value(b.reference(part));
    *slot = cast<Expr>(*slot)->isLValue() ? b.unary(UO_Deref, pointer) : pointer;
  }
}

Expr *ReductionEmitter::detailOf(const ReductionClause &reduction) {
  const Section &section = reduction.section;
  Extent extent = extentOf(b, section);
  std::optional<int64_t> type = reducedType(context, extent.element);
  if (!type) {
    unit.error(section.location(),
               "a device cannot reduce '" + extent.element.getAsString() +
                   "'; use integers, floats or doubles, of one type in a structure");
    return nullptr;
  }
  bool isBitwise = reduction.reducer >= ACC_BIT_AND && reduction.reducer <= ACC_BIT_XOR;
  if ((isBitwise && *type >= ACC_FLOAT) ||
      (reduction.reducer > ACC_PRODUCT && *type >= ACC_COMPLEX_FLOAT)) {
    unit.error(section.location(), "'" + spellingOf(reduction.reducer) + "' cannot reduce '" +
                                       extent.element.getAsString() + "'");
    return nullptr;
  }
  return b.integer(marker::reductionDetail(reduction.reducer, *type));
}

void ReductionEmitter::reduce(Stmt *&iteration, const Section &section, Expr *detail) {
  Extent extent = extentOf(b, section);
  VarDecl *variable = section.variable();
  if (section.dimensions.empty() && variable->getType()->isRealType()) {
    captures[variable] = {marker::Reduction, b.integer(0), detail};
    return;
  }
  Expr *lower =
      b.reference(b.declare(before, "acc.lower", context.LongTy, fromDevice(extent.lower)));
  Expr *first = b.binary(extent.origin, BO_Add, lower);
  VarDecl *part = b.declare(before, variable->getName(), first->getType(), first);
  captures[part] = {marker::ArrayReduction,
                    b.binary(fromDevice(extent.length), BO_Mul, b.sizeOf(extent.element)), detail};
  Statements opening;
  relocate(b, iteration, variable, isThroughPointer(section),
           b.binary(b.reference(part), BO_Sub, lower), opening);
  opening.push_back(iteration);
  iteration = b.block(opening);
}

} // namespace acccluster
