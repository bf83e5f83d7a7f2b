// Says how each array is dealt out, in the extension's syntax. The runtime plans each launch from
// its actual values; this is what to expect of the outermost loop, which it tries first.
#include "analysis/analysis.h"
#include "analysis/offsets.h"
#include "analysis/shape.h"
#include "analysis/subscript.h"

using namespace llvm;

namespace acccluster {
namespace {

using Remark = ArrayRemark;

class ArrayDescriber {
public:
  ArrayDescriber(Translator &translator, size_t array)
      : translator(translator), kernel(translator.kernel), array(array), shape(kernel, array),
        name("'" + shape.name + "'"),
        index("'" + kernel.parameters[kernel.loops[0].parameter].name + "'") {}

  void note(const Access &access) {
    bool reads = access.footprint.flags & ACC_READS, writes = access.footprint.flags & ACC_WRITES;
    Node offset = access.footprint.offset;
    isRead |= reads;
    isWritten |= writes;
    if (kernel.nodes.isUnknown(offset)) {
      (writes ? unknownWrite : unknownRead) = true;
      isRagged |= isUnknownWithinRow(access);
      noteIndexArray(offset);
    } else if (!follows(kernel.nodes, offset, 0)) {
      (writes ? sharedWrite : sharedRead) = true;
      isScanned |= kernel.nodes.contains(offset, ACC_OP_COUNTER);
    } else {
      moves = true;
      measure(access, reads);
    }
  }

  std::optional<Remark> describe() const {
    if (!isRead && !isWritten)
      return std::nullopt;
    if (kernel.arrays[array].flags & ACC_COMMUTATIVE)
      return Remark{"each rank updates its own copy of " + name + ", and the copies are combined"};
    if (indexArray && !isOpaque && !isRagged && !sharedWrite)
      return Remark{name + " is partitioned by the values in '" + kernel.arrayName(*indexArray) +
                    "', which the runtime reads once for each change" +
                    (unknownWrite ? "; the ranks' writes may turn out to overlap" : "")};
    std::string promise = ifHintHelps("; if an iteration writes only its own part, say so with " +
                                      shape.subarray(dimension.value_or(0), "{partition}"));
    if (unknownWrite && !isRead && !(kernel.loops[0].flags & ACC_AUTO))
      return missed("each rank writes its own copy of " + name + ", and the copies are merged" +
                    promise);
    if (unknownWrite)
      return missed("this loop stays on one rank: it writes " + name +
                    " at subscripts that are not known before it runs" + promise);
    if (sharedWrite)
      return missed("this loop stays on one rank: its iterations write the same part of " + name);
    if (unknownRead)
      return missed(name +
                    " has no halo, and goes whole to every rank: its subscripts are not known "
                    "before the loop runs" +
                    ifHintHelps("; if they stay near " + index + ", bound them with in_pattern(" +
                                shape.name + "[<low>:<high>])"));
    if (!moves || (isScanned && !isWritten))
      return Remark{name + " is broadcast, as every iteration of " + index +
                        " reads the same part" +
                        ifNameable(": " + shape.subarray(0, "{broadcast}")),
                    false, -1, ifNameable(shape.subarray(0, "{broadcast}"))};
    return partition();
  }

  const std::string &arrayName() const { return shape.name; }

private:
  static Remark missed(const std::string &text) { return {text, true}; }
  std::string ifNameable(const std::string &text) const { return shape.isNameable() ? text : ""; }

  std::string ifHintHelps(const std::string &text) const {
    return isRagged ? "" : ifNameable(text);
  }

  void noteIndexArray(Node offset) {
    isOpaque |= kernel.nodes.contains(offset, [&](Node, const acc_node &part) {
      if (part.operation == ACC_OP_ELEMENT)
        indexArray = part.b;
      return part.operation == ACC_OP_UNKNOWN;
    });
  }

  bool isUnknownWithinRow(const Access &access) const {
    if (!(kernel.arrays[array].flags & ACC_ROWS))
      return false;
    SmallVector<Position, 3> positions =
        shape.positionsOf(translator, access.pointer, access.instruction->getParent());
    return positions.size() > 1 && kernel.nodes.isUnknown(positions[1].node);
  }

  void measure(const Access &access, bool reads) {
    BasicBlock *block = access.instruction->getParent();
    SmallVector<Position, 3> positions = shape.positionsOf(translator, access.pointer, block);
    auto *moving = find_if(positions, [&](const Position &position) {
      return follows(kernel.nodes, position.node, 0);
    });
    size_t number = moving - positions.begin();
    if (moving == positions.end() || dimension.value_or(number) != number) {
      hasNoDimension = true;
      return;
    }
    dimension = number;
    std::optional<Reach> reach = measureReach(translator, moving->subscript, 0, block);
    if (!reach || !(own.value_or(reach->own) == reach->own)) {
      isIrregular |= reads;
      return;
    }
    own = reach->own;
    halo.isStrided |= reach->isStrided;
    if (!reads)
      return;
    halo.offsets.merge(reach->offsets);
    halo.hasSpans |= reach->hasSpans;
    halo.wrapsRound |= reach->wrapsRound;
  }

  // The program's own in_pattern, if it is what bounds a read.
  std::string givenPattern() const {
    for (const Subscript &subscript : subscriptsOf(kernel))
      if (subscript.text(marker::SubscriptArray) == shape.name &&
          subscript.has(marker::HintBoundsIt) && !subscript.has(marker::Writes) &&
          !translator.isKnown(subscript.value(), subscript.block()))
        return subscript.text(marker::SubscriptHint).str();
    return "";
  }

  std::string inferredPattern() const {
    const std::set<Offset> &offsets = halo.offsets;
    if (isIrregular || hasNoDimension || offsets.empty())
      return "";
    // Reading only a[n - 1 - i] moves each rank's part, and adds nothing to it.
    const Offset &first = *offsets.begin();
    if (offsets.size() == 1 && (first.isConstant ? first.sample == 0 : !isWritten))
      return "";
    bool isDense = offsets.size() > 1 &&
                   offsets.rbegin()->sample - offsets.begin()->sample < int64_t(offsets.size());
    return "in_pattern(" + shape.name + spellBracket(offsets, !isDense && !halo.hasSpans) + ")";
  }

  Remark partition() const {
    std::string text = name + " is partitioned by " + index, pattern = givenPattern();
    if (pattern.empty())
      pattern = inferredPattern();
    if (halo.isStrided)
      text += ", in strided pieces that {partition} cannot describe";
    if (pattern.empty() && (isIrregular || hasNoDimension))
      text += ", with a halo that each launch works out";
    else if (pattern.empty() && !sharedRead)
      text += ", with no halo";
    else if (halo.wrapsRound)
      text += ", with a halo that wraps round";
    if (sharedRead)
      text += ", and every rank gets the part that all iterations read";
    bool hasDimension = dimension && !hasNoDimension && !halo.isStrided;
    std::string subarray = hasDimension ? shape.subarray(*dimension, "{partition}") : "";
    std::string hints = hasDimension ? " " + subarray : "";
    if (!pattern.empty())
      hints += " " + pattern;
    return {hints.empty() ? text : text + ifNameable(":" + hints), false,
            hasDimension ? int64_t(*dimension) : -1, ifNameable(subarray), ifNameable(pattern)};
  }

  Translator &translator;
  Kernel &kernel;
  size_t array;
  Shape shape;
  std::string name, index; // in quotes

  bool isRead = false, isWritten = false;
  bool unknownRead = false, unknownWrite = false;
  bool sharedRead = false, sharedWrite = false; // the same bytes for every iteration
  bool isScanned = false;                       // an inner loop runs over those bytes
  bool moves = false;
  bool isOpaque = false; // no index array accounts for some unknown subscript
  std::optional<size_t> indexArray;
  bool isRagged = false;       // a row behind a pointer has no extent to bound a subscript
  bool hasNoDimension = false; // no one dimension moves in all accesses
  bool isIrregular = false;    // no in_pattern describes the reads
  std::optional<size_t> dimension;
  std::optional<Interval> own;
  Reach halo;
};

// Its rows' remark speaks for it.
bool holdsRowPointers(const Kernel &kernel, size_t array) {
  return any_of(kernel.arrays, [&](const KernelArray &other) {
    return (other.flags & ACC_ROWS) && other.parent == int64_t(array);
  });
}

} // namespace

std::vector<ArrayRemark> explainPartitions(Translator &translator, ArrayRef<Access> accesses) {
  const Kernel &kernel = translator.kernel;
  if (kernel.loops[0].flags & ACC_SERIAL)
    return {};
  std::vector<ArrayRemark> remarks;
  for (size_t array = 0; array < kernel.arrays.size(); array++) {
    if (holdsRowPointers(kernel, array))
      continue;
    ArrayDescriber describer(translator, array);
    for (const Access &access : accesses)
      if (access.footprint.array == int64_t(array))
        describer.note(access);
    if (std::optional<Remark> remark = describer.describe()) {
      kernel.remark(kernel.loops[0].location, remark->text, remark->missed);
      remark->array = array;
      remark->name = describer.arrayName();
      remarks.push_back(*remark);
    }
  }
  return remarks;
}

} // namespace acccluster
