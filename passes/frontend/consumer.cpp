#include "frontend/consumer.h"

#include "frontend/data.h"
#include "frontend/directives.h"
#include "frontend/facts.h"
#include "frontend/routines.h"
#include "frontend/uses.h"
#include "markers.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclOpenACC.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/SemaConsumer.h"

using namespace clang;

namespace acccluster {
namespace {

class Consumer : public SemaConsumer {
public:
  Consumer(CompilerInstance &compiler, FrontendOptions options)
      : compiler(compiler), options(options) {}

  void InitializeSema(Sema &sema) override {
    unit.emplace(compiler, sema, options);
    installPragmaHandler(sema, unit->lifted);
    if (options.instrument)
      facts.emplace(*unit, compiler.getPreprocessor());
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    // After an error the tree may be broken, and CodeGen will not look at it.
    if (unit->failed())
      return true;
    for (Decl *declaration : group) {
      if (facts)
        facts->read(declaration);
      if (auto *function = dyn_cast<FunctionDecl>(declaration))
        this->function(function);
      else if (auto *declare = dyn_cast<OpenACCDeclareDecl>(declaration))
        this->declare(declare);
    }
    if (facts)
      facts->markPoints();
    return true;
  }

  void HandleTranslationUnit(ASTContext &) override {
    if (unit->failed())
      return;
    if (!declares.empty())
      define("acc.declare", [&](FunctionDecl *helper) { return declareBody(helper); });
    if (!unit->lifted.routines.empty())
      define("acc.routines", [&](FunctionDecl *) { return markRoutines(*unit); });
    if (facts)
      define("acc.facts", [&](FunctionDecl *) { return facts->finish(); });
  }

private:
  void function(FunctionDecl *function) {
    if (!function->doesThisDeclarationHaveABody() || function->isImplicit())
      return;
    rewriteFunction(*unit, function);
    annotateArrays(function->getBody());
    // Without optimisation Clang emits no body for a C99 inline function, and a kernel needs one.
    if (compiler.getCodeGenOpts().OptimizationLevel == 0 && function->isInlined() &&
        !function->hasAttr<NoInlineAttr>() && !function->hasAttr<GNUInlineAttr>() &&
        unit->context.GetGVALinkageForFunction(function) == GVA_AvailableExternally)
      function->addAttr(AlwaysInlineAttr::CreateImplicit(unit->context));
  }

  // In any function, since a kernel may call it.
  void annotateArrays(Stmt *body) {
    ASTContext &context = unit->context;
    auto annotate = [&](VarDecl *variable) {
      QualType type = variable->getType();
      if (variable->hasLocalStorage() && type->isArrayType() && !type->isIncompleteType() &&
          (!type->isConstantSizeType() ||
           uint64_t(context.getTypeSizeInChars(type).getQuantity()) > marker::mostStackBytes))
        variable->addAttr(AnnotateAttr::CreateImplicit(
            context, (marker::arrayName + variable->getName()).str(), nullptr, 0));
    };
    visitSlots(body, [&](Stmt *&slot) {
      if (auto *declarations = dyn_cast<DeclStmt>(slot))
        for (Decl *declaration : declarations->decls())
          if (auto *variable = dyn_cast<VarDecl>(declaration))
            annotate(variable);
      return true;
    });
  }

  void declare(OpenACCDeclareDecl *declare) {
    Clauses clauses = readClauses(*unit, declare->clauses(), declare->getDirectiveLoc());
    for (const DataClause &clause : clauses.data)
      if (VarDecl *variable = clause.section.variable())
        unit->declared.insert(variable->getCanonicalDecl());
    declares.push_back(std::move(clauses));
  }

  Statements declareBody(FunctionDecl *helper) {
    // Before the program's own constructors, which may use the data.
    constexpr int64_t priority = 101;
    helper->addAttr(
        ConstructorAttr::CreateImplicit(unit->context, unit->builder.integer(priority)));
    Statements code;
    for (Clauses &clauses : declares) {
      unit->builder.location = clauses.location;
      // The file that defines a variable knows its size.
      for (DataClause &clause : clauses.data)
        if (VarDecl *variable = clause.section.variable())
          clause.section.base = unit->builder.reference(variable);
      llvm::erase_if(clauses.data, [](const DataClause &clause) {
        return clause.section.dimensions.empty() && clause.section.type()->isIncompleteType();
      });
      code.push_back(lowerTransfer(*unit, clauses, "declare"));
    }
    return code;
  }

  void define(StringRef name, llvm::function_ref<Statements(FunctionDecl *)> body) {
    Builder &b = unit->builder;
    const SourceManager &sources = unit->context.getSourceManager();
    b.location = sources.getLocForStartOfFile(sources.getMainFileID());
    FunctionDecl *helper = b.declareHelper(name);
    b.inside(helper, [&] { helper->setBody(b.block(body(helper))); });
    compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(helper));
  }

  CompilerInstance &compiler;
  FrontendOptions options;
  std::optional<Unit> unit;
  std::optional<Facts> facts;
  std::vector<Clauses> declares;
};

} // namespace

std::unique_ptr<ASTConsumer> createConsumer(CompilerInstance &compiler,
                                            const FrontendOptions &options) {
  return std::make_unique<Consumer>(compiler, options);
}

} // namespace acccluster
