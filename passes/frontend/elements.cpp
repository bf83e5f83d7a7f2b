#include "frontend/elements.h"

#include "frontend/uses.h"

using namespace clang;

namespace acccluster {
namespace {

// A null subscript is 0, as a subarray's missing lower bound and in *p.
std::optional<int64_t> constantOf(ASTContext &context, Expr *subscript) {
  if (!subscript)
    return 0;
  std::optional<llvm::APSInt> value = subscript->getIntegerConstantExpr(context);
  return value ? value->tryExtValue() : std::nullopt;
}

// From the outermost dimension on. Empty unless the lvalue is the variable with subscripts.
Expressions subscriptsOf(Expr *lvalue, const VarDecl *variable, bool skipsMembers) {
  Expressions subscripts;
  while (!variableOf(lvalue)) {
    lvalue = lvalue->IgnoreParenImpCasts();
    auto *unary = dyn_cast<UnaryOperator>(lvalue);
    if (auto *element = dyn_cast<ArraySubscriptExpr>(lvalue)) {
      subscripts.insert(subscripts.begin(), element->getIdx());
      lvalue = element->getBase();
    } else if (unary && unary->getOpcode() == UO_Deref) {
      subscripts.insert(subscripts.begin(), nullptr);
      lvalue = unary->getSubExpr();
    } else if (auto *member = dyn_cast<MemberExpr>(lvalue);
               member && !member->isArrow() && skipsMembers) {
      subscripts.clear();
      lvalue = member->getBase();
    } else {
      return {};
    }
  }
  return variableOf(lvalue) == variable ? subscripts : Expressions();
}

bool areAlike(ASTContext &context, Expr *one, Expr *other) {
  std::optional<int64_t> value = constantOf(context, one);
  return value ? value == constantOf(context, other) : other && isSame(context, one, other);
}

bool movesWith(Expr *subscript, ArrayRef<VarDecl *> indices) {
  if (!subscript)
    return false;
  auto *binary = dyn_cast<BinaryOperator>(subscript->IgnoreParenCasts());
  if (binary && (binary->isAdditiveOp() || binary->getOpcode() == BO_Mul))
    return movesWith(binary->getLHS(), indices) || movesWith(binary->getRHS(), indices);
  return llvm::is_contained(indices, variableOf(subscript->IgnoreParenCasts()));
}

bool keepsClear(ASTContext &context, Expr *store, const Section &element,
                ArrayRef<VarDecl *> indices) {
  for (auto [subscript, own] :
       llvm::zip(subscriptsOf(store, element.variable(), true), element.dimensions)) {
    std::optional<int64_t> value = constantOf(context, subscript);
    std::optional<int64_t> ownValue = constantOf(context, own.lower);
    if ((value && ownValue && value != ownValue) || movesWith(subscript, indices))
      return true;
  }
  return false;
}

} // namespace

bool isElement(ASTContext &context, const Section &section) {
  return !section.dimensions.empty() && llvm::all_of(section.dimensions, [&](const Dimension &d) {
    return d.isIndex || (d.length && constantOf(context, d.length) == 1);
  });
}

SmallVector<Stmt **> accessesOf(ASTContext &context, Stmt *&statement, const Section &element) {
  SmallVector<Stmt **> slots;
  visitSlots(statement, [&](Stmt *&slot) {
    if (!isa<ArraySubscriptExpr, UnaryOperator>(slot))
      return true;
    Expressions subscripts = subscriptsOf(cast<Expr>(slot), element.variable(), false);
    bool isAccess = subscripts.size() == element.dimensions.size() &&
                    llvm::all_of(llvm::zip(element.dimensions, subscripts), [&](auto pair) {
                      return areAlike(context, std::get<0>(pair).lower, std::get<1>(pair));
                    });
    if (isAccess)
      slots.push_back(&slot);
    return !isAccess;
  });
  return slots;
}

bool mayWrite(ASTContext &context, Stmt *statement, const Section &element,
              ArrayRef<VarDecl *> indices) {
  Uses uses = usesOf(statement);
  Use use = uses.outer.lookup(element.variable());
  if (!use.written && !use.targetWritten)
    return false;
  bool isExplained = false;
  for (Expr *store : uses.stores) {
    if (rootOf(store) != element.variable())
      continue;
    if (!keepsClear(context, store, element, indices))
      return true;
    isExplained = true;
  }
  return !isExplained;
}

} // namespace acccluster
