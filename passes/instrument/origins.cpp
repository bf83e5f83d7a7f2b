#include "instrument/origins.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace acccluster {
namespace {

std::string spellExtents(const DICompositeType *array) {
  std::string text;
  for (const DINode *dimension : array->getElements()) {
    const auto *range = dyn_cast<DISubrange>(dimension);
    const auto *count = range ? dyn_cast_if_present<ConstantInt *>(range->getCount()) : nullptr;
    text +=
        "[" + (count && !count->isNegative() ? std::to_string(count->getZExtValue()) : "") + "]";
  }
  return text;
}

// As a cast writes it, without qualifiers. `declarator` is what has been spelled round it so far.
std::string spellType(const DIType *type, const std::string &declarator = "") {
  unsigned tag = type ? type->getTag() : dwarf::DW_TAG_base_type;
  if (tag == dwarf::DW_TAG_pointer_type)
    return spellType(cast<DIDerivedType>(type)->getBaseType(), "*" + declarator);
  if (isa_and_present<DIDerivedType>(type) && tag != dwarf::DW_TAG_typedef)
    return spellType(cast<DIDerivedType>(type)->getBaseType(), declarator);
  if (tag == dwarf::DW_TAG_array_type) {
    const auto *array = cast<DICompositeType>(type);
    return spellType(array->getBaseType(),
                     (declarator.empty() ? "" : "(" + declarator + ")") + spellExtents(array));
  }
  const char *keyword = tag == dwarf::DW_TAG_structure_type     ? "struct "
                        : tag == dwarf::DW_TAG_union_type       ? "union "
                        : tag == dwarf::DW_TAG_enumeration_type ? "enum "
                                                                : "";
  StringRef name = !type ? "void" : type->getName().empty() ? "<unnamed>" : type->getName();
  return (keyword + name + (declarator.empty() ? "" : " ") + declarator).str();
}

} // namespace

Origins::Origins(Module &module) {
  for (GlobalVariable &global : module.globals()) {
    SmallVector<DIGlobalVariableExpression *, 1> descriptions;
    global.getDebugInfo(descriptions);
    if (!descriptions.empty())
      variables[&global] = descriptions[0]->getVariable();
  }
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
        if (!record.isDbgValue() && record.getAddress())
          variables[record.getAddress()] = record.getVariable();
}

void Origins::describe(const Value *address, json::Object &site) const {
  int64_t depth = 0;
  const Value *object = address ? getUnderlyingObject(address, /*MaxLookup=*/0) : nullptr;
  for (; isa_and_present<LoadInst>(object); depth++)
    object = getUnderlyingObject(cast<LoadInst>(object)->getPointerOperand(), /*MaxLookup=*/0);
  for (const char *key : {"name", "declared", "depth", "type"})
    site[key] = nullptr;
  if (const DIVariable *variable = object ? variableAt(object) : nullptr) {
    site["name"] = json::fixUTF8(variable->getName());
    site["declared"] = variable->getLine();
    site["type"] = json::fixUTF8(spellType(variable->getType()));
    site["depth"] = depth;
  } else if (isa_and_present<GlobalVariable>(object)) { // defined in another file
    site["name"] = json::fixUTF8(object->getName());
    site["depth"] = depth;
  }
}

} // namespace acccluster
