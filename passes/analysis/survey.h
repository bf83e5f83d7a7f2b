// For an instrumented run: gauges on the subscripts that analysis cannot work out, and a
// description of the kernel from which acc-advise plans it with and without hints.
#pragma once

#include "analysis/analysis.h"

#include "llvm/Support/JSON.h"

namespace acccluster {

inline constexpr char gaugeHook[] = ACC_ABI_PREFIX "gauge";

class Survey {
public:
  explicit Survey(Kernel &kernel);

  // Puts a gauge on each subscript that a hint bounds or could bound, and tells this translator,
  // which must be fresh, that it is so bounded. The gauges stand in for the checks.
  void assumeHints(Translator &translator, llvm::ArrayRef<SubscriptCheck> checks);

  // The nodes that must outlive analysis.
  llvm::SmallVector<Node *> roots();

  // Once the nodes have their final numbers.
  void emit();

  std::vector<acc_access> hintedAccesses;
  std::vector<ArrayRemark> remarks;

private:
  // The reads, or the writes, of one dimension of one array.
  struct Halo {
    llvm::json::Object facts;
    llvm::json::Array gauges;
    Node low = -1, high = -1; // stand for the hint's two ends
  };

  Halo &haloOf(const Subscript &subscript);
  Node gauge(Translator &translator, const Subscript &subscript, const OwnPart &own,
             const SubscriptCheck *check);
  void noteKnownReads(Translator &translator);

  Kernel &kernel;
  llvm::GlobalVariable *descriptor;
  std::map<std::tuple<std::string, int64_t, bool>, Halo> halos;
  int64_t gaugeCount = 0;
};

} // namespace acccluster
