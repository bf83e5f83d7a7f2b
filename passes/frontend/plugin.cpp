// The plugin's entry point for Clang.
#include "abi_check.h"
#include "driver/pass.h"
#include "frontend/consumer.h"
#include "frontend/unit.h"
#include "instrument/instrument.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Passes/PassBuilder.h"

using namespace clang;

namespace acccluster {
namespace {

constexpr char specificationDate[] = "202211"; // OpenACC 3.3

// The context made its builtin types before the plugin ran, so it lacks the one that subarrays
// have. Only a context can make one; this borrows it from a second.
void addSubarrayType(CompilerInstance &compiler) {
  ASTContext &context = compiler.getASTContext();
  if (!context.ArraySectionTy.isNull())
    return;
  auto *donor = new ASTContext(compiler.getLangOpts(), context.getSourceManager(), context.Idents,
                               context.Selectors, context.BuiltinInfo, context.TUKind);
  donor->InitBuiltinTypes(context.getTargetInfo());
  context.ArraySectionTy = donor->ArraySectionTy;
  context.AddDeallocation([](void *owned) { delete static_cast<ASTContext *>(owned); }, donor);
}

void enableOpenACC(CompilerInstance &compiler) {
  compiler.getLangOpts().OpenACC = true;
  addSubarrayType(compiler);
  Preprocessor &preprocessor = compiler.getPreprocessor();
  preprocessor.setPredefines(
      (preprocessor.getPredefines() + "# 1 \"<acccluster>\" 3\n#undef _OPENACC\n#define _OPENACC " +
       specificationDate + "\nextern char *" + Twine(hintCarrier) + ";\n# 1 \"<built-in>\" 3\n")
          .str());
  // Spellings that programs for other compilers are full of, and a warning that mistakes the loop
  // of a combined construct.
  for (const char *group :
       {"openacc-deprecated-clause-alias", "openacc-extension", "openacc-cache-var-inside-loop"})
    compiler.getDiagnostics().setSeverityForGroup(diag::Flavor::WarningOrError, group,
                                                  diag::Severity::Ignored);
  // Remarks and run-time errors need lines.
  CodeGenOptions &codegen = compiler.getCodeGenOpts();
  if (codegen.getDebugInfo() == llvm::codegenoptions::NoDebugInfo)
    codegen.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
}

// Instrumented sites take their columns, names and types from debug information.
void describeVariables(CodeGenOptions &codegen) {
  codegen.DebugColumnInfo = true;
  if (!codegen.hasReducedDebugInfo())
    codegen.setDebugInfo(llvm::codegenoptions::LimitedDebugInfo);
}

void addKernelPass(CompilerInstance &compiler, PassOptions options) {
  options.onNarrowHint = [&diagnostics = compiler.getDiagnostics()](const NarrowHint &hint) {
    SourceRange brackets(SourceLocation::getFromRawEncoding(hint.begin),
                         SourceLocation::getFromRawEncoding(hint.end));
    diagnostics.Report(brackets.getBegin(), diag::warn_fe_backend_optimization_failure)
        << hint.message << FixItHint::CreateReplacement(brackets, hint.replacement);
  };
  compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back(
      [options](llvm::PassBuilder &builder) {
        builder.registerPipelineStartEPCallback(
            [options](llvm::ModulePassManager &passes, llvm::OptimizationLevel) {
              passes.addPass(KernelPass(options));
              passes.addPass(InstrumentPass(/*onlyIfAsked=*/true));
              passes.addPass(AbiCheckPass());
            });
      });
}

class Action : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &compiler,
                 const std::vector<std::string> &arguments) override {
    for (const std::string &argument : arguments) {
      if (argument == "dump-opencl") {
        passOptions.dumpOpenCL = true;
      } else if (argument == "no-infer-reductions") {
        frontendOptions.inferReductions = false;
      } else if (argument == "instrument") {
        frontendOptions.instrument = true;
      } else {
        DiagnosticsEngine &diagnostics = compiler.getDiagnostics();
        diagnostics.Report(diagnostics.getCustomDiagID(
            DiagnosticsEngine::Error, "acccluster has no option '%0'; it has dump-opencl, "
                                      "instrument and no-infer-reductions"))
            << argument;
      }
    }
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    // A project's C++ files may be given the same flags.
    if (compiler.getLangOpts().CPlusPlus)
      return std::make_unique<ASTConsumer>();
    enableOpenACC(compiler);
    if (frontendOptions.instrument)
      describeVariables(compiler.getCodeGenOpts());
    addKernelPass(compiler, passOptions);
    return createConsumer(compiler, frontendOptions);
  }

  FrontendOptions frontendOptions;
  PassOptions passOptions;
};

const FrontendPluginRegistry::Add<Action> registration("acccluster", "OpenACC to OpenCL over MPI");

} // namespace
} // namespace acccluster
