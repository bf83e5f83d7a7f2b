#include "kernel.h"

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace acccluster {

bool isCallTo(const Value *value, StringRef name) {
  const auto *call = dyn_cast<CallInst>(value);
  return call && call->getCalledOperand()->getName() == name;
}

static CallInst *callDeclared(IRBuilderBase &builder, const Twine &name, Type *result,
                              ArrayRef<Value *> operands, MemoryEffects effects) {
  Module *module = builder.GetInsertBlock()->getModule();
  CallInst *call = builder.CreateCall(
      module->getOrInsertFunction(name.str(), FunctionType::get(result, /*isVarArg=*/true)),
      operands);
  call->setMemoryEffects(effects);
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
  return call;
}

CallInst *callIntrinsic(IRBuilderBase &builder, StringRef name, Type *result,
                        ArrayRef<Value *> operands) {
  bool isPure = name == intrinsic::follow;
  return callDeclared(builder, name, result, operands,
                      isPure ? MemoryEffects::none() : MemoryEffects::inaccessibleMemOnly());
}

Value *callBuiltin(IRBuilderBase &builder, StringRef name, Type *result,
                   ArrayRef<Value *> operands) {
  std::string type;
  raw_string_ostream(type) << *result;
  return callDeclared(builder, intrinsic::builtin + name + "." + type, result, operands,
                      MemoryEffects::none());
}

unsigned Kernel::addParameter(Parameter parameter, Type *type) {
  SmallVector<Type *> types(function->getFunctionType()->params());
  types.push_back(type);
  Function *wider = Function::Create(FunctionType::get(function->getReturnType(), types, false),
                                     GlobalValue::ExternalLinkage, "", function->getParent());
  wider->takeName(function);
  wider->splice(wider->begin(), function);
  for (auto [old, fresh] : zip(function->args(), wider->args())) {
    old.replaceAllUsesWith(&fresh);
    fresh.takeName(&old);
  }
  function->eraseFromParent();
  function = wider;
  function->getArg(parameters.size())->setName(parameter.name);
  parameters.push_back(std::move(parameter));
  return parameters.size() - 1;
}

size_t Kernel::addLoop(StringRef name, Type *type, KernelLoop loop) {
  loop.parameter = addParameter({Parameter::Index, loops.size(), name.str()}, type);
  loops.push_back(std::move(loop));
  return loops.size() - 1;
}

size_t Kernel::addScalar(StringRef name, Type *type, Value *host) {
  scalars.push_back({addParameter({Parameter::Scalar, scalars.size(), name.str()}, type), host});
  return scalars.size() - 1;
}

size_t Kernel::addArray(StringRef name, KernelArray array) {
  array.parameter = addParameter({Parameter::Array, arrays.size(), name.str()},
                                 PointerType::getUnqual(function->getContext()));
  arrays.push_back(array);
  return arrays.size() - 1;
}

size_t Kernel::addReduction(StringRef name, KernelReduction reduction) {
  reduction.parameter = addParameter({Parameter::Accumulator, reductions.size(), name.str()},
                                     PointerType::getUnqual(function->getContext()));
  reductions.push_back(reduction);
  return reductions.size() - 1;
}

std::optional<size_t> Kernel::numberOf(const Value *value, Parameter::Kind kind) const {
  const auto *argument = dyn_cast<Argument>(value);
  if (!argument || parameters[argument->getArgNo()].kind != kind)
    return std::nullopt;
  return parameters[argument->getArgNo()].number;
}

void Kernel::checkWordCount() {
  if (wordCount() > ACC_MAX_WORDS)
    error(nullptr, "this kernel uses " + Twine(arrays.size()) + " arrays and " +
                       Twine(scalars.size()) + " scalars, more than a device takes; split it");
}

void Kernel::fail(IRBuilderBase &builder, KernelCheck check, Value *subscript, Value *own) {
  Value *zero = builder.getInt64(0);
  callIntrinsic(builder, intrinsic::fail, builder.getVoidTy(),
                {builder.getInt64(checks.size()), subscript ? subscript : zero, own ? own : zero})
      ->removeFnAttr(Attribute::WillReturn);
  checks.push_back(std::move(check));
}

static bool hasLine(const DebugLoc &location) { return location && location.getLine() != 0; }

void Kernel::error(const Instruction *where, const Twine &message) {
  DebugLoc location =
      where && hasLine(where->getDebugLoc()) ? where->getDebugLoc() : launch->getDebugLoc();
  std::string chain;
  for (const DILocation *at = location.get(); at && at->getInlinedAt(); at = at->getInlinedAt())
    chain += ((chain.empty() ? " (in '" : " of '") + at->getScope()->getSubprogram()->getName() +
              "', called at line " + Twine(at->getInlinedAt()->getLine()))
                 .str();
  if (!failed)
    function->getContext().diagnose(DiagnosticInfoUnsupported(
        *launch->getFunction(), message + chain + (chain.empty() ? "" : ")"), location));
  failed = true;
}

void Kernel::warning(const DebugLoc &where, const Twine &message) const {
  function->getContext().diagnose(
      DiagnosticInfoOptimizationFailure(*launch->getFunction(), where, message));
}

void Kernel::remark(const DebugLoc &where, const Twine &message, bool missed) const {
  OptimizationRemarkEmitter emitter(launch->getFunction(), nullptr);
  if (missed)
    emitter.emit(OptimizationRemarkMissed("acccluster", "NotSplit", where, launch->getParent())
                 << message.str());
  else
    emitter.emit(OptimizationRemark("acccluster", "Kernel", where, launch->getParent())
                 << message.str());
}

// A line of another file would be misread, so a function from a header counts as its call.
int64_t Kernel::lineOf(const Instruction *instruction) const {
  const DILocation *own = launch->getDebugLoc().get();
  for (const DILocation *at = instruction->getDebugLoc().get(); at && own; at = at->getInlinedAt())
    if (at->getLine() != 0 && at->getFilename() == own->getFilename())
      return at->getLine();
  return line;
}

} // namespace acccluster
