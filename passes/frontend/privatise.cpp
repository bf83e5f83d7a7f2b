#include "frontend/privatise.h"

#include "frontend/data.h"
#include "frontend/uses.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acccluster {

static void redirect(Builder &b, Stmt *&statement, VarDecl *from, VarDecl *to, bool dereference) {
  substitute(statement, from, [&](SourceLocation location) {
    llvm::SaveAndRestore place(b.location, location);
    return dereference ? b.unary(UO_Deref, b.reference(to)) : b.reference(to);
  });
}

VarDecl *privatise(Builder &b, Stmt *&statement, VarDecl *variable, Expr *initial,
                   Statements &into) {
  VarDecl *copy = b.declare(into, variable->getName(), variable->getType(), initial);
  redirect(b, statement, variable, copy, false);
  return copy;
}

VarDecl *relocate(Builder &b, Stmt *&statement, VarDecl *variable, bool movesTarget, Expr *origin,
                  Statements &into) {
  QualType type = movesTarget ? variable->getType() : b.context.getPointerType(variable->getType());
  VarDecl *pointer = b.declare(into, variable->getName(), type, origin);
  redirect(b, statement, variable, pointer, !movesTarget);
  return pointer;
}

bool isThroughPointer(const Section &section) {
  return section.base->getType()->isPointerType() &&
         (!section.dimensions.empty() || section.type()->isArrayType());
}

void privatise(Unit &unit, Stmt *&statement, const Section &section, bool copies,
               Statements &into) {
  Builder &b = unit.builder;
  VarDecl *variable = section.variable();
  auto copy = [&](VarDecl *storage, Expr *source) {
    if (copies)
      into.push_back(
          b.call("memcpy", unit.context.VoidPtrTy,
                 {b.address(b.reference(storage)), source, b.sizeOf(storage->getType())}));
  };
  if (!isThroughPointer(section)) {
    copy(privatise(b, statement, variable, nullptr, into), b.address(b.reference(variable)));
    return;
  }
  Extent extent = extentOf(b, section);
  VarDecl *storage = b.declareArray(into, variable->getName(), extent.element, extent.length);
  copy(storage, b.binary(extent.origin, BO_Add, extent.lower));
  relocate(b, statement, variable, true, b.binary(b.reference(storage), BO_Sub, extent.lower),
           into);
}

bool checkPrivatisable(Unit &unit, const Section &section) {
  if (!section.variable()) {
    unit.error(section.location(), "a member cannot be private or reduced; use a variable");
    return false;
  }
  QualType type = section.type();
  for (size_t d = 1; d < section.dimensions.size(); d++) {
    type = type->isArrayType() ? unit.context.getAsArrayType(type)->getElementType()
                               : type->getPointeeType();
    if (type->isPointerType()) {
      unit.error(section.location(), "rows behind pointers cannot be private or reduced");
      return false;
    }
  }
  return true;
}

} // namespace acccluster
