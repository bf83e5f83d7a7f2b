#include "outline/defer.h"

#include "acccluster/device_code.h"
#include "markers.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/MD5.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace acccluster {
namespace {

// The first routine that the launch reaches and that has no body here.
Function *findForeignRoutine(const Site &site, const Routines &routines) {
  SetVector<BasicBlock *> blocks(llvm::from_range, blocksOf(site));
  for (size_t i = 0; i < blocks.size(); i++)
    for (Instruction &instruction : *blocks[i]) {
      auto *call = dyn_cast<CallBase>(&instruction);
      auto *callee = call ? dyn_cast<Function>(call->getCalledOperand()) : nullptr;
      Function *bound = routines.lookup(callee);
      if (bound && bound->isDeclaration() && !hasDeviceVersion(*bound))
        return bound;
      if (callee && !isLibraryFunction(callee->getName()))
        blocks.insert_range(make_pointer_range(*(bound ? bound : callee)));
    }
  return nullptr;
}

// The same each time the file is compiled, and different for any other file of the program.
std::string identityOf(const Module &module) {
  MD5 hash;
  hash.update(module.getSourceFileName());
  for (const GlobalValue &value : module.global_values())
    if (!value.isDeclaration() && value.hasExternalLinkage())
      hash.update(value.getName());
  return hash.final().digest().substr(0, 16).str();
}

SetVector<const Constant *> reachableFrom(ArrayRef<Function *> roots) {
  SetVector<const Constant *> reached(roots.begin(), roots.end());
  auto follow = [&](const User &user) {
    for (const Value *operand : user.operands())
      if (const auto *constant = dyn_cast_or_null<Constant>(operand))
        reached.insert(constant);
  };
  for (size_t i = 0; i < reached.size(); i++) {
    const auto *variable = dyn_cast<GlobalVariable>(reached[i]);
    if (!variable || variable->isConstant())
      follow(*reached[i]);
    if (const auto *function = dyn_cast<Function>(reached[i]))
      for (const BasicBlock &block : *function)
        for_each(block, follow);
  }
  return reached;
}

// Functions and constants are copied. A variable must stay one, so it gets a name that the code
// made at link time can use, even if it is static or hidden.
std::unique_ptr<Module> deviceModule(Module &module, ArrayRef<Function *> roots,
                                     StringRef identity) {
  SetVector<const Constant *> needed = reachableFrom(roots);
  auto isVariable = [](const GlobalValue *value) {
    return isa<GlobalVariable>(value) && !cast<GlobalVariable>(value)->isConstant();
  };
  ValueToValueMapTy copies;
  std::unique_ptr<Module> device = CloneModule(module, copies, [&](const GlobalValue *value) {
    return needed.contains(value) && !isVariable(value);
  });
  SmallVector<GlobalValue *> originals; // The loop adds aliases.
  for (GlobalValue &value : module.global_values())
    originals.push_back(&value);
  for (GlobalValue *original : originals) {
    auto *copy = cast<GlobalValue>(copies[original]);
    copy->setVisibility(GlobalValue::DefaultVisibility);
    copy->setDSOLocal(false);
    if (!needed.contains(original)) {
      copy->replaceAllUsesWith(PoisonValue::get(copy->getType()));
      copy->eraseFromParent();
    } else if (!copy->isDeclaration()) {
      copy->setLinkage(is_contained(roots, original) ? GlobalValue::WeakAnyLinkage
                                                     : GlobalValue::InternalLinkage);
    } else if (!original->isDeclaration() && !original->hasCommonLinkage()) {
      // The kernel's name for a global is what follows its last dot.
      copy->setName(GlobalAlias::create(GlobalValue::ExternalLinkage,
                                        "acccluster." + identity + "." + original->getName(),
                                        original)
                        ->getName());
      module.getNamedAlias(copy->getName())->setThreadLocalMode(original->getThreadLocalMode());
    }
  }
  device->setModuleInlineAsm("");
  if (NamedMDNode *flags = device->getModuleFlagsMetadata())
    device->eraseNamedMetadata(flags);
  device->addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  return device;
}

void embed(Module &module, const Module &device, StringRef tag) {
  SmallString<0> bitcode, record(tag);
  raw_svector_ostream bitcodeStream(bitcode), recordStream(record);
  WriteBitcodeToFile(device, bitcodeStream);
  support::endian::write<uint64_t>(recordStream, bitcode.size(), endianness::little);
  recordStream << bitcode;
  Constant *bytes = ConstantDataArray::getString(module.getContext(), record, /*AddNull=*/false);
  auto *global = new GlobalVariable(module, bytes->getType(), true, GlobalValue::InternalLinkage,
                                    bytes, "acccluster.device_code");
  global->setSection(ACC_DEVICE_CODE_SECTION);
  global->setAlignment(Align(8));
  global->setSanitizerMetadata([] {
    GlobalValue::SanitizerMetadata none;
    none.NoAddress = true;
    return none;
  }());
  appendToUsed(module, global);
}

void defineAsError(Function *stub, const std::string &message) {
  stub->deleteBody();
  stub->setLinkage(GlobalValue::WeakAnyLinkage);
  stub->setVisibility(GlobalValue::HiddenVisibility);
  Module *module = stub->getParent();
  IRBuilder<> b(BasicBlock::Create(module->getContext(), "", stub));
  b.CreateCall(module->getOrInsertFunction("write", b.getInt64Ty(), b.getInt32Ty(), b.getPtrTy(),
                                           b.getInt64Ty()),
               {b.getInt32(2), b.CreateGlobalString(message), b.getInt64(message.size())});
  b.CreateCall(module->getOrInsertFunction("exit", b.getVoidTy(), b.getInt32Ty()), b.getInt32(1));
  b.CreateUnreachable();
}

} // namespace

void deferToLinking(Module &module, const Routines &routines, std::vector<Site> &sites) {
  std::string identity = identityOf(module);
  SmallVector<Function *> roots;
  SmallVector<std::string> messages;
  erase_if(sites, [&](const Site &site) {
    Function *foreign = findForeignRoutine(site, routines);
    if (!foreign)
      return false;
    messages.push_back((textOperand(site.launch, marker::LaunchFile) + ":" +
                        Twine(integerOperand(site.launch, marker::LaunchLine)) +
                        ": error: this kernel calls '" + foreign->getName() +
                        "', a routine of another file; link the program with acc-cc\n")
                           .str());
    roots.push_back(isolateLaunch(site, ACC_LAUNCH_PREFIX + identity + "." + Twine(roots.size())));
    return true;
  });
  for (auto [function, bound] : routines)
    for (Function *routine : {function, bound})
      if (!routine->isDeclarationForLinker() && !routine->hasLocalLinkage() &&
          !is_contained(roots, routine))
        roots.push_back(routine);
  if (roots.empty())
    return;
  Function *list = cast<CallInst>(module.getFunction(marker::routine)->user_back())->getFunction();
  list->setName("acc.routines." + identity);
  roots.push_back(list);
  embed(module, *deviceModule(module, roots, identity),
        messages.empty() ? ACC_TAG_ROUTINES : ACC_TAG_LAUNCHES);
  for (auto [stub, message] : zip(roots, messages))
    defineAsError(stub, message);
}

} // namespace acccluster
