#include "frontend/uses.h"

#include "frontend/messages.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtOpenACC.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace acccluster {
namespace {

bool dependsOnArgumentsAlone(const CallExpr *call) {
  unsigned builtin = call->getBuiltinCallee();
  if (!builtin)
    return false;
  const Builtin::Context &table = call->getDirectCallee()->getASTContext().BuiltinInfo;
  return table.isConst(builtin) || table.isConstWithoutErrnoAndExceptions(builtin) ||
         table.isConstWithoutExceptions(builtin);
}

using Visit = llvm::function_ref<void(Stmt *&)>;

// Only the sizes that are written in this place: others were evaluated where their type was.
void visitSizes(TypeSourceInfo *written, Visit visit) {
  for (TypeLoc type = written ? written->getTypeLoc() : TypeLoc(); type;
       type = type.getNextTypeLoc())
    if (auto array = type.getAs<VariableArrayTypeLoc>(); array && array.getSizeExpr()) {
      Stmt *size = array.getTypePtr()->getSizeExpr();
      visit(size);
    }
}

void visitSizes(ExplicitCastExpr *cast, Visit visit) {
  visitSizes(cast ? cast->getTypeInfoAsWritten() : nullptr, visit);
}

class Collector {
public:
  Uses result;
  llvm::SmallSetVector<const FunctionDecl *, 4> callees;

  void walk(Stmt *statement) {
    if (!statement)
      return;
    auto *expression = dyn_cast<Expr>(statement);
    if (expression && expression->isPRValue() && expression->getType()->isPointerType()) {
      QualType target = expression->getType()->getPointeeType();
      return pointer(expression, !target.isConstQualified());
    }
    operation(statement);
  }

private:
  void operation(Stmt *statement) {
    if (auto *cast = dyn_cast<CastExpr>(statement);
        cast && cast->getCastKind() == CK_LValueToRValue)
      return load(cast->getSubExpr());
    if (auto *binary = dyn_cast<BinaryOperator>(statement); binary && binary->isAssignmentOp()) {
      walk(binary->getRHS());
      return store(binary->getLHS(), binary->isCompoundAssignmentOp());
    }
    if (auto *unary = dyn_cast<UnaryOperator>(statement); unary && unary->isIncrementDecrementOp())
      return store(unary->getSubExpr(), true);
    if (auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(statement);
        size && !size->getTypeOfArgument()->isVariableArrayType())
      return;
    if (auto *reference = dyn_cast<DeclRefExpr>(statement))
      return lvalue(reference, false);
    if (auto *declarations = dyn_cast<DeclStmt>(statement))
      for (Decl *declaration : declarations->decls())
        if (auto *variable = dyn_cast<VarDecl>(declaration);
            variable && !variable->hasExternalStorage())
          result.declared.insert(variable);
    if (auto *call = dyn_cast<CallExpr>(statement); call && !dependsOnArgumentsAlone(call)) {
      if (const FunctionDecl *callee = call->getDirectCallee(); callee && callee->hasBody())
        callees.insert(callee->getDefinition());
      else
        result.callsUnseen |= !call->getBuiltinCallee() && !messageCallOf(call);
      result.calls = true;
      result.callsForDevice |= !messageCallOf(call);
      result.callsWithPointers |= llvm::any_of(
          call->arguments(), [](Expr *argument) { return argument->getType()->isPointerType(); });
    }
    if (isa<AsmStmt, AtomicExpr>(statement))
      result.calls = result.callsForDevice = true;
    visitChildren(statement, [&](Stmt *&child) { walk(child); });
  }

  void load(Expr *place) {
    if (!variableOf(place))
      result.loads.push_back(place->IgnoreParens());
    lvalue(place, false);
  }

  void store(Expr *place, bool reads) {
    if (!variableOf(place))
      result.stores.push_back(place->IgnoreParens());
    if (reads)
      load(place);
    lvalue(place, true);
  }

  Use *useOf(Expr *expression) {
    VarDecl *variable = variableOf(expression);
    if (!variable || result.declared.contains(variable))
      return nullptr;
    return &result.outer.try_emplace(variable, Use{expression->getBeginLoc()}).first->second;
  }

  void lvalue(Expr *place, bool writes) {
    place = place->IgnoreParens();
    auto *unary = dyn_cast<UnaryOperator>(place);
    if (isa<DeclRefExpr>(place)) {
      variable(place, writes);
    } else if (auto *element = dyn_cast<ArraySubscriptExpr>(place)) {
      pointer(element->getBase(), writes);
      walk(element->getIdx());
    } else if (auto *member = dyn_cast<MemberExpr>(place)) {
      member->isArrow() ? pointer(member->getBase(), writes) : lvalue(member->getBase(), writes);
    } else if (unary && unary->getOpcode() == UO_Deref) {
      pointer(unary->getSubExpr(), writes);
    } else if (unary) {
      lvalue(unary->getSubExpr(), writes);
    } else {
      operation(place);
    }
  }

  void variable(Expr *reference, bool writes) {
    if (writes && variableOf(reference))
      result.written.insert(variableOf(reference));
    if (Use *use = useOf(reference))
      (writes ? use->written : use->read) = true;
  }

  // `writes` is about what the pointer points to.
  void pointer(Expr *value, bool writes) {
    value = value->IgnoreParens();
    auto *cast = dyn_cast<CastExpr>(value);
    auto *unary = dyn_cast<UnaryOperator>(value);
    auto *binary = dyn_cast<BinaryOperator>(value);
    if (!value->getType()->isPointerType()) {
      walk(value);
    } else if (cast && cast->getCastKind() == CK_ArrayToPointerDecay) {
      lvalue(cast->getSubExpr(), writes);
    } else if (cast && cast->getCastKind() == CK_LValueToRValue) {
      load(cast->getSubExpr());
      if (Use *use = useOf(cast->getSubExpr()))
        use->targetWritten |= writes;
    } else if (cast) {
      visitSizes(dyn_cast<ExplicitCastExpr>(cast), [&](Stmt *&size) { walk(size); });
      pointer(cast->getSubExpr(), writes);
    } else if (unary && unary->getOpcode() == UO_AddrOf) {
      if (VarDecl *variable = variableOf(unary->getSubExpr())) {
        result.addressed.insert(variable);
        lvalue(unary->getSubExpr(), false);
      }
      lvalue(unary->getSubExpr(), writes);
    } else if (binary && binary->isAdditiveOp()) {
      pointer(binary->getLHS(), writes);
      pointer(binary->getRHS(), writes);
    } else {
      operation(value);
    }
  }
};

bool isGlobalScalar(const VarDecl *variable) {
  return variable->hasGlobalStorage() && isScalar(variable) &&
         !variable->getType().isConstQualified();
}

// A kernel's copy of a scalar would part from the variable that its routines use.
void followCalls(Collector &caller) {
  Uses &uses = caller.result;
  if (llvm::none_of(llvm::make_first_range(uses.outer), isGlobalScalar))
    return;
  Collector called{{}, caller.callees};
  for (size_t next = 0; next < called.callees.size(); next++)
    called.walk(called.callees[next]->getBody());
  uses.callsUnseen |= called.result.callsUnseen;
  for (auto &[variable, use] : uses.outer) {
    if (!isGlobalScalar(variable) || !called.result.has(variable))
      continue;
    uses.sharedWithCalls.insert(variable);
    if (called.result.written.contains(variable)) {
      use.written = true;
      uses.written.insert(variable);
    }
  }
}

} // namespace

Uses usesOf(Stmt *statement) {
  Collector collector;
  collector.walk(statement);
  followCalls(collector);
  return std::move(collector.result);
}

void visitChildren(Stmt *statement, Visit visit) {
  if (auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(statement); size && size->isArgumentType())
    return visitSizes(size->getArgumentTypeInfo(), visit);
  auto *declarations = dyn_cast<DeclStmt>(statement);
  if (!declarations) {
    visitSizes(dyn_cast<ExplicitCastExpr>(statement), visit);
    for (Stmt *&child : statement->children())
      visit(child);
    return;
  }
  for (Decl *declaration : declarations->decls()) {
    if (auto *alias = dyn_cast<TypedefNameDecl>(declaration))
      visitSizes(alias->getTypeSourceInfo(), visit);
    if (auto *variable = dyn_cast<VarDecl>(declaration)) {
      visitSizes(variable->getTypeSourceInfo(), visit);
      if (variable->hasInit())
        visit(*variable->getInitAddress());
    }
  }
}

void visitSlots(Stmt *&statement, llvm::function_ref<bool(Stmt *&)> visit) {
  if (!statement || !visit(statement))
    return;
  visitChildren(statement, [&](Stmt *&child) { visitSlots(child, visit); });
}

void substitute(Stmt *&statement, const VarDecl *variable,
                llvm::function_ref<Expr *(SourceLocation)> replacement) {
  visitSlots(statement, [&](Stmt *&slot) {
    if (auto *directive = dyn_cast<OpenACCConstructStmt>(slot))
      for (const OpenACCClause *clause : directive->clauses())
        for (Stmt *&operand : const_cast<OpenACCClause *>(clause)->children())
          substitute(operand, variable, replacement);
    auto *reference = dyn_cast<DeclRefExpr>(slot);
    if (!reference || !declaresSameEntity(reference->getDecl(), variable))
      return true;
    Expr *fresh = replacement(reference->getLocation());
    // In place where possible: a type can hold the same node, as the size of an array.
    if (auto *renamed = dyn_cast<DeclRefExpr>(fresh); renamed && !reference->isNonOdrUse())
      reference->setDecl(renamed->getDecl());
    else if (!reference->isNonOdrUse())
      slot = fresh;
    return false;
  });
}

VarDecl *variableOf(Expr *expression) {
  auto *reference =
      dyn_cast_or_null<DeclRefExpr>(expression ? expression->IgnoreParenImpCasts() : nullptr);
  auto *variable = reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
  // A global can be declared many times, and its last declaration has the fullest type.
  return variable ? variable->getMostRecentDecl() : nullptr;
}

bool isSame(ASTContext &context, Expr *one, Expr *other) {
  llvm::FoldingSetNodeID first, second;
  one->IgnoreParenImpCasts()->Profile(first, context, true);
  other->IgnoreParenImpCasts()->Profile(second, context, true);
  return first == second;
}

VarDecl *rootOf(Expr *expression) {
  expression = expression->IgnoreParenCasts();
  if (auto *element = dyn_cast<ArraySubscriptExpr>(expression))
    return rootOf(element->getBase());
  if (auto *member = dyn_cast<MemberExpr>(expression))
    return rootOf(member->getBase());
  if (auto *unary = dyn_cast<UnaryOperator>(expression))
    return rootOf(unary->getSubExpr());
  if (auto *sum = dyn_cast<BinaryOperator>(expression); sum && sum->isAdditiveOp())
    return rootOf(sum->getLHS()->getType()->isPointerType() ? sum->getLHS() : sum->getRHS());
  return variableOf(expression);
}

} // namespace acccluster
