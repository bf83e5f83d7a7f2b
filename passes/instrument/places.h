// Says where a site is, in the terms of the front end's facts.
#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/JSON.h"

namespace acccluster {

struct Place {
  const llvm::DIFile *file = nullptr;
  int64_t line = 0, column = 0;
};

class Places {
public:
  explicit Places(const llvm::json::Object &facts);

  // Adds "file", "line", "column", "function", "statement" and "fallback".
  void describe(Place place, const llvm::Function *function, llvm::json::Object &site);

private:
  using Position = std::pair<int64_t, int64_t>; // line and column
  struct Statement {
    int64_t number;
    Position first, last;
    bool isCompute;
  };

  const std::string &nameOf(const llvm::DIFile *file);

  llvm::StringMap<std::string> namesByPath;
  llvm::DenseMap<const llvm::DIFile *, std::string> names;
  llvm::StringMap<std::vector<Statement>> statements; // by function, parents first
};

} // namespace acccluster
