// What the parts of InstrumentPass share while they hook one module's host code.
#pragma once

#include "instrument/origins.h"
#include "instrument/places.h"
#include "instrument/probes.h"

namespace acccluster {

struct HostSite {
  llvm::StringRef kind;
  const llvm::Value *address = nullptr; // what its name comes from
  ProbeFields probe = {};
};

class Host {
public:
  // Call it before the module changes.
  Host(llvm::Module &module, const llvm::json::Object &facts);

  // False where the address is in a variable that no clause or call can have been given.
  bool mayBeMapped(const llvm::Value *address) const;
  // A new probe for the instruction, which the builder then notes as run.
  llvm::Constant *probe(llvm::IRBuilderBase &b, llvm::Instruction *at, HostSite site);
  llvm::Constant *addProbe(llvm::Instruction *at, HostSite site);
  llvm::Constant *addGlobalProbe(llvm::GlobalVariable *global);

  UnitWriter unit;

private:
  bool isRecord(const llvm::AllocaInst *variable) const;
  Place placeOf(const llvm::Instruction *at, const HostSite &site) const;
  llvm::Constant *add(Place place, llvm::Instruction *at, const HostSite &site);

  Origins origins;
  Places places;
  llvm::DenseSet<const llvm::Value *> exposed; // the stack variables that may be mapped
  llvm::DenseSet<const llvm::Instruction *> fatal;
};

// Where code goes that is to run once the call has returned.
llvm::Instruction *afterCall(llvm::CallBase *call);

// `statementNumbers` is as instrument.h describes.
void lowerPoints(Host &host, llvm::Function &function, const llvm::json::Array &statementNumbers);

// These collect their sites from `code`, which is a function's instructions before any was hooked.
void hookStack(Host &host, llvm::ArrayRef<llvm::Instruction *> code);
void hookCalls(Host &host, llvm::ArrayRef<llvm::Instruction *> code);
void hookAccesses(Host &host, llvm::ArrayRef<llvm::Instruction *> code);
void hookGlobals(Host &host, llvm::IRBuilderBase &b,
                 llvm::ArrayRef<llvm::GlobalVariable *> globals);

} // namespace acccluster
