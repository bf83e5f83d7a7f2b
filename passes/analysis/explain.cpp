// Remarks on a launch's loops.
#include "analysis/analysis.h"

using namespace llvm;

namespace acccluster {

void explain(const Kernel &kernel) {
  if (kernel.loops[0].flags & ACC_SERIAL)
    return kernel.remark(kernel.loops[0].location, "this code runs in one work-item, on one rank");
  for (const KernelLoop &loop : kernel.loops)
    kernel.remark(loop.location,
                  "loop '" + kernel.parameters[loop.parameter].name + "' runs along axis " +
                      Twine(loop.axis) + (loop.axis == 0 ? ", on neighbouring work-items" : "") +
                      (loop.flags & ACC_AUTO ? ", if each launch proves it independent" : ""));
  if (!kernel.formats.empty())
    kernel.remark(kernel.loops[0].location, "this loop stays on one rank: it prints", true);
}

} // namespace acccluster
