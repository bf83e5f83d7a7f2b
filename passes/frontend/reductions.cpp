#include "frontend/reductions.h"

#include "frontend/flow.h"
#include "frontend/uses.h"

using namespace clang;

namespace acccluster {
namespace {

using Reducer = std::optional<acc_reducer>;

Reducer reducerFor(BinaryOperatorKind operation) {
  switch (operation) {
  case BO_Add:
  case BO_Sub:
    return ACC_SUM;
  case BO_Mul:
    return ACC_PRODUCT;
  case BO_And:
    return ACC_BIT_AND;
  case BO_Or:
    return ACC_BIT_OR;
  case BO_Xor:
    return ACC_BIT_XOR;
  case BO_LAnd:
    return ACC_AND;
  case BO_LOr:
    return ACC_OR;
  default:
    return std::nullopt;
  }
}

class Matcher {
public:
  Matcher(ASTContext &context, const VarDecl *variable, bool isPromised)
      : context(context), variable(variable), isPromised(isPromised) {}

  // False if the statement uses the variable in any other way.
  bool statement(Stmt *statement) {
    if (!statement || !mentions(statement))
      return true;
    if (Reducer found = update(statement)) {
      bool agrees = !reducer || reducer == found;
      reducer = found;
      return agrees;
    }
    auto *expression = dyn_cast<Expr>(statement);
    if (auto *comma = dyn_cast_or_null<BinaryOperator>(expression); comma && comma->isCommaOp())
      return this->statement(comma->getLHS()) && this->statement(comma->getRHS());
    if (expression || isa<DeclStmt, ReturnStmt>(statement) || mentions(conditionOf(statement)))
      return false;
    return llvm::all_of(statement->children(), [&](Stmt *child) { return this->statement(child); });
  }

  Reducer reducer;

private:
  static Expr *conditionOf(Stmt *statement) {
    if (auto *choice = dyn_cast<IfStmt>(statement))
      return choice->getCond();
    if (auto *choice = dyn_cast<SwitchStmt>(statement))
      return choice->getCond();
    if (auto *loop = dyn_cast<ForStmt>(statement))
      return loop->getCond();
    if (auto *loop = dyn_cast<WhileStmt>(statement))
      return loop->getCond();
    return isa<DoStmt>(statement) ? cast<DoStmt>(statement)->getCond() : nullptr;
  }

  bool mentions(Stmt *statement) const { return statement && usesOf(statement).has(variable); }
  bool isVariable(Expr *expression) const { return variableOf(expression) == variable; }

  // Truncating each step to an integer, or to a bool, is not associative.
  bool keepsKind(QualType computed) const {
    return !variable->getType()->isIntegerType() || computed->isIntegerType();
  }

  bool fitsIn(QualType type, QualType other) const {
    bool isSigned = type->isSignedIntegerOrEnumerationType();
    bool hasSign = other->isSignedIntegerOrEnumerationType();
    return (hasSign || !isSigned) &&
           context.getIntWidth(type) - isSigned <= context.getIntWidth(other) - hasSign;
  }

  // A negative identity must not be compared as unsigned, nor a candidate be cut short. In a loop
  // that is promised to be independent, the program is taken to know that its values fit.
  bool keepsOrder(QualType compared, QualType candidate) const {
    QualType own = variable->getType();
    if (!own->isIntegerType() || !compared->isIntegerType())
      return keepsKind(compared);
    return fitsIn(own, compared) && (isPromised || fitsIn(compared, own) || fitsIn(candidate, own));
  }

  Reducer update(Stmt *statement) const {
    if (auto *choice = dyn_cast<IfStmt>(statement))
      return guardedAssignment(choice);
    auto *expression = dyn_cast<Expr>(statement);
    if (!expression)
      return std::nullopt;
    expression = expression->IgnoreParens();
    if (auto *unary = dyn_cast<UnaryOperator>(expression))
      return unary->isIncrementDecrementOp() && isVariable(unary->getSubExpr()) ? Reducer(ACC_SUM)
                                                                                : std::nullopt;
    auto *assignment = dyn_cast<BinaryOperator>(expression);
    if (!assignment || !assignment->isAssignmentOp() || !isVariable(assignment->getLHS()))
      return std::nullopt;
    if (auto *compound = dyn_cast<CompoundAssignOperator>(assignment))
      return !mentions(compound->getRHS()) && keepsKind(compound->getComputationResultType())
                 ? reducerFor(BinaryOperator::getOpForCompoundAssignment(compound->getOpcode()))
                 : std::nullopt;
    return newValue(assignment->getRHS()->IgnoreParenImpCasts());
  }

  Reducer newValue(Expr *value) const {
    if (auto *choice = dyn_cast<ConditionalOperator>(value)) {
      if (isVariable(choice->getFalseExpr()))
        return extreme(choice->getCond(), choice->getTrueExpr(), true);
      return isVariable(choice->getTrueExpr())
                 ? extreme(choice->getCond(), choice->getFalseExpr(), false)
                 : std::nullopt;
    }
    if (auto *call = dyn_cast<CallExpr>(value))
      return extremeCall(call);
    auto *binary = dyn_cast<BinaryOperator>(value);
    Reducer found = binary ? reducerFor(binary->getOpcode()) : std::nullopt;
    return found && keepsKind(value->getType()) && isChain(value, *found) ? found : std::nullopt;
  }

  // Whether the variable is exactly one operand of a chain of this operator, and not negated.
  bool isChain(Expr *value, acc_reducer wanted) const {
    auto *binary = dyn_cast<BinaryOperator>(value->IgnoreParenImpCasts());
    if (!binary)
      return isVariable(value);
    // The right of && and || may not run, which a work-item's own partial result would change.
    if (reducerFor(binary->getOpcode()) != wanted ||
        (binary->isLogicalOp() && binary->getRHS()->HasSideEffects(context)))
      return false;
    if (mentions(binary->getLHS()))
      return !mentions(binary->getRHS()) && isChain(binary->getLHS(), wanted);
    return binary->getOpcode() != BO_Sub && isChain(binary->getRHS(), wanted);
  }

  Reducer extremeCall(CallExpr *call) const {
    if (!call->getBuiltinCallee() || call->getNumArgs() != 2)
      return std::nullopt;
    Expr *left = call->getArg(0), *right = call->getArg(1);
    if (!(isVariable(left) && !mentions(right)) && !(isVariable(right) && !mentions(left)))
      return std::nullopt;
    StringRef name = call->getDirectCallee()->getName();
    name.consume_front("__builtin_");
    if (name == "fmax" || name == "fmaxf")
      return ACC_MAX;
    return name == "fmin" || name == "fminf" ? Reducer(ACC_MIN) : std::nullopt;
  }

  Reducer guardedAssignment(IfStmt *choice) const {
    Stmt *action = choice->getThen();
    if (auto *block = dyn_cast<CompoundStmt>(action); block && block->size() == 1)
      action = block->body_front();
    auto *assignment = dyn_cast<BinaryOperator>(action);
    if (choice->getElse() || !assignment || assignment->getOpcode() != BO_Assign ||
        !isVariable(assignment->getLHS()))
      return std::nullopt;
    return extreme(choice->getCond(), assignment->getRHS(), true);
  }

  // The variable becomes `candidate` when `condition` is `taken`.
  Reducer extreme(Expr *condition, Expr *candidate, bool taken) const {
    auto *comparison = dyn_cast<BinaryOperator>(condition->IgnoreParenImpCasts());
    if (!comparison || !comparison->isRelationalOp() || mentions(candidate) ||
        !keepsOrder(comparison->getLHS()->getType(), candidate->IgnoreParenImpCasts()->getType()))
      return std::nullopt;
    bool leftIsLarger = comparison->getOpcode() == BO_GT || comparison->getOpcode() == BO_GE;
    if (isVariable(comparison->getRHS()) && same(comparison->getLHS(), candidate))
      return leftIsLarger == taken ? ACC_MAX : ACC_MIN;
    if (isVariable(comparison->getLHS()) && same(comparison->getRHS(), candidate))
      return leftIsLarger == taken ? ACC_MIN : ACC_MAX;
    return std::nullopt;
  }

  bool same(Expr *one, Expr *other) const {
    return isSame(context, one, other) &&
           !one->HasSideEffects(context, /*IncludePossibleEffects=*/false);
  }

  ASTContext &context;
  const VarDecl *variable;
  bool isPromised;
};

} // namespace

std::optional<acc_reducer> inferReduction(ASTContext &context, Stmt *body, const VarDecl *variable,
                                          bool isPromised) {
  Matcher matcher(context, variable, isPromised);
  if (!abiTypeOf(context, variable->getType()) || !matcher.statement(body))
    return std::nullopt;
  // Combining leaves 0 or 1, even if no iteration has changed the variable.
  if ((matcher.reducer == ACC_AND || matcher.reducer == ACC_OR) && !isPromised &&
      !variable->getType()->isBooleanType() && !flowThrough(body, variable).alwaysAssigns)
    return std::nullopt;
  bool isLogical = matcher.reducer == ACC_AND || matcher.reducer == ACC_OR ||
                   matcher.reducer == ACC_BIT_AND || matcher.reducer == ACC_BIT_OR;
  return variable->getType()->isBooleanType() && !isLogical ? std::nullopt : matcher.reducer;
}

std::optional<int64_t> abiTypeOf(ASTContext &context, QualType type) {
  if (type->isBooleanType())
    return ACC_BOOL;
  uint64_t bits = type->isArithmeticType() ? context.getTypeSize(type) : 0;
  if (type->isIntegralOrEnumerationType() && bits <= 64)
    return ACC_INT8 + 2 * llvm::Log2_64(bits / 8) + type->isUnsignedIntegerOrEnumerationType();
  if (type->isRealFloatingType() && (bits == 32 || bits == 64))
    return bits == 32 ? ACC_FLOAT : ACC_DOUBLE;
  if (type->isComplexType() && (bits == 64 || bits == 128))
    return bits == 64 ? ACC_COMPLEX_FLOAT : ACC_COMPLEX_DOUBLE;
  return std::nullopt;
}

StringRef spellingOf(acc_reducer reducer) {
  static const char *const spellings[] = {"+", "*", "max", "min", "&", "|", "^", "&&", "||"};
  return spellings[reducer];
}

} // namespace acccluster
