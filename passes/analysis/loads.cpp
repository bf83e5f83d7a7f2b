// The translator's part for the loaded integers that are not unknown.
#include "analysis/translator.h"
#include "roots.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace acccluster {

constexpr size_t mostLoads = 16;

static bool isWritten(Function &function, Value *array) {
  return any_of(instructions(function), [&](Instruction &instruction) {
    Value *pointer = isa<LoadInst>(instruction) ? nullptr : accessedPointer(&instruction);
    return pointer && is_contained(rootsOf(pointer), array);
  });
}

// The runtime reads such an array as nothing but integers of the load's type.
static bool isIndexArray(LoadInst *load, Value *array) {
  return is_contained({8U, 16U, 32U, 64U}, load->getType()->getIntegerBitWidth()) &&
         all_of(instructions(load->getFunction()), [&](Instruction &instruction) {
           Value *pointer = accessedPointer(&instruction);
           return !pointer ||
                  (isa<LoadInst>(instruction) && instruction.getType() == load->getType()) ||
                  !is_contained(rootsOf(pointer), array);
         });
}

std::optional<Node> Translator::tableEntry(LoadInst *load, GlobalVariable *table) {
  const DataLayout &layout = load->getDataLayout();
  Interval entries{INT64_MAX, INT64_MIN};
  uint64_t bytes = layout.getTypeStoreSize(load->getType());
  uint64_t step = std::min(bytes, load->getAlign().value());
  for (uint64_t at = 0; at + bytes <= layout.getTypeAllocSize(table->getValueType()); at += step) {
    auto *entry = dyn_cast_or_null<ConstantInt>(
        ConstantFoldLoadFromConst(table->getInitializer(), load->getType(), APInt(64, at), layout));
    if (!entry)
      return std::nullopt;
    entries = {std::min(entries.low, entry->getSExtValue()),
               std::max(entries.high, entry->getSExtValue())};
  }
  if (entries.low > entries.high)
    return std::nullopt;
  Node low = nodes.constant(entries.low);
  return nodes.between(low, nodes.constant(entries.high), load);
}

Node Translator::load(LoadInst *load, BasicBlock *at) {
  Roots roots = rootsOf(load->getPointerOperand());
  if (roots.size() != 1 || !load->getType()->isIntegerTy() || load->isAtomic())
    return nodes.unknown(load);
  if (auto *table = dyn_cast<GlobalVariable>(roots[0]))
    return tableEntry(load, table).value_or(nodes.unknown(load));

  // In one work-item, an earlier statement may write the value through another pointer.
  std::optional<size_t> array = kernel.numberOf(roots[0], Parameter::Array);
  if (!array || (kernel.loops[0].flags & ACC_SERIAL) ||
      (kernel.arrays[*array].flags & (ACC_ROWS | ACC_SCRATCH)))
    return nodes.unknown(load);
  Node offset = translate(load->getPointerOperand(), at);
  if (std::optional<Node> scalar = loadedScalar(load, *array, offset))
    return *scalar;
  bool isIndex = !(kernel.arrays[*array].flags & (ACC_REDUCED | ACC_ROW_TABLE | ACC_PRINT_LOG)) &&
                 !nodes.contains(offset, ACC_OP_UNKNOWN) && isIndexArray(load, roots[0]);
  return isIndex ? nodes.element(offset, *array, load) : nodes.unknown(load);
}

std::optional<Node> Translator::loadedScalar(LoadInst *load, size_t array, Node offset) {
  bool isSetByRuntime = nodes.contains(offset, [&](Node, const acc_node &part) {
    return part.operation == ACC_OP_SCALAR && kernel.scalars[part.a].host == nullptr;
  });
  if (varies(offset) || isSetByRuntime || isWritten(*kernel.function, kernel.array(array)))
    return std::nullopt;
  acc_load wanted{int64_t(array), offset,
                  int64_t(load->getDataLayout().getTypeStoreSize(load->getType())),
                  int64_t(kernel.scalars.size())};
  for (const acc_load &known : kernel.loads)
    if (known.array == wanted.array && known.node == wanted.node && known.bytes == wanted.bytes)
      return nodes.scalar(known.scalar);
  if (kernel.loads.size() == mostLoads || kernel.wordCount() == ACC_MAX_WORDS)
    return std::nullopt;
  kernel.scalars.push_back({std::nullopt, nullptr});
  kernel.loads.push_back(wanted);
  return nodes.scalar(wanted.scalar);
}

} // namespace acccluster
