#include "instrument/instrument.h"

#include "instrument/library.h"
#include "markers.h"
#include "outline/outline.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace acccluster {
namespace {

constexpr char request[] = "acccluster.instrumented";
// Before declare directives, and the earliest constructor that a program may have.
constexpr int constructorPriority = 100;

struct FrontendFacts {
  json::Object facts;
  json::Array statementNumbers;
  SmallVector<StringRef> sources;
};

// A source file may have null characters in it.
StringRef literalAt(const Value *operand) {
  auto *bytes = dyn_cast<ConstantDataArray>(cast<GlobalVariable>(operand)->getInitializer());
  return bytes ? bytes->getAsString().drop_back() : "";
}

FrontendFacts takeFacts(Module &module) {
  FrontendFacts taken;
  Function *marker = module.getFunction(marker::facts);
  if (!marker)
    return taken;
  auto *call = cast<CallInst>(marker->user_back());
  taken.facts = std::move(*cantFail(json::parse(literalAt(call->getArgOperand(0)))).getAsObject());
  taken.statementNumbers = std::move(*taken.facts.getArray(marker::statementNumbers));
  taken.facts.erase(marker::statementNumbers);
  for (Value *source : drop_begin(call->args()))
    taken.sources.push_back(literalAt(source));
  SetVector<Value *> literals(call->arg_begin(), call->arg_end());
  eraseHelper(call->getFunction());
  for (Value *literal : literals)
    if (literal->use_empty()) // Its bytes stay with the context.
      cast<GlobalVariable>(literal)->eraseFromParent();
  marker->eraseFromParent();
  return taken;
}

// Each hooked access adds two blocks, and the optimiser's time grows faster than their number.
void spareIfHuge(Function &function) {
  constexpr size_t mostBlocks = 1500;
  if (function.size() <= mostBlocks || function.hasFnAttribute(Attribute::AlwaysInline))
    return;
  function.removeFnAttr(Attribute::OptimizeForSize);
  function.removeFnAttr(Attribute::MinSize);
  function.addFnAttr(Attribute::OptimizeNone);
  function.addFnAttr(Attribute::NoInline);
}

void hookFunction(Host &host, Function &function) {
  SmallVector<Instruction *, 0> code(make_pointer_range(instructions(function)));
  IRBuilder<> b(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  host.probe(b, code[0], {"entry"});
  hookStack(host, code);
  hookCalls(host, code);
  hookAccesses(host, code);
  spareIfHuge(function);
  // What the source promised of it is no longer true, and its calls must not be merged.
  function.removeFnAttr(Attribute::Memory);
}

bool isProgramCode(const Function &function) {
  return !function.isDeclaration() && !function.getName().starts_with(addedPrefix) &&
         !function.hasFnAttribute(Attribute::Naked) && !isLibraryWrapper(function);
}

void addConstructor(Host &host, Module &module, ArrayRef<GlobalVariable *> globals) {
  Function *constructor = Function::Create(
      FunctionType::get(Type::getVoidTy(module.getContext()), false), GlobalValue::InternalLinkage,
      Twine(addedPrefix) + "instrument.start", module);
  IRBuilder<> b(BasicBlock::Create(module.getContext(), "", constructor));
  callHook(b, "unit", host.unit.address());
  hookGlobals(host, b, globals);
  b.CreateRetVoid();
  appendToGlobalCtors(module, constructor, constructorPriority);
}

} // namespace

bool wantsInstrumentation(Module &module) {
  if (module.getFunction(marker::facts))
    module.getOrInsertNamedMetadata(request);
  return module.getNamedMetadata(request);
}

PreservedAnalyses InstrumentPass::run(Module &module, ModuleAnalysisManager &) {
  // After an error, kernels are unfinished and there will be no program.
  if ((onlyIfAsked && !module.getFunction(marker::facts)) ||
      module.getContext().getDiagHandlerPtr()->HasErrors)
    return PreservedAnalyses::all();
  FrontendFacts given = takeFacts(module);
  SmallVector<GlobalVariable *> globals(make_pointer_range(module.globals()));
  SmallVector<Function *> functions(make_pointer_range(make_filter_range(module, isProgramCode)));
  SmallVector<Constant *> callable;
  for (Function *function : functions)
    if (!function->isDeclarationForLinker() &&
        (!function->hasLocalLinkage() || function->hasAddressTaken()))
      callable.push_back(function);

  Host host(module, given.facts);
  for (Function *function : functions) {
    lowerPoints(host, *function, given.statementNumbers);
    hookFunction(host, *function);
  }
  if (Function *point = module.getFunction(marker::point))
    point->eraseFromParent();
  addConstructor(host, module, globals);
  host.unit.finish(std::move(given.facts), given.sources, callable);
  return PreservedAnalyses::none();
}

} // namespace acccluster
