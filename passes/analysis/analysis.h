// Works out which bytes a kernel's iterations touch.
#pragma once

#include "analysis/hints.h"

namespace acccluster {

// One load, store or atomic operation on one array.
struct Access {
  llvm::Instruction *instruction;
  llvm::Value *pointer;
  acc_access footprint;
};

struct Summary {
  // For each loop, how much of the kernel's traffic has neighbouring iterations touch
  // neighbouring bytes.
  std::vector<int64_t> contiguity;
};

// How one array is dealt out. The dimension is -1, and the two hints are empty, where none applies.
struct ArrayRemark {
  std::string text;
  bool missed = false;
  int64_t dimension = -1;
  std::string partition = {}, pattern = {};
  size_t array = 0;
  std::string name = {};
};

// Fills in the kernel's footprints and checks, and takes the markers out of its function. A kernel
// that is surveyed gets gauges in place of checks.
Summary analyse(Kernel &kernel, const NarrowHintHandler &onNarrowHint, bool isSurveyed);

// Returns whether it found any loop to unroll.
bool unrollShortLoops(llvm::Function &function);

// How far the offset moves in one iteration of the loop, for sample values.
std::optional<int64_t> sampleStride(const Kernel &kernel, Node offset, size_t loop);

// Warns of a loop that is promised to be independent and surely is not, and withdraws the promise.
void findDependences(Translator &translator, llvm::ArrayRef<Access> accesses);

// Flags the arrays that are only updated atomically, with one operator whose order does not matter.
void findCommutativeArrays(Kernel &kernel, llvm::ArrayRef<Access> accesses);

// Remarks on each array's partition and halo, as the hints that would declare them.
std::vector<ArrayRemark> explainPartitions(Translator &translator, llvm::ArrayRef<Access> accesses);

// Remarks on each loop's mapping.
void explain(const Kernel &kernel);

void printFootprints(const Kernel &kernel, llvm::raw_ostream &out);

} // namespace acccluster
