#include "opencl/spelling.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace acccluster {

bool canSpell(const Type *type) {
  if (const auto *vector = dyn_cast<FixedVectorType>(type)) {
    const Type *element = vector->getElementType();
    return is_contained({2U, 4U, 8U, 16U}, vector->getNumElements()) && canSpell(element) &&
           !element->isPointerTy() &&
           (!element->isIntegerTy() || element->isIntegerTy(containerBits(element)));
  }
  return type->isVoidTy() || type->isPointerTy() || type->isFloatTy() || type->isDoubleTy() ||
         (type->isIntegerTy() && type->getIntegerBitWidth() <= 64);
}

unsigned containerBits(const Type *integer) {
  return std::max<unsigned>(8, PowerOf2Ceil(integer->getIntegerBitWidth()));
}

std::string spellSignedType(const Type *type) {
  static const char *const names[] = {"char", "short", "int", "long"};
  return names[Log2_32(containerBits(type) / 8)];
}

StringRef spellSpace(Space space) {
  return space == Space::Global ? "global" : space == Space::Private ? "private" : "constant";
}

std::string spellType(const Type *type, Space space) {
  if (const auto *vector = dyn_cast<FixedVectorType>(type))
    return spellType(vector->getElementType()) + std::to_string(vector->getNumElements());
  if (type->isPointerTy())
    return spellSpace(space).str() + " char *";
  if (type->isIntegerTy())
    return type->isIntegerTy(1) ? "bool" : "u" + spellSignedType(type);
  return type->isFloatTy() ? "float" : "double";
}

static std::string spellReal(const ConstantFP *constant) {
  const APFloat &value = constant->getValueAPF();
  bool isFloat = constant->getType()->isFloatTy();
  if (!value.isFinite())
    return (isFloat ? "as_float(0x" : "as_double(0x") +
           utohexstr(value.bitcastToAPInt().getZExtValue()) + (isFloat ? "u)" : "ul)");
  char digits[40];
  value.convertToHexString(digits, 0, false, APFloat::rmNearestTiesToEven);
  std::string text = std::string(digits) + (isFloat ? "f" : "");
  return value.isNegative() ? "(" + text + ")" : text;
}

std::string spellConstant(const Constant *constant) {
  Type *type = constant->getType();
  if (type->isPointerTy())
    return "0";
  if (auto *vector = dyn_cast<FixedVectorType>(type)) {
    SmallVector<std::string> elements;
    for (unsigned i = 0; i < vector->getNumElements(); i++)
      elements.push_back(spellConstant(constant->getAggregateElement(i)));
    return "((" + spellType(type) + ")(" + join(elements, ", ") + "))";
  }
  if (isa<UndefValue>(constant))
    constant = Constant::getNullValue(type);
  if (const auto *real = dyn_cast<ConstantFP>(constant))
    return spellReal(real);
  std::string digits = std::to_string(cast<ConstantInt>(constant)->getZExtValue());
  if (containerBits(type) < 32)
    return "(" + spellType(type) + ")" + digits;
  return digits + (containerBits(type) == 32 ? "u" : "ul");
}

std::string spellIndexType(const KernelLoop &loop, const Type *type) {
  return loop.isSigned ? spellSignedType(type) : spellType(type);
}

std::string spellParameter(const Kernel &kernel, unsigned parameter) {
  std::string name;
  for (char c : StringRef(kernel.parameters[parameter].name).take_front(32))
    if (isAlpha(c) || (!name.empty() && (isDigit(c) || c == '_')))
      name += c;
  return (name.empty() ? "size" : name) + "_p" + std::to_string(parameter);
}

} // namespace acccluster
