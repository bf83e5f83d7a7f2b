#include "frontend/canonical.h"

#include "frontend/uses.h"

using namespace clang;

namespace acccluster {
namespace {

Expr *initialValue(ForStmt *loop) {
  if (isa<DeclStmt>(loop->getInit()))
    return indexOf(loop)->getInit();
  return cast<BinaryOperator>(cast<Expr>(loop->getInit())->IgnoreParens())->getRHS();
}

bool matchCondition(Expr *condition, CanonicalLoop &loop) {
  auto *comparison =
      dyn_cast_or_null<BinaryOperator>(condition ? condition->IgnoreParenImpCasts() : nullptr);
  if (!comparison || (!comparison->isRelationalOp() && comparison->getOpcode() != BO_NE))
    return false;
  bool onLeft = variableOf(comparison->getLHS()) == loop.index;
  if (!onLeft && variableOf(comparison->getRHS()) != loop.index)
    return false;
  loop.bound = onLeft ? comparison->getRHS() : comparison->getLHS();
  loop.comparison = onLeft ? comparison->getOpcode()
                           : BinaryOperator::reverseComparisonOp(comparison->getOpcode());
  return loop.comparison != BO_NE || !loop.bound->getType()->isFloatingType();
}

bool matchIncrement(Expr *increment, CanonicalLoop &loop) {
  increment = increment ? increment->IgnoreParens() : nullptr;
  if (auto *unary = dyn_cast_or_null<UnaryOperator>(increment)) {
    loop.subtracts = unary->isDecrementOp();
    return unary->isIncrementDecrementOp() && variableOf(unary->getSubExpr()) == loop.index;
  }
  auto *assignment = dyn_cast_or_null<BinaryOperator>(increment);
  if (!assignment || variableOf(assignment->getLHS()) != loop.index)
    return false;
  if (assignment->getOpcode() == BO_AddAssign || assignment->getOpcode() == BO_SubAssign) {
    loop.subtracts = assignment->getOpcode() == BO_SubAssign;
    loop.step = assignment->getRHS();
    return true;
  }
  auto *sum = dyn_cast<BinaryOperator>(assignment->getRHS()->IgnoreParenImpCasts());
  if (assignment->getOpcode() != BO_Assign || !sum || !sum->isAdditiveOp())
    return false;
  loop.subtracts = sum->getOpcode() == BO_Sub;
  bool onLeft = variableOf(sum->getLHS()) == loop.index;
  loop.step = onLeft ? sum->getRHS() : sum->getLHS();
  return onLeft || (!loop.subtracts && variableOf(sum->getRHS()) == loop.index);
}

bool goesUp(const CanonicalLoop &loop) {
  return loop.comparison == BO_LT || loop.comparison == BO_LE;
}

// Adding a large unsigned step moves an index down, so a step is signed in the index's width.
unsigned stepBits(ASTContext &context, const CanonicalLoop &loop) {
  return std::max<unsigned>(32, context.getTypeSize(loop.index->getType()));
}

class BoundsEmitter {
public:
  BoundsEmitter(Builder &builder, const CanonicalLoop &loop, const Bounds *outer, Statements &into)
      : b(builder), context(builder.context), loop(loop), outer(outer), into(into) {}

  Bounds emit() {
    Bounds bounds{};
    VarDecl *start = guarded("acc.start", loop.index->getType(), loop.first);
    VarDecl *bound = guarded("acc.bound", loop.bound->getType(), loop.bound);
    Expr *enters = b.binary(b.reference(start), loop.comparison, b.reference(bound));
    Expr *first = b.reference(start), *last = integerBound(b.reference(bound));
    if (start->getType()->isPointerType()) {
      bounds.origin = start;
      last = b.binary(b.cast(start->getType(), last), BO_Sub, first);
      first = b.integer(0);
    }
    bounds.first = b.declare(into, "acc.first", context.LongTy, first);
    bounds.step = guarded("acc.step", context.LongTy, step());
    Expr *span = b.word(b.binary(asUnsigned(last), BO_Sub, asUnsigned(b.reference(bounds.first))));
    VarDecl *distance = b.declare(into, "acc.distance", context.LongTy, span);
    if (std::optional<unsigned> bits = wrappingBits())
      distance = wrapped(distance, bounds.step, *bits);
    bounds.count = guarded("acc.count", context.LongTy,
                           b.choose(enters, count(distance, bounds.step), b.integer(0)));
    return bounds;
  }

private:
  Expr *asUnsigned(Expr *value) { return b.cast(context.UnsignedLongTy, value); }

  // The width in which the index reaches its bound, if that may be by wrapping round: a negative
  // int is compared with an unsigned bound, or an unsigned index runs through zero to meet it.
  std::optional<unsigned> wrappingBits() const {
    QualType index = loop.index->getType(), compared = loop.bound->getType();
    bool mayWrap = compared->isUnsignedIntegerType() ||
                   (loop.comparison == BO_NE &&
                    (index->isUnsignedIntegerType() || context.isPromotableIntegerType(index)));
    uint64_t bits = context.getTypeSize(loop.comparison == BO_NE ? index : compared);
    return mayWrap && bits < 64 ? std::optional<unsigned>(bits) : std::nullopt;
  }

  // The same distance modulo 2^bits, in the step's direction.
  VarDecl *wrapped(VarDecl *distance, VarDecl *step, unsigned bits) {
    auto low = [&](Expr *value) {
      return b.binary(value, BO_And, b.integer((int64_t{1} << bits) - 1));
    };
    Expr *back = b.unary(UO_Minus, low(b.unary(UO_Minus, b.reference(distance))));
    return b.declare(into, "acc.wrapped", context.LongTy,
                     b.choose(b.binary(b.reference(step), BO_GT, b.integer(0)),
                              low(b.reference(distance)), back));
  }

  VarDecl *guarded(StringRef name, QualType type, Expr *value) {
    type = type.getUnqualifiedType();
    if (outer)
      value = b.choose(b.binary(b.reference(outer->count), BO_GT, b.integer(0)),
                       b.cast(type, value), b.cast(type, b.integer(0)));
    return b.declare(into, name, type, value);
  }

  Expr *step() {
    if (std::optional<int64_t> constant = constantStep(context, loop))
      return b.integer(*constant);
    QualType type = context.getIntTypeForBitwidth(stepBits(context, loop), /*Signed=*/true);
    Expr *step = b.word(b.cast(type, loop.step));
    return loop.subtracts ? b.unary(UO_Minus, step) : step;
  }

  // An integer that the index compares with as it does with a floating bound.
  Expr *integerBound(Expr *bound) {
    if (!bound->getType()->isFloatingType())
      return bound;
    bool roundsUp = loop.comparison == BO_LT || loop.comparison == BO_GE;
    Expr *whole = b.word(bound);
    return b.binary(whole, roundsUp ? BO_Add : BO_Sub,
                    b.binary(whole, roundsUp ? BO_LT : BO_GT, bound));
  }

  // For a loop that is entered; -1 if it never ends.
  Expr *count(VarDecl *distance, VarDecl *step) {
    auto forward = [&](VarDecl *variable) {
      Expr *value = b.reference(variable);
      return goesUp(loop) || loop.comparison == BO_NE ? value : b.unary(UO_Minus, value);
    };
    Expr *span = forward(distance), *stride = forward(step);
    if (loop.comparison == BO_NE)
      return b.choose(stride, b.binary(span, BO_Div, stride), b.integer(-1));
    if (loop.comparison == BO_LT || loop.comparison == BO_GT)
      span = b.binary(span, BO_Sub, b.integer(1));
    return b.choose(b.binary(stride, BO_GT, b.integer(0)),
                    b.binary(b.binary(span, BO_Div, stride), BO_Add, b.integer(1)), b.integer(-1));
  }

  Builder &b;
  ASTContext &context;
  const CanonicalLoop &loop;
  const Bounds *outer;
  Statements &into;
};

} // namespace

VarDecl *indexOf(ForStmt *loop) {
  if (auto *declarations = dyn_cast_or_null<DeclStmt>(loop->getInit()))
    return declarations->isSingleDecl() ? dyn_cast<VarDecl>(declarations->getSingleDecl())
                                        : nullptr;
  auto *start = dyn_cast_or_null<Expr>(loop->getInit());
  auto *assignment = dyn_cast_or_null<BinaryOperator>(start ? start->IgnoreParens() : nullptr);
  return assignment && assignment->getOpcode() == BO_Assign ? variableOf(assignment->getLHS())
                                                            : nullptr;
}

std::optional<CanonicalLoop> matchCanonical(ASTContext &context, ForStmt *statement) {
  CanonicalLoop loop{};
  loop.statement = statement;
  loop.index = indexOf(statement);
  if (!loop.index || !(loop.first = initialValue(statement)) || isa<InitListExpr>(loop.first))
    return std::nullopt;
  QualType type = loop.index->getType();
  if ((!type->isIntegerType() && !type->isPointerType()) || type->isBooleanType() ||
      context.getTypeSize(type) > 64 || !matchCondition(statement->getCond(), loop) ||
      !matchIncrement(statement->getInc(), loop) ||
      (loop.step && !loop.step->getType()->isIntegerType()))
    return std::nullopt;
  // A step away from the bound ends the loop only by wrapping round.
  std::optional<int64_t> step = constantStep(context, loop);
  if (step && (*step == 0 || (loop.comparison != BO_NE && (*step > 0) != goesUp(loop))))
    return std::nullopt;
  if (loop.comparison == BO_NE && type->isUnsignedIntegerType() && step.value_or(1) < 0) {
    std::optional<llvm::APSInt> bound = loop.bound->getIntegerConstantExpr(context);
    if (bound && bound->isAllOnes())
      return std::nullopt;
  }
  return loop;
}

std::optional<int64_t> constantStep(ASTContext &context, const CanonicalLoop &loop) {
  int64_t step = 1;
  if (loop.step) {
    std::optional<llvm::APSInt> constant = loop.step->getIntegerConstantExpr(context);
    if (!constant)
      return std::nullopt;
    step = constant->extOrTrunc(stepBits(context, loop)).getSExtValue();
  }
  return loop.subtracts ? -step : step;
}

Bounds declareBounds(Builder &builder, const CanonicalLoop &loop, const Bounds *outer,
                     Statements &into) {
  return BoundsEmitter(builder, loop, outer, into).emit();
}

} // namespace acccluster
