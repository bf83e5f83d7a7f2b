// Says which of the program's variables an address comes from, by its debug information.
#pragma once

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/JSON.h"

namespace acccluster {

class Origins {
public:
  explicit Origins(llvm::Module &module);

  // For a stack variable, a global or a parameter that is passed in memory; otherwise null.
  const llvm::DIVariable *variableAt(const llvm::Value *object) const {
    return variables.lookup(object);
  }
  // Adds the site's "name", "declared", "depth" and "type". A null address has none.
  void describe(const llvm::Value *address, llvm::json::Object &site) const;

private:
  llvm::DenseMap<const llvm::Value *, const llvm::DIVariable *> variables;
};

} // namespace acccluster
