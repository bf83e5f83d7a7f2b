#include "frontend/builder.h"

#include "acccluster/abi.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace acccluster {
namespace {

// Warnings about generated code would only confuse.
class Quietly {
public:
  explicit Quietly(Sema &sema)
      : engine(sema.getDiagnostics()), wasQuiet(engine.getSuppressAllDiagnostics()) {
    engine.setSuppressAllDiagnostics(true);
  }
  ~Quietly() { engine.setSuppressAllDiagnostics(wasQuiet); }

  Expr *operator()(ExprResult result) const {
    if (!result.isUsable())
      llvm::report_fatal_error("acccluster built an invalid expression");
    return result.get();
  }

private:
  DiagnosticsEngine &engine;
  bool wasQuiet;
};

} // namespace

Builder::Builder(Sema &sema) : context(sema.getASTContext()), sema(sema) {}

void Builder::inside(FunctionDecl *function, llvm::function_ref<void()> build) {
  Sema::ContextRAII scope(sema, function);
  sema.PushFunctionScope();
  build();
  Quietly quietly(sema);
  sema.PopFunctionScopeInfo();
}

Expr *Builder::integer(int64_t value) {
  return IntegerLiteral::Create(context, llvm::APInt(64, value, /*isSigned=*/true), context.LongTy,
                                location);
}

Expr *Builder::string(StringRef text) {
  QualType type = context.getStringLiteralArrayType(context.CharTy, text.size());
  return value(StringLiteral::Create(context, text, StringLiteralKind::Ordinary, false, type,
                                     ArrayRef(location)));
}

Expr *Builder::reference(ValueDecl *declaration) {
  declaration->setIsUsed();
  return DeclRefExpr::Create(context, {}, {}, declaration, false, location, declaration->getType(),
                             isa<VarDecl>(declaration) ? VK_LValue : VK_PRValue);
}

Expr *Builder::value(Expr *operand) {
  return Quietly(sema)(sema.DefaultFunctionArrayLvalueConversion(operand));
}

Expr *Builder::cast(QualType type, Expr *operand) {
  Quietly checked(sema);
  return checked(sema.BuildCStyleCastExpr(
      location, context.getTrivialTypeSourceInfo(type.getUnqualifiedType(), location), location,
      operand));
}

// Not through Sema, which refuses a variable declared `register`.
Expr *Builder::address(Expr *lvalue) {
  return UnaryOperator::Create(context, lvalue, UO_AddrOf,
                               context.getPointerType(lvalue->getType()), VK_PRValue, OK_Ordinary,
                               location, false, {});
}

Expr *Builder::unary(UnaryOperatorKind kind, Expr *operand) {
  return Quietly(sema)(sema.CreateBuiltinUnaryOp(location, kind, operand));
}

Expr *Builder::binary(Expr *left, BinaryOperatorKind kind, Expr *right) {
  return Quietly(sema)(sema.CreateBuiltinBinOp(location, kind, left, right));
}

Expr *Builder::choose(Expr *condition, Expr *yes, Expr *no) {
  return Quietly(sema)(sema.ActOnConditionalOp(location, location, condition, yes, no));
}

Expr *Builder::sizeOf(QualType type) {
  return word(new (context) UnaryExprOrTypeTraitExpr(
      UETT_SizeOf, context.getTrivialTypeSourceInfo(type, location), context.getSizeType(),
      location, location));
}

Expr *Builder::atomic(AtomicExpr::AtomicOp kind, Expressions operands) {
  Expressions arguments = std::move(operands);
  return Quietly(sema)(sema.BuildAtomicExpr(location, location, location, arguments, kind));
}

Expr *Builder::fromBits(QualType type, Expr *bits) {
  return ImplicitCastExpr::Create(context, type.getUnqualifiedType(), CK_LValueToRValueBitCast,
                                  unary(UO_Deref, record(bits)), nullptr, VK_PRValue, {});
}

InitListExpr *Builder::wordList(ArrayRef<Expr *> words) {
  Expressions converted;
  for (Expr *operand : words)
    converted.push_back(word(operand));
  auto *list = new (context) InitListExpr(context, location, converted, location);
  list->setType(context.getConstantArrayType(context.LongTy, llvm::APInt(64, words.size()), nullptr,
                                             ArraySizeModifier::Normal, 0));
  return list;
}

Expr *Builder::record(ArrayRef<Expr *> words) {
  if (words.empty())
    return cast(context.VoidPtrTy, integer(0));
  InitListExpr *list = wordList(words);
  return value(new (context) CompoundLiteralExpr(
      location, context.getTrivialTypeSourceInfo(list->getType(), location), list->getType(),
      VK_LValue, list, /*fileScope=*/false));
}

Expressions Builder::site() {
  PresumedLoc place = context.getSourceManager().getPresumedLoc(location);
  return {string(place.getFilename()), integer(place.getLine())};
}

FunctionDecl *Builder::declareFunction(StringRef name, QualType result,
                                       ArrayRef<QualType> parameters, bool variadic) {
  FunctionDecl *&function = functions[name];
  if (function)
    return function;
  FunctionProtoType::ExtProtoInfo prototype;
  prototype.Variadic = variadic;
  QualType type = context.getFunctionType(result, parameters, prototype);
  function = FunctionDecl::Create(context, context.getTranslationUnitDecl(), location, location,
                                  &context.Idents.get(name), type,
                                  context.getTrivialTypeSourceInfo(type), SC_Extern);
  SmallVector<ParmVarDecl *> declarations;
  for (QualType parameter : parameters)
    declarations.push_back(ParmVarDecl::Create(context, function, location, location, nullptr,
                                               parameter, nullptr, SC_None, nullptr));
  function->setParams(declarations);
  function->setImplicit();
  function->addAttr(NoThrowAttr::CreateImplicit(context));
  return function;
}

Expr *Builder::call(StringRef name, QualType result, ArrayRef<Expr *> operands) {
  Expressions arguments;
  SmallVector<QualType> types;
  for (Expr *operand : operands) {
    operand = value(operand);
    types.push_back(operand->getType()->isPointerType() ? context.VoidPtrTy : context.LongTy);
    arguments.push_back(cast(types.back(), operand));
  }
  bool isMarker = name.starts_with("__acc_");
  FunctionDecl *callee = declareFunction(
      name, result, ArrayRef(types).take_front(isMarker ? 1 : types.size()), isMarker);
  return CallExpr::Create(context, value(reference(callee)), arguments, result, VK_PRValue,
                          location, {});
}

Expr *Builder::runtime(StringRef name, QualType result, ArrayRef<Expr *> operands) {
  return call((ACC_ABI_PREFIX + name).str(), result, operands);
}

VarDecl *Builder::declare(Statements &into, StringRef name, QualType type, Expr *initial) {
  VarDecl *variable =
      VarDecl::Create(context, sema.CurContext, location, location, &context.Idents.get(name), type,
                      context.getTrivialTypeSourceInfo(type, location), SC_None);
  if (initial)
    variable->setInit(type->isRecordType() ? value(initial) : cast(type, initial));
  into.push_back(new (context) DeclStmt(DeclGroupRef(variable), location, location));
  return variable;
}

VarDecl *Builder::declareRecord(Statements &into, StringRef name, ArrayRef<Expr *> words) {
  InitListExpr *list = wordList(words);
  VarDecl *variable = declare(into, name, list->getType());
  variable->setInit(list);
  return variable;
}

VarDecl *Builder::declareArray(Statements &into, StringRef name, QualType element, Expr *length) {
  std::optional<llvm::APSInt> constant = length->getIntegerConstantExpr(context);
  if (constant && !element->isVariablyModifiedType())
    return declare(into, name,
                   context.getConstantArrayType(element, constant->extOrTrunc(64), nullptr,
                                                ArraySizeModifier::Normal, 0));
  length = word(length);
  VarDecl *array = declare(
      into, name, context.getVariableArrayType(element, length, ArraySizeModifier::Normal, 0));
  array->getTypeSourceInfo()->getTypeLoc().castAs<ArrayTypeLoc>().setSizeExpr(length);
  return array;
}

void Builder::atScopeEnd(VarDecl *variable, StringRef name) {
  FunctionDecl *cleanup =
      declareFunction((ACC_ABI_PREFIX + name).str(), context.VoidTy, {context.VoidPtrTy}, false);
  variable->addAttr(CleanupAttr::CreateImplicit(context, cleanup, SourceRange(location)));
}

FunctionDecl *Builder::declareHelper(StringRef name) {
  FunctionDecl *helper = declareFunction(name, context.VoidTy, {}, false);
  helper->setStorageClass(SC_Static);
  helper->addAttr(UsedAttr::CreateImplicit(context));
  return helper;
}

CompoundStmt *Builder::block(ArrayRef<Stmt *> statements) {
  return CompoundStmt::Create(context, statements, {}, location, location);
}

Stmt *Builder::ifThen(Expr *condition, Stmt *yes, Stmt *no) {
  return IfStmt::Create(context, location, IfStatementKind::Ordinary, nullptr, nullptr,
                        value(condition), location, location, yes, no ? location : SourceLocation(),
                        no);
}

Stmt *Builder::doWhile(Stmt *body, Expr *condition) {
  return new (context) DoStmt(body, value(condition), location, location, location);
}

Stmt *Builder::forLoop(Stmt *start, Expr *condition, Expr *next, Stmt *body) {
  return new (context)
      ForStmt(context, start, value(condition), nullptr, next, body, location, location, location);
}

} // namespace acccluster
