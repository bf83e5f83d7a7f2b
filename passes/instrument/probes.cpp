#include "instrument/probes.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace acccluster {

constexpr size_t wordsPerProbe = sizeof(acc_probe) / sizeof(int64_t);

static GlobalVariable *standIn(Module &module) {
  return new GlobalVariable(module, Type::getInt8Ty(module.getContext()), false,
                            GlobalValue::ExternalLinkage, nullptr);
}

static void replace(GlobalVariable *standIn, Constant *definition) {
  standIn->replaceAllUsesWith(definition);
  standIn->eraseFromParent();
}

UnitWriter::UnitWriter(Module &module)
    : module(module), b(module.getContext()), unit(standIn(module)), probes(standIn(module)) {}

Constant *UnitWriter::add(ProbeFields probe, json::Object site) {
  size_t number = sites.size();
  auto *address = cast<Constant>(fieldAt(b, probes, number * sizeof(acc_probe)));
  sites.push_back(std::move(site));
  probeWords.append({unit, b.getInt64(number), b.getInt64(probe.flags), b.getInt64(probe.array),
                     b.getInt64(probe.bytes), probe.witness ? probe.witness : address});
  probeWords.resize(sites.size() * wordsPerProbe, b.getInt64(0));
  return address;
}

Constant *UnitWriter::define(ArrayRef<Constant *> fields) {
  Constant *value = ConstantStruct::getAnon(module.getContext(), fields);
  auto *global = new GlobalVariable(module, value->getType(), false, GlobalValue::PrivateLinkage,
                                    value, "acc.instrument");
  global->setAlignment(Align(alignof(int64_t)));
  return global;
}

Constant *UnitWriter::text(StringRef value) {
  return b.CreateGlobalString(value, "acc.text", 0, &module);
}

Constant *UnitWriter::finish(json::Object facts, ArrayRef<StringRef> sources,
                             ArrayRef<Constant *> functions, ArrayRef<Constant *> more) {
  size_t probeCount = sites.size();
  facts["version"] = int{ACC_FACTS_VERSION};
  facts["sites"] = std::move(sites);
  for (const char *list : {"files", "variables", "statements"})
    facts.try_emplace(list, json::Array());
  std::string json;
  raw_string_ostream(json) << json::Value(std::move(facts));
  SmallVector<Constant *> texts;
  for (StringRef source : sources)
    texts.append({text(source), b.getInt64(source.size())});

  Constant *allProbes = define(probeWords);
  SmallVector<Constant *> fields{text(json),        b.getInt64(probeCount),
                                 allProbes,         b.getInt64(sources.size()),
                                 define(texts),     b.getInt64(functions.size()),
                                 define(functions), Constant::getNullValue(b.getPtrTy())};
  assert(fields.size() * sizeof(int64_t) == sizeof(acc_unit));
  append_range(fields, more);
  Constant *definition = define(fields);
  replace(probes, allProbes);
  replace(unit, definition);
  return definition;
}

CallInst *callHook(IRBuilderBase &b, StringRef name, ArrayRef<Value *> operands, Type *result) {
  SmallVector<Type *> types(map_range(operands, [](Value *operand) { return operand->getType(); }));
  CallInst *call = b.CreateCall(
      b.GetInsertBlock()->getModule()->getOrInsertFunction(
          (ACC_ABI_PREFIX + name).str(),
          FunctionType::get(result ? result : b.getVoidTy(), types, /*isVarArg=*/false)),
      operands);
  call->setDoesNotThrow();
  cast<Function>(call->getCalledOperand())->addFnAttr(Attribute::NonLazyBind); // spares a jump
  return call;
}

Value *fieldAt(IRBuilderBase &b, Value *structure, size_t offset) {
  return b.CreatePtrAdd(structure, b.getInt64(offset));
}

Value *loadWord(IRBuilderBase &b, Value *structure, size_t offset) {
  return b.CreateLoad(b.getInt64Ty(), fieldAt(b, structure, offset));
}

Value *loadPointer(IRBuilderBase &b, Value *structure, size_t offset) {
  return b.CreateLoad(b.getPtrTy(), fieldAt(b, structure, offset));
}

void noteRun(IRBuilderBase &b, Constant *probe) {
  b.CreateStore(b.getInt64(1), fieldAt(b, probe, offsetof(acc_probe, ran)));
}

int64_t accessFlags(const Instruction *access) {
  return (access->isAtomic() ? ACC_ATOMIC : 0) | (isa<StoreInst>(access) ? 0 : ACC_READS) |
         (isa<LoadInst>(access) ? 0 : ACC_WRITES);
}

StringRef accessKind(int64_t flags) {
  if (!(flags & ACC_WRITES))
    return "read";
  return flags & ACC_READS ? "update" : "write";
}

std::string spellElement(Type *type) {
  std::string text;
  raw_string_ostream(text) << *type;
  return text;
}

} // namespace acccluster
