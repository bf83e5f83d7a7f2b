// The parts of a kernel that is compiled for the host.
#pragma once

#include "instrument/probes.h"
#include "kernel.h"

namespace acccluster {

// The fields of an acc_view, loaded.
struct View {
  llvm::Value *base, *low, *bytes, *tags, *shift, *quiet;
};

struct KernelSite {
  llvm::Instruction *access;
  ProbeFields probe;
  llvm::Constant *address; // of the probe
  // If an inner loop repeats it: the address for which this iteration has nothing more to report.
  llvm::AllocaInst *settled;
  bool isReportedLater;   // a load, by the store that follows it
  bool isReportedEarlier; // a load of what this iteration has just read and written
};

// Gives a probe to each access of the kernel's function that may be to a program's array.
std::vector<KernelSite> findKernelSites(const Kernel &kernel, UnitWriter &unit);

// These three work on the function that has taken the kernel's body, whose parameter is the
// acc_run.
void hookKernelSite(const KernelSite &site, llvm::ArrayRef<View> views);
// Does what the site's acc_groove allows. Leaves the builder in a block that runs if that is
// nothing.
void followGroove(llvm::IRBuilder<> &b, const KernelSite &site);
void lowerDeviceCalls(llvm::Function &run);

} // namespace acccluster
