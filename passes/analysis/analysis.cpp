#include "analysis/analysis.h"

#include "analysis/survey.h"
#include "markers.h"
#include "roots.h"
#include "simplify.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace acccluster {
namespace {

constexpr int64_t cacheLineBytes = 64;
constexpr int64_t mostUnrolledAccesses = 128; // of one array

int64_t flagsOf(const Instruction &instruction) {
  int64_t atomic = instruction.isAtomic() ? ACC_ATOMIC : 0;
  if (isa<LoadInst, StoreInst>(instruction))
    return atomic | (isa<LoadInst>(instruction) ? ACC_READS : ACC_WRITES);
  // An `atomic write` is an exchange whose result nobody uses.
  const auto *update = dyn_cast<AtomicRMWInst>(&instruction);
  bool onlyWrites = update && update->getOperation() == AtomicRMWInst::Xchg && update->use_empty();
  return atomic | ACC_WRITES | (onlyWrites ? 0 : ACC_READS);
}

bool isSharedData(const KernelArray &array) {
  return !(array.flags & (ACC_SCRATCH | ACC_REDUCED | ACC_PRINT_LOG | ACC_ROW_TABLE));
}

std::vector<Access> findAccesses(Translator &translator) {
  Kernel &kernel = translator.kernel;
  std::vector<Access> accesses;
  for (Instruction &instruction : instructions(kernel.function)) {
    Value *pointer = accessedPointer(&instruction);
    Roots roots = pointer ? rootsOf(pointer) : Roots();
    for (Value *root : roots) {
      std::optional<size_t> array = kernel.numberOf(root, Parameter::Array);
      if (!array || !isSharedData(kernel.arrays[*array]))
        continue;
      Node offset = translator.translate(pointer, instruction.getParent());
      int64_t bytes = instruction.getDataLayout().getTypeStoreSize(accessedType(&instruction));
      bool always = roots.size() == 1 && translator.alwaysRuns(instruction.getParent(), offset);
      accesses.push_back(
          {&instruction,
           pointer,
           {int64_t(*array), offset, bytes, flagsOf(instruction) | (always ? ACC_ALWAYS : 0),
            kernel.lineOf(&instruction)}});
      kernel.arrays[*array].elementBytes = bytes;
      if (roots.size() > 1 || instruction.isAtomic())
        kernel.arrays[*array].flags |= ACC_FLAT_ONLY;
    }
  }
  return accesses;
}

bool isExact(const Nodes &nodes, Node offset) {
  return !nodes.isUnknown(offset) && !nodes.contains(offset, [](Node, const acc_node &part) {
    return part.operation == ACC_OP_BETWEEN || part.operation == ACC_OP_EITHER;
  });
}

bool coincide(const acc_access &one, const acc_access &other) {
  return one.array == other.array && one.offset == other.offset && one.bytes == other.bytes;
}

// Such a read needs nothing from before the launch.
bool readsOwnWrite(Translator &translator, const Access &read, ArrayRef<Access> accesses) {
  return isa<LoadInst>(read.instruction) &&
         !translator.nodes.contains(read.footprint.offset, ACC_OP_COUNTER) &&
         any_of(accesses, [&](const Access &write) {
           return isa<StoreInst>(write.instruction) && coincide(write.footprint, read.footprint) &&
                  (write.footprint.flags & ACC_ALWAYS) &&
                  isExact(translator.nodes, write.footprint.offset) &&
                  translator.dominators.dominates(write.instruction, read.instruction);
         });
}

std::vector<acc_access> footprintsOf(Translator &translator, ArrayRef<Access> accesses) {
  std::vector<acc_access> footprints;
  for (const Access &access : accesses) {
    if (readsOwnWrite(translator, access, accesses))
      continue;
    acc_access footprint = access.footprint;
    if (!translator.isUnconditional(access.instruction->getParent()))
      footprint.offset = translator.guard(footprint.offset, access.instruction->getParent());
    auto same = find_if(footprints, [&](const acc_access &known) {
      return coincide(known, footprint) &&
             (known.flags | ACC_ALWAYS) == (footprint.flags | ACC_ALWAYS);
    });
    if (same == footprints.end())
      footprints.push_back(footprint);
    else
      same->flags |= footprint.flags;
  }
  return footprints;
}

void withTranslator(Kernel &kernel, function_ref<void(Translator &)> work) {
  Analyses analyses(*kernel.function);
  Translator translator(kernel, analyses.get<LoopAnalysis>(), analyses.get<DominatorTreeAnalysis>(),
                        analyses.get<ScalarEvolutionAnalysis>());
  work(translator);
}

// How much the node leaves open: 0 for nothing, and more for an interval, an index array or any
// value. An element at a fixed place is one value.
int vaguenessOf(const Nodes &nodes, Node node) {
  auto isIndexed = [&](Node, const acc_node &part) {
    return part.operation == ACC_OP_ELEMENT && !nodes.valueOf(part.a);
  };
  if (nodes.contains(node, ACC_OP_UNKNOWN))
    return 3;
  return nodes.contains(node, isIndexed) ? 2 : int(nodes.contains(node, ACC_OP_BETWEEN));
}

int vaguenessOf(const Nodes &nodes, ArrayRef<acc_access> footprints, int64_t array) {
  int vagueness = 0;
  for (const acc_access &access : footprints)
    if (access.array == array)
      vagueness = std::max(vagueness, vaguenessOf(nodes, access.offset));
  return vagueness;
}

// Both descriptions of an unrolled kernel hold. The runtime's planning grows with the number of
// accesses, so an array takes the longer one only if that says more.
void sharpenFootprints(Translator &translator) {
  Kernel &kernel = translator.kernel;
  std::vector<acc_access> unrolled = footprintsOf(translator, findAccesses(translator));
  for (int64_t array = 0; array < int64_t(kernel.arrays.size()); array++) {
    auto isOwn = [&](const acc_access &access) { return access.array == array; };
    if (count_if(unrolled, isOwn) > mostUnrolledAccesses ||
        vaguenessOf(kernel.nodes, unrolled, array) >=
            vaguenessOf(kernel.nodes, kernel.accesses, array))
      continue;
    erase_if(kernel.accesses, isOwn);
    copy_if(unrolled, std::back_inserter(kernel.accesses), isOwn);
  }
}

std::vector<int64_t> measureContiguity(Translator &translator, ArrayRef<Access> accesses) {
  const Kernel &kernel = translator.kernel;
  std::vector<int64_t> contiguity(kernel.loops.size());
  for (const Access &access : accesses)
    for (size_t loop = 0; loop < kernel.loops.size(); loop++) {
      std::optional<int64_t> stride = sampleStride(kernel, access.footprint.offset, loop);
      if (!stride || *stride == 0 || std::abs(*stride) > cacheLineBytes)
        continue;
      // A scattered write costs more than a scattered read, and an inner loop repeats either.
      int64_t weight = (access.footprint.flags & ACC_WRITES ? 3 : 2) * cacheLineBytes *
                       std::min(access.footprint.bytes, std::abs(*stride)) / std::abs(*stride);
      contiguity[loop] +=
          weight * (translator.loops.getLoopDepth(access.instruction->getParent()) ? 8 : 1);
    }
  return contiguity;
}

void recordArrayNodes(Translator &translator) {
  Kernel &kernel = translator.kernel;
  for (Instruction &instruction : instructions(kernel.function)) {
    if (!isCallTo(&instruction, intrinsic::slot) && !isCallTo(&instruction, intrinsic::scratch))
      continue;
    KernelArray &array =
        kernel.arrays[*kernel.numberOf(instruction.getOperand(0), Parameter::Array)];
    array.node = translator.translate(instruction.getOperand(1), instruction.getParent());
    if ((array.flags & ACC_SCRATCH) && translator.nodes.isUnknown(array.node))
      kernel.error(&instruction, "the size of this array must be known before the kernel starts; "
                                 "compute it from scalars and loop indices");
  }
}

void removeMarkers(Kernel &kernel) {
  for (Instruction &instruction : make_early_inc_range(instructions(kernel.function))) {
    if (isCallTo(&instruction, marker::subscript))
      instruction.replaceAllUsesWith(instruction.getOperand(marker::SubscriptValue));
    else if (!isCallTo(&instruction, intrinsic::slot) &&
             !isCallTo(&instruction, intrinsic::scratch))
      continue;
    instruction.eraseFromParent();
  }
}

void dropUnusedNodes(Kernel &kernel, SmallVector<Node *> roots) {
  for (KernelArray &array : kernel.arrays) {
    // Its only use was in code that has since proved dead.
    if (array.node < 0 && (array.flags & (ACC_TARGET | ACC_SCRATCH)))
      array.node = kernel.nodes.constant(0);
    if (array.node >= 0)
      roots.push_back(&array.node);
  }
  for (acc_access &access : kernel.accesses)
    roots.push_back(&access.offset);
  // Each load may cost a launch a wait for the device.
  erase_if(kernel.loads, [&](const acc_load &load) {
    Node scalar = kernel.nodes.scalar(load.scalar);
    return none_of(roots, [&](Node *root) {
      return kernel.nodes.contains(*root,
                                   [&](Node part, const acc_node &) { return part == scalar; });
    });
  });
  for (acc_load &load : kernel.loads)
    roots.push_back(&load.node);
  kernel.nodes.keepOnly(roots);
}

} // namespace

std::optional<int64_t> sampleStride(const Kernel &kernel, Node offset, size_t loop) {
  // Several iterations, so that a subscript such as i / 2 moves.
  constexpr int64_t iterations = 4;
  Probe here{1000};
  std::fill_n(here.indices, ACC_MAX_LOOPS, 100);
  Probe next = here;
  next.indices[loop] += iterations * (kernel.loops[loop].step ? kernel.loops[loop].step : 1);
  std::optional<Interval> before = kernel.nodes.evaluate(offset, here),
                          after = kernel.nodes.evaluate(offset, next);
  if (!before || !after)
    return std::nullopt;
  return (after->low != before->low ? after->low - before->low : after->high - before->high) /
         iterations;
}

Summary analyse(Kernel &kernel, const NarrowHintHandler &onNarrowHint, bool isSurveyed) {
  Summary summary;
  std::optional<Survey> survey;
  std::vector<SubscriptCheck> checks;
  withTranslator(kernel, [&](Translator &translator) {
    findNarrowHints(translator, onNarrowHint);
    checks = applyHints(translator);
    std::vector<Access> accesses = findAccesses(translator);
    kernel.accesses = footprintsOf(translator, accesses);
    recordArrayNodes(translator);
    findDependences(translator, accesses);
    findCommutativeArrays(kernel, accesses);
    summary.contiguity = measureContiguity(translator, accesses);
    std::vector<ArrayRemark> remarks = explainPartitions(translator, accesses);
    if (isSurveyed)
      survey.emplace(kernel).remarks = std::move(remarks);
  });
  if (survey)
    withTranslator(kernel, [&](Translator &translator) {
      survey->assumeHints(translator, checks);
      survey->hintedAccesses = footprintsOf(translator, findAccesses(translator));
    });
  else
    insertChecks(kernel, checks);
  removeMarkers(kernel);
  // Hints and remarks speak of the loops as they were written, so unrolling comes after them. What
  // a hint has promised went with the markers.
  if (!kernel.failed && unrollShortLoops(*kernel.function) && checks.empty())
    withTranslator(kernel, sharpenFootprints);
  dropUnusedNodes(kernel, survey ? survey->roots() : SmallVector<Node *>());
  if (survey)
    survey->emit();
  return summary;
}

void printFootprints(const Kernel &kernel, raw_ostream &out) {
  auto leaf = [&](const acc_node &node) {
    if (node.operation == ACC_OP_ELEMENT)
      return kernel.arrayName(node.b);
    std::optional<unsigned> parameter = node.operation == ACC_OP_INDEX
                                            ? kernel.loops[node.a].parameter
                                            : kernel.scalars[node.a].parameter;
    std::string name =
        parameter ? kernel.parameters[*parameter].name : "loaded" + std::to_string(node.a);
    return name.empty() ? "scalar" + std::to_string(node.a) : name;
  };
  out << "kernel at line " << kernel.line << "\n";
  for (const acc_access &access : kernel.accesses)
    out << (access.flags & ACC_ALWAYS ? "  always " : "  maybe ")
        << (access.flags & ACC_WRITES ? access.flags & ACC_READS ? "updates " : "writes "
                                      : "reads ")
        << access.bytes << " bytes of " << kernel.arrayName(access.array) << " at "
        << kernel.nodes.spell(access.offset, leaf) << "\n";
}

} // namespace acccluster
