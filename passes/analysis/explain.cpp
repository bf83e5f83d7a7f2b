// Remarks. The runtime plans each launch from its actual values; these say what to expect of the
// outermost loop, which it tries first.
#include "analysis/analysis.h"

#include <cmath>

using namespace llvm;

namespace acccluster {
namespace {

struct Usage {
  bool any = false, read = false;
  bool unknownRead = false, unknownWrite = false;
  bool sharedRead = false, sharedWrite = false; // the same bytes for every iteration
  bool irregular = false;                       // no constant halo describes it
  Interval halo{INT64_MAX, INT64_MIN};
};

// In iterations of the outermost loop, relative to the iteration's own index.
std::optional<Interval> haloOf(const Kernel &kernel, Node offset, int64_t scalarBase,
                               int64_t index) {
  Probe here{scalarBase}, next{scalarBase};
  here.indices[0] = index;
  next.indices[0] = index + 2;
  std::optional<Interval> first = kernel.nodes.evaluate(offset, here),
                          second = kernel.nodes.evaluate(offset, next);
  if (!first || !second || first->low == second->low)
    return std::nullopt;
  double stride = double(second->low - first->low) / 2;
  auto rows = [&](int64_t bytes) {
    return int64_t(std::floor(double(bytes) / stride + 0.25)) - index;
  };
  return Interval{std::min(rows(first->low), rows(first->high)),
                  std::max(rows(first->low), rows(first->high))};
}

void note(const Kernel &kernel, const acc_access &access, Usage &usage) {
  bool writes = access.flags & ACC_WRITES;
  usage.any = true;
  usage.read |= (access.flags & ACC_READS) != 0;
  if (kernel.nodes.contains(access.offset, ACC_OP_UNKNOWN)) {
    (writes ? usage.unknownWrite : usage.unknownRead) = true;
    return;
  }
  if (sampleStride(kernel, access.offset, 0) == 0) {
    (writes ? usage.sharedWrite : usage.sharedRead) = true;
    return;
  }
  std::optional<Interval> halo = haloOf(kernel, access.offset, 1000, 100);
  if (halo && halo == haloOf(kernel, access.offset, 5000, 372))
    usage.halo = {std::min(usage.halo.low, halo->low), std::max(usage.halo.high, halo->high)};
  else
    usage.irregular = true;
}

void explainArray(const Kernel &kernel, size_t array) {
  Usage usage;
  for (const acc_access &access : kernel.accesses)
    if (access.array == int64_t(array))
      note(kernel, access, usage);
  const DebugLoc &where = kernel.loops[0].location;
  std::string name = "'" + kernel.arrayName(array) + "'";
  std::string index = "'" + kernel.parameters[kernel.loops[0].parameter].name + "'";
  if (kernel.arrays[array].flags & ACC_COMMUTATIVE)
    kernel.remark(where,
                  "each rank updates its own copy of " + name + ", and the copies are combined");
  else if (usage.unknownWrite && !usage.read && !(kernel.loops[0].flags & ACC_AUTO))
    kernel.remark(where,
                  "each rank writes its own copy of " + name +
                      ", and the copies are merged; {partition} would spare that",
                  true);
  else if (usage.unknownWrite)
    kernel.remark(
        where,
        "this loop stays on one rank: it writes " + name +
            " at subscripts that are not known "
            "before it runs; {partition} promises that an iteration writes only its own part",
        true);
  else if (usage.sharedWrite)
    kernel.remark(
        where, "this loop stays on one rank: its iterations write the same part of " + name, true);
  else if (usage.unknownRead)
    kernel.remark(where,
                  name + " has no halo, and goes whole to every rank: its subscripts are not known "
                         "before the loop runs; in_pattern would bound them",
                  true);
  else if (usage.sharedRead)
    kernel.remark(where,
                  name + " is broadcast: every iteration of " + index + " reads the same part");
  else if (usage.irregular)
    kernel.remark(where, name + " is partitioned by " + index +
                             ", with a halo that each launch works out");
  else if (usage.any && usage.halo.low == usage.halo.high)
    kernel.remark(where, name + " is partitioned by " + index + ", with no halo");
  else if (usage.any)
    kernel.remark(where, name + " is partitioned by " + index + ", with the halo [" +
                             Twine(usage.halo.low) + ":" + Twine(usage.halo.high) + "]");
}

} // namespace

void explain(const Kernel &kernel) {
  if (kernel.loops[0].flags & ACC_SERIAL)
    return kernel.remark(kernel.loops[0].location, "this code runs in one work-item, on one rank");
  for (const KernelLoop &loop : kernel.loops)
    kernel.remark(loop.location,
                  "loop '" + kernel.parameters[loop.parameter].name + "' runs along axis " +
                      Twine(loop.axis) + (loop.axis == 0 ? ", on neighbouring work-items" : "") +
                      (loop.flags & ACC_AUTO ? ", if each launch proves it independent" : ""));
  for (size_t array = 0; array < kernel.arrays.size(); array++)
    explainArray(kernel, array);
  if (!kernel.formats.empty())
    kernel.remark(kernel.loops[0].location, "this loop stays on one rank: it prints", true);
}

} // namespace acccluster
