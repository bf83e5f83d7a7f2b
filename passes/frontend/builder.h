// Builds checked AST nodes for the code that replaces directives.
#pragma once

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/StringMap.h"

namespace clang {
class Sema;
}

namespace acccluster {

using Statements = llvm::SmallVector<clang::Stmt *, 8>;
using Expressions = llvm::SmallVector<clang::Expr *, 8>;

// Operands may be lvalues. An expression that is used twice is evaluated twice.
class Builder {
public:
  explicit Builder(clang::Sema &sema);

  // Runs `build` with Sema inside `function`.
  void inside(clang::FunctionDecl *function, llvm::function_ref<void()> build);

  clang::Expr *integer(int64_t value);
  clang::Expr *string(llvm::StringRef text);
  clang::Expr *reference(clang::ValueDecl *declaration);
  clang::Expr *value(clang::Expr *operand);
  clang::Expr *cast(clang::QualType type, clang::Expr *operand);
  clang::Expr *word(clang::Expr *operand) { return cast(context.LongTy, operand); }
  clang::Expr *address(clang::Expr *lvalue);
  clang::Expr *unary(clang::UnaryOperatorKind kind, clang::Expr *operand);
  clang::Expr *binary(clang::Expr *left, clang::BinaryOperatorKind kind, clang::Expr *right);
  clang::Expr *choose(clang::Expr *condition, clang::Expr *yes, clang::Expr *no);
  clang::Expr *sizeOf(clang::QualType type);
  clang::Expr *atomic(clang::AtomicExpr::AtomicOp kind, Expressions operands);
  // The low bytes of a word, as a value of `type`.
  clang::Expr *fromBits(clang::QualType type, clang::Expr *bits);
  // The address of these operands as 64-bit words, valid until the enclosing block ends.
  clang::Expr *record(llvm::ArrayRef<clang::Expr *> words);
  // The two words of an acc_site for `location`.
  Expressions site();
  // Passes integers as long and pointers as void *. A marker takes any number of operands.
  clang::Expr *call(llvm::StringRef name, clang::QualType result,
                    llvm::ArrayRef<clang::Expr *> operands);
  // Calls the runtime's entry point of that name, without its prefix.
  clang::Expr *runtime(llvm::StringRef name, clang::QualType result,
                       llvm::ArrayRef<clang::Expr *> operands);

  // These append the declaration to `into`.
  clang::VarDecl *declare(Statements &into, llvm::StringRef name, clang::QualType type,
                          clang::Expr *initial = nullptr);
  clang::VarDecl *declareRecord(Statements &into, llvm::StringRef name,
                                llvm::ArrayRef<clang::Expr *> words);
  clang::VarDecl *declareArray(Statements &into, llvm::StringRef name, clang::QualType element,
                               clang::Expr *length);
  // However the variable's block ends, that entry point of the runtime then gets its address.
  void atScopeEnd(clang::VarDecl *variable, llvm::StringRef name);
  // A function with no parameters and no body yet, private to the file and always emitted.
  clang::FunctionDecl *declareHelper(llvm::StringRef name);

  clang::CompoundStmt *block(llvm::ArrayRef<clang::Stmt *> statements);
  clang::Stmt *ifThen(clang::Expr *condition, clang::Stmt *yes, clang::Stmt *no = nullptr);
  clang::Stmt *doWhile(clang::Stmt *body, clang::Expr *condition);
  clang::Stmt *forLoop(clang::Stmt *start, clang::Expr *condition, clang::Expr *next,
                       clang::Stmt *body);

  clang::ASTContext &context;
  clang::SourceLocation location; // of the nodes built from now on

private:
  clang::FunctionDecl *declareFunction(llvm::StringRef name, clang::QualType result,
                                       llvm::ArrayRef<clang::QualType> parameters, bool variadic);
  clang::InitListExpr *wordList(llvm::ArrayRef<clang::Expr *> words);

  clang::Sema &sema;
  llvm::StringMap<clang::FunctionDecl *> functions;
};

} // namespace acccluster
