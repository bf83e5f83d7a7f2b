// Builds an acc_unit, its probes and its facts, and the calls of hooks.
#pragma once

#include "acccluster/instrument.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/JSON.h"

namespace acccluster {

struct ProbeFields {
  int64_t flags = 0, array = -1, bytes = 0;
  llvm::Constant *witness = nullptr; // null for itself
};

class UnitWriter {
public:
  explicit UnitWriter(llvm::Module &module);

  llvm::Constant *address() const { return unit; }
  // Returns the probe's address.
  llvm::Constant *add(ProbeFields probe, llvm::json::Object site);
  // Defines the unit with `more` fields after it, and returns its lasting address.
  llvm::Constant *finish(llvm::json::Object facts, llvm::ArrayRef<llvm::StringRef> sources,
                         llvm::ArrayRef<llvm::Constant *> functions,
                         llvm::ArrayRef<llvm::Constant *> more = {});

private:
  llvm::Constant *define(llvm::ArrayRef<llvm::Constant *> fields);
  llvm::Constant *text(llvm::StringRef value);

  llvm::Module &module;
  llvm::IRBuilder<> b;
  llvm::GlobalVariable *unit, *probes; // stand-ins, until their sizes are known
  llvm::SmallVector<llvm::Constant *, 0> probeWords;
  llvm::json::Array sites;
};

// Calls the entry point of that name, without its prefix.
llvm::CallInst *callHook(llvm::IRBuilderBase &b, llvm::StringRef name,
                         llvm::ArrayRef<llvm::Value *> operands, llvm::Type *result = nullptr);
llvm::Value *fieldAt(llvm::IRBuilderBase &b, llvm::Value *structure, size_t offset);
llvm::Value *loadWord(llvm::IRBuilderBase &b, llvm::Value *structure, size_t offset);
llvm::Value *loadPointer(llvm::IRBuilderBase &b, llvm::Value *structure, size_t offset);
void noteRun(llvm::IRBuilderBase &b, llvm::Constant *probe);

// The flags of a load, store or atomic operation, and the "kind" of a site with such flags.
int64_t accessFlags(const llvm::Instruction *access);
llvm::StringRef accessKind(int64_t flags);
std::string spellElement(llvm::Type *type);

} // namespace acccluster
