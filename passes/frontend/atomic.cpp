#include "frontend/atomic.h"

#include "clang/AST/StmtOpenACC.h"

using namespace clang;

namespace acccluster {
namespace {

using Info = OpenACCAtomicConstruct::StmtInfo;
using Part = OpenACCAtomicConstruct::SingleStmtInfo;

Expr *unconst(const Expr *expression) { return const_cast<Expr *>(expression); }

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

  Stmt *emit(const Info &info) {
    switch (info.Form) {
    case Info::StmtForm::Read:
      load();
      return capture(info.First.V, before);
    case Info::StmtForm::Write:
      exchange(info.First.RefExpr);
      return b.block(code);
    case Info::StmtForm::ReadWrite:
      exchange(info.Second.RefExpr);
      return capture(info.First.V, before);
    case Info::StmtForm::Update:
      update(updateOf(info.First));
      return b.block(code);
    case Info::StmtForm::ReadUpdate:
      update(updateOf(info.Second));
      return capture(info.First.V, before);
    case Info::StmtForm::UpdateRead:
      update(updateOf(info.First));
      return capture(info.Second.V, after);
    }
    llvm_unreachable("every form is handled");
  }

private:
  Expr *relaxed() { return b.cast(context.IntTy, b.integer(0)); }
  void assign(Expr *to, Expr *value) { code.push_back(b.binary(to, BO_Assign, value)); }

  Stmt *capture(const Expr *into, Expr *value) {
    assign(unconst(into)->IgnoreImpCasts(), value);
    return b.block(code);
  }

  void load() {
    code.push_back(b.atomic(AtomicExpr::AO__atomic_load, {place, b.address(before), relaxed()}));
  }

  void exchange(const Expr *value) {
    assign(after, unconst(value));
    code.push_back(b.atomic(AtomicExpr::AO__atomic_exchange,
                            {place, b.address(after), b.address(before), relaxed()}));
  }

  Update updateOf(const Part &part) {
    Expr *whole = unconst(part.WholeExpr)->IgnoreParenImpCasts();
    if (auto *unary = dyn_cast<UnaryOperator>(whole))
      return {unary->isIncrementOp() ? BO_Add : BO_Sub, b.cast(context.IntTy, b.integer(1))};
    auto *assignment = cast<BinaryOperator>(whole);
    if (assignment->isCompoundAssignmentOp())
      return {BinaryOperator::getOpForCompoundAssignment(assignment->getOpcode()),
              assignment->getRHS()};
    auto *value = cast<BinaryOperator>(assignment->getRHS()->IgnoreParenImpCasts());
    llvm::FoldingSetNodeID target, left;
    assignment->getLHS()->IgnoreParenImpCasts()->Profile(target, context, true);
    value->getLHS()->IgnoreParenImpCasts()->Profile(left, context, true);
    if (target == left)
      return {value->getOpcode(), value->getRHS()};
    return {value->getOpcode(), value->getLHS(), /*operandFirst=*/true};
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

Stmt *lowerAtomic(Unit &unit, OpenACCAtomicConstruct *construct) {
  Info info = construct->getAssociatedStmtInfo();
  Expr *target = unconst(info.First.X)->IgnoreParenImpCasts();
  if (target->refersToBitField() || target->getType()->isAnyComplexType() ||
      unit.context.getTypeSize(target->getType()) > 64) {
    unit.error(target->getBeginLoc(), "a device updates only whole integers, pointers, floats and "
                                      "doubles atomically; update a complex number's parts");
    return construct->getAssociatedStmt();
  }
  return AtomicEmitter(unit, target).emit(info);
}

} // namespace acccluster
