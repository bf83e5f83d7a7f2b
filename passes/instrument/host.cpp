#include "instrument/host.h"

#include "instrument/library.h"
#include "roots.h"

#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace acccluster {

static bool isFailure(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  StringRef name = call ? call->getCalledOperand()->getName() : "";
  if (!is_contained({"exit", "_exit", "_Exit"}, name) || call->arg_empty())
    return name == "abort" || name == "__assert_fail";
  const auto *status = dyn_cast<ConstantInt>(call->getArgOperand(0));
  return status && !status->isZero();
}

Host::Host(Module &module, const json::Object &facts)
    : unit(module), origins(module), places(facts) {
  for (Function &function : module)
    for (BasicBlock &block : function) {
      if (any_of(block, isFailure))
        fatal.insert_range(make_pointer_range(block));
      for (Instruction &instruction : block)
        if (auto *variable = dyn_cast<AllocaInst>(&instruction))
          if (!isRecord(variable) && PointerMayBeCaptured(variable, /*ReturnCaptures=*/true))
            exposed.insert(variable);
    }
}

// The words that the compiler passes to the runtime.
bool Host::isRecord(const AllocaInst *variable) const {
  if (const DIVariable *described = origins.variableAt(variable))
    return described->getName().starts_with("acc.");
  Type *type = variable->getAllocatedType();
  return variable->getFunction()->getSubprogram() && type->isArrayTy() &&
         type->getArrayElementType()->isIntegerTy(64);
}

bool Host::mayBeMapped(const Value *address) const {
  if (address->getType()->getPointerAddressSpace() != 0)
    return false;
  const Value *object = getUnderlyingObject(address, /*MaxLookup=*/0);
  if (const auto *global = dyn_cast<GlobalVariable>(object))
    return !global->hasPrivateLinkage(); // as string literals have
  return isa<AllocaInst>(object) ? exposed.contains(object) : !isa<ConstantData, Function>(object);
}

Place Host::placeOf(const Instruction *at, const HostSite &site) const {
  if (const DIVariable *variable =
          site.kind == "stack" ? origins.variableAt(site.address) : nullptr)
    return {variable->getFile(), variable->getLine()};
  if (const DILocation *location = at->getDebugLoc().get(); location && site.kind != "entry")
    return {location->getFile(), location->getLine(), location->getColumn()};
  const DISubprogram *function = at->getFunction()->getSubprogram();
  return function ? Place{function->getFile(), function->getLine()} : Place();
}

Constant *Host::add(Place place, Instruction *at, const HostSite &site) {
  json::Object facts{{"kind", site.kind},
                     {"callee", nullptr},
                     {"element", nullptr},
                     {"fatal", fatal.contains(at)}};
  places.describe(place, at ? at->getFunction() : nullptr, facts);
  origins.describe(site.address, facts);
  if (const auto *call = dyn_cast_or_null<CallBase>(at); call && site.kind != "entry")
    if (StringRef name = calleeName(call); !name.empty() && !name.starts_with("llvm."))
      facts["callee"] = json::fixUTF8(name);
  if (site.probe.bytes)
    facts["element"] = spellElement(accessedType(at));
  return unit.add(site.probe, std::move(facts));
}

Constant *Host::addProbe(Instruction *at, HostSite site) {
  return add(placeOf(at, site), at, site);
}

Constant *Host::probe(IRBuilderBase &b, Instruction *at, HostSite site) {
  Constant *probe = addProbe(at, site);
  noteRun(b, probe);
  return probe;
}

Constant *Host::addGlobalProbe(GlobalVariable *global) {
  const DIVariable *variable = origins.variableAt(global);
  return add(variable ? Place{variable->getFile(), variable->getLine()} : Place(), nullptr,
             {"global", global, {ACC_WRITES}});
}

Instruction *afterCall(CallBase *call) {
  if (auto *invoke = dyn_cast<InvokeInst>(call))
    return &*invoke->getNormalDest()->getFirstInsertionPt();
  return call->getNextNode();
}

} // namespace acccluster
