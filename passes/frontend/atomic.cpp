#include "frontend/atomic.h"

#include "frontend/uses.h"

#include "clang/AST/StmtOpenACC.h"

using namespace clang;

namespace acccluster {
namespace {

Expr *bare(Stmt *statement) { return cast<Expr>(statement)->IgnoreParenImpCasts(); }

// What an assignment, increment or decrement changes.
Expr *changedBy(Expr *change) {
  auto *unary = dyn_cast<UnaryOperator>(change);
  return bare(unary ? unary->getSubExpr() : cast<BinaryOperator>(change)->getLHS());
}

struct Parts {
  Expr *target;
  Expr *change = nullptr; // null for a read
  Expr *captured = nullptr;
  bool capturesOld = true;
};

// Not getAssociatedStmtInfo, which takes `{x |= e; v = x;}` to start with a read of e.
Parts partsOf(ASTContext &context, OpenACCAtomicConstruct *construct) {
  if (auto *block = dyn_cast<CompoundStmt>(construct->getAssociatedStmt())) {
    Expr *first = bare(block->body_front()), *second = bare(block->body_back());
    auto *read = dyn_cast<BinaryOperator>(first);
    if (read && read->getOpcode() == BO_Assign &&
        isSame(context, read->getRHS(), changedBy(second)))
      return {changedBy(second), second, changedBy(first), true};
    return {changedBy(first), first, changedBy(second), false};
  }
  Expr *whole = bare(construct->getAssociatedStmt());
  OpenACCAtomicKind kind = construct->getAtomicKind();
  if (kind != OpenACCAtomicKind::Read && kind != OpenACCAtomicKind::Capture)
    return {changedBy(whole), whole};
  Expr *value = bare(cast<BinaryOperator>(whole)->getRHS());
  if (kind == OpenACCAtomicKind::Read)
    return {value, nullptr, changedBy(whole)};
  auto *unary = dyn_cast<UnaryOperator>(value);
  return {changedBy(value), value, changedBy(whole), unary && unary->isPostfix()};
}

// x = x operation operand, or x = operand operation x.
struct Update {
  BinaryOperatorKind operation;
  Expr *operand;
  bool operandFirst = false;
};

class AtomicEmitter {
public:
  AtomicEmitter(Unit &unit, Expr *target)
      : b(unit.builder), context(unit.context), type(target->getType().getUnqualifiedType()),
        place(b.reference(
            b.declare(code, "acc.place", context.getPointerType(type), b.address(target)))),
        before(b.reference(b.declare(code, "acc.before", type))),
        after(b.reference(b.declare(code, "acc.after", type))) {}

  Stmt *emit(const Parts &parts) {
    if (!parts.change)
      load();
    else if (std::optional<Update> change = updateOf(parts.change))
      update(*change);
    else
      exchange(cast<BinaryOperator>(parts.change)->getRHS());
    if (parts.captured)
      assign(parts.captured, parts.capturesOld ? before : after);
    return b.block(code);
  }

private:
  Expr *relaxed() { return b.cast(context.IntTy, b.integer(0)); }
  void assign(Expr *to, Expr *value) { code.push_back(b.binary(to, BO_Assign, value)); }

  void load() {
    code.push_back(b.atomic(AtomicExpr::AO__atomic_load, {place, b.address(before), relaxed()}));
  }

  void exchange(Expr *value) {
    assign(after, value);
    code.push_back(b.atomic(AtomicExpr::AO__atomic_exchange,
                            {place, b.address(after), b.address(before), relaxed()}));
  }

  // Nothing for a plain write.
  std::optional<Update> updateOf(Expr *change) {
    if (auto *unary = dyn_cast<UnaryOperator>(change))
      return Update{unary->isIncrementOp() ? BO_Add : BO_Sub, b.cast(context.IntTy, b.integer(1))};
    auto *assignment = cast<BinaryOperator>(change);
    if (assignment->isCompoundAssignmentOp())
      return Update{BinaryOperator::getOpForCompoundAssignment(assignment->getOpcode()),
                    assignment->getRHS()};
    auto *value = dyn_cast<BinaryOperator>(bare(assignment->getRHS()));
    if (value && isSame(context, value->getLHS(), assignment->getLHS()))
      return Update{value->getOpcode(), value->getRHS()};
    if (value && isSame(context, value->getRHS(), assignment->getLHS()))
      return Update{value->getOpcode(), value->getLHS(), /*operandFirst=*/true};
    return std::nullopt;
  }

  // The builtin that does the whole update, if rounding the operand to x's type changes nothing.
  std::optional<AtomicExpr::AtomicOp> builtinFor(const Update &update) const {
    QualType operand = update.operand->getType();
    bool integers = type->isIntegerType() && !type->isBooleanType() && operand->isIntegerType();
    bool floats = type->isRealFloatingType() &&
                  (operand->isIntegerType() || context.hasSameUnqualifiedType(operand, type));
    if (update.operation == BO_Add && (integers || floats))
      return AtomicExpr::AO__atomic_fetch_add;
    if (update.operation == BO_Sub && !update.operandFirst && (integers || floats))
      return AtomicExpr::AO__atomic_fetch_sub;
    if (update.operation == BO_And && integers)
      return AtomicExpr::AO__atomic_fetch_and;
    if (update.operation == BO_Or && integers)
      return AtomicExpr::AO__atomic_fetch_or;
    if (update.operation == BO_Xor && integers)
      return AtomicExpr::AO__atomic_fetch_xor;
    return std::nullopt;
  }

  void update(const Update &update) {
    Expr *operand = b.reference(b.declare(
        code, "acc.operand", update.operand->getType().getUnqualifiedType(), update.operand));
    Expr *compute = b.binary(after, BO_Assign,
                             update.operandFirst ? b.binary(operand, update.operation, before)
                                                 : b.binary(before, update.operation, operand));
    if (std::optional<AtomicExpr::AtomicOp> builtin = builtinFor(update)) {
      assign(before, b.atomic(*builtin, {place, b.cast(type, operand), relaxed()}));
      code.push_back(compute);
      return;
    }
    load();
    Expr *swapped = b.atomic(AtomicExpr::AO__atomic_compare_exchange,
                             {place, b.address(before), b.address(after),
                              b.cast(context.BoolTy, b.integer(0)), relaxed(), relaxed()});
    code.push_back(b.doWhile(compute, b.unary(UO_LNot, swapped)));
  }

  Builder &b;
  ASTContext &context;
  Statements code;
  QualType type;
  Expr *place, *before, *after;
};

} // namespace

Expr *targetOf(Unit &unit, OpenACCAtomicConstruct *construct) {
  return partsOf(unit.context, construct).target;
}

Stmt *lowerAtomic(Unit &unit, OpenACCAtomicConstruct *construct) {
  Parts parts = partsOf(unit.context, construct);
  Expr *target = parts.target;
  if (target->refersToBitField() || target->getType()->isAnyComplexType() ||
      unit.context.getTypeSize(target->getType()) > 64) {
    unit.error(target->getBeginLoc(),
               "a device updates only whole integers, pointers, floats and "
               "doubles atomically, not a bit-field or both parts of a complex number");
    return construct->getAssociatedStmt();
  }
  return AtomicEmitter(unit, target).emit(parts);
}

} // namespace acccluster
