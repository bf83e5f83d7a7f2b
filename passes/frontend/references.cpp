#include "frontend/references.h"

#include "frontend/uses.h"

using namespace clang;

namespace acccluster {
namespace {

class Finder {
public:
  explicit Finder(const VarDecl *variable) : variable(variable) {}

  void walk(Stmt *&slot) {
    if (!slot || isa<UnaryExprOrTypeTraitExpr>(slot))
      return;
    auto *binary = dyn_cast<BinaryOperator>(slot);
    auto *unary = dyn_cast<UnaryOperator>(slot);
    auto *load = dyn_cast<ImplicitCastExpr>(slot);
    if (binary && binary->isAssignmentOp()) {
      walk(*std::next(slot->child_begin()));
      place(*slot->child_begin(), binary->isCompoundAssignmentOp(), true);
    } else if (unary && unary->isIncrementDecrementOp()) {
      place(*slot->child_begin(), true, true);
    } else if (load && load->getCastKind() == CK_LValueToRValue) {
      bool isAddress = variableOf(load) && load->getType()->isPointerType();
      place(*slot->child_begin(), !isAddress, false);
    } else if (isa<DeclRefExpr, ArraySubscriptExpr, MemberExpr>(slot)) {
      place(slot, false, false);
    } else {
      visitChildren(slot, [&](Stmt *&child) { walk(child); });
    }
  }

  SmallVector<Reference> found;

private:
  void place(Stmt *&slot, bool reads, bool writes) {
    Reference reference;
    reference.reads = reads;
    reference.writes = writes;
    inMember = false;
    if (descend(slot, reference))
      found.push_back(reference);
  }

  // Returns whether the place is in the variable.
  bool descend(Stmt *&slot, Reference &reference) {
    if (isa<ParenExpr, ImplicitCastExpr>(slot))
      return descend(*slot->child_begin(), reference);
    if (auto *name = dyn_cast<DeclRefExpr>(slot)) {
      reference.name = name;
      inMember = false;
      return variableOf(name) == variable;
    }
    if (auto *element = dyn_cast<ArraySubscriptExpr>(slot)) {
      bool isUsual = element->getBase() == element->getLHS();
      walk(*std::next(slot->child_begin(), isUsual));
      return step(*std::next(slot->child_begin(), !isUsual), {element->getIdx(), &slot}, reference);
    }
    if (auto *member = dyn_cast<MemberExpr>(slot)) {
      Stmt *&base = *slot->child_begin();
      bool isIn =
          member->isArrow() ? step(base, {nullptr, &base}, reference) : descend(base, reference);
      inMember = true;
      return isIn;
    }
    if (auto *unary = dyn_cast<UnaryOperator>(slot); unary && unary->getOpcode() == UO_Deref)
      return step(*slot->child_begin(), {nullptr, &slot}, reference);
    walk(slot);
    return false;
  }

  bool step(Stmt *&base, ReferenceStep subscript, Reference &reference) {
    if (!descend(base, reference))
      return false;
    reference.subscripts.push_back(subscript);
    reference.dimensions += !inMember;
    return true;
  }

  const VarDecl *variable;
  bool inMember = false; // the part of the place that `descend` has come back through
};

} // namespace

SmallVector<Reference> referencesTo(Stmt *statement, const VarDecl *variable) {
  Finder finder(variable);
  finder.walk(statement);
  return std::move(finder.found);
}

bool growsWith(Expr *subscript, const VarDecl *index) {
  if (!subscript)
    return false;
  auto *binary = dyn_cast<BinaryOperator>(subscript->IgnoreParenCasts());
  if (!binary)
    return variableOf(subscript->IgnoreParenCasts()) == index;
  if (!binary->getType()->isIntegerType() ||
      !llvm::is_contained({BO_Add, BO_Sub, BO_Mul}, binary->getOpcode()))
    return false;
  return growsWith(binary->getLHS(), index) ||
         (binary->getOpcode() != BO_Sub && growsWith(binary->getRHS(), index));
}

} // namespace acccluster
