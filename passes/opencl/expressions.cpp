#include "opencl/expressions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace acccluster {

SmallVector<std::pair<Member, Type *>, 2> variablesFor(Type *type) {
  SmallVector<std::pair<Member, Type *>, 2> variables;
  if (type->isStructTy())
    for (unsigned i = 0; i < type->getStructNumElements(); i++)
      variables.emplace_back(i, type->getStructElementType(i));
  else if (!type->isVoidTy())
    variables.emplace_back(std::nullopt, type);
  return variables;
}

bool isLoose(const Instruction *instruction) {
  return isa<FPMathOperator>(instruction) && isa<BinaryOperator, CallInst>(instruction) &&
         instruction->hasAllowReassoc();
}

std::string Expressions::name(Value *value, std::optional<unsigned> member) {
  if (auto *expression = dyn_cast<ConstantExpr>(value)) {
    if (isa<GEPOperator>(expression))
      return "(" + address(cast<GEPOperator>(expression)) + ")";
    if (expression->isCast())
      return "(" + spellType(value->getType()) + ")" + name(expression->getOperand(0));
  }
  if (auto *constant = dyn_cast<Constant>(value); constant && !isa<GlobalVariable>(value)) {
    if (!isa<Function, ConstantExpr, BlockAddress>(value))
      return spellConstant(member ? constant->getAggregateElement(*member) : constant);
    kernel.error(nullptr, "a device has no pointers to functions or labels");
    return "0";
  }
  if (isa<GlobalVariable>(value))
    return "((constant char *)" + variable(value) + ")";
  return holder(value, member) + subscripts(value);
}

std::string Expressions::holder(const Value *value, std::optional<unsigned> member) {
  if (const auto *parameter = dyn_cast<Argument>(value))
    return spellParameter(kernel, parameter->getArgNo()) + along(value, "y", "x");
  return variable(value) + (member ? "_" + std::to_string(*member) : "");
}

std::string Expressions::along(const Value *value, StringRef y, StringRef x) const {
  unsigned axes = variation ? variation->of(value) : 0;
  return ((axes & ACC_TILE_ALONG_Y ? y : "") + (axes & ACC_TILE_ALONG_X ? x : "")).str();
}

std::string Expressions::variable(const Value *value) {
  const char *kind = isa<GlobalVariable>(value) ? "table" : isa<BasicBlock>(value) ? "block" : "v";
  return kind + std::to_string(numbers.try_emplace(value, numbers.size()).first->second);
}

std::string Expressions::unsupported(Instruction *instruction) {
  auto *call = dyn_cast<CallInst>(instruction);
  std::string type;
  raw_string_ostream(type) << *instruction->getType();
  if (isa<ConstrainedFPIntrinsic>(instruction))
    kernel.error(instruction,
                 "a device cannot change its rounding or trap on arithmetic; do "
                 "without FENV_ACCESS, -frounding-math, -ftrapping-math and -ffp-model=strict");
  else if (instruction->getType()->isIntegerTy(128))
    kernel.error(instruction, "a device has no integers of 128 bits");
  else
    kernel.error(instruction,
                 "a device has no '" +
                     (call ? call->getCalledOperand()->getName() : instruction->getOpcodeName()) +
                     "' operation on this type (" + type + ")");
  return "0";
}

// At least as wide as an int, so that C's promotions do nothing more.
std::string Expressions::asSigned(Value *value) {
  Type *type = value->getType();
  unsigned bits = type->getIntegerBitWidth(), wide = bits > 32 ? 64 : 32;
  if (auto *constant = dyn_cast<ConstantInt>(value); constant && !constant->isMinValue(true))
    return (constant->isNegative() ? "(" : "") + std::to_string(constant->getSExtValue()) +
           (wide == 64 ? "l" : "") + (constant->isNegative() ? ")" : "");
  if (bits == containerBits(type))
    return "(" + spellSignedType(type) + ")" + name(value);
  std::string spare = std::to_string(wide - bits);
  return (wide == 64 ? "((long)(" : "((int)(") + asWideUnsigned(value) + " << " + spare + ") >> " +
         spare + ")";
}

std::string Expressions::asWideUnsigned(Value *value) {
  return (containerBits(value->getType()) < 32 ? "(uint)" : "") + name(value);
}

std::string Expressions::narrowed(Type *type, const std::string &text) {
  unsigned bits = type->getIntegerBitWidth();
  if (bits == containerBits(type))
    return text;
  return "(" + text + ") & " + std::to_string(maskTrailingOnes<uint64_t>(bits)) + "ul";
}

std::string Expressions::arithmetic(BinaryOperator *operation) {
  Value *left = operation->getOperand(0), *right = operation->getOperand(1);
  const char *sign = "";
  bool isSigned = isa<OverflowingBinaryOperator>(operation) && operation->hasNoSignedWrap();
  switch (operation->getOpcode()) {
  case Instruction::FRem:
    return "fmod(" + name(left) + ", " + name(right) + ")";
  case Instruction::Add:
  case Instruction::FAdd:
    sign = " + ";
    break;
  case Instruction::Sub:
  case Instruction::FSub:
    sign = " - ";
    break;
  case Instruction::Mul:
  case Instruction::FMul:
    sign = " * ";
    break;
  case Instruction::SDiv:
  case Instruction::UDiv:
  case Instruction::FDiv:
    sign = " / ";
    isSigned = operation->getOpcode() == Instruction::SDiv;
    break;
  case Instruction::SRem:
  case Instruction::URem:
    sign = " % ";
    isSigned = operation->getOpcode() == Instruction::SRem;
    break;
  case Instruction::AShr:
  case Instruction::LShr:
    sign = " >> ";
    isSigned = operation->getOpcode() == Instruction::AShr;
    break;
  case Instruction::Shl:
    sign = " << ";
    isSigned = false;
    break;
  default:
    sign = operation->getOpcode() == Instruction::And  ? " & "
           : operation->getOpcode() == Instruction::Or ? " | "
                                                       : " ^ ";
  }
  Type *type = operation->getType();
  if (!type->isIntegerTy())
    return type->isFloatingPointTy() ? name(left) + sign + name(right) : unsupported(operation);
  if (type->isIntegerTy(1) && operation->isBitwiseLogicOp())
    return name(left) + sign + name(right);
  // Signed where it cannot overflow, which lets the driver widen indices.
  return narrowed(type, isSigned ? asSigned(left) + sign + asSigned(right)
                                 : asWideUnsigned(left) + sign + asWideUnsigned(right));
}

std::string Expressions::comparison(CmpInst *comparison) {
  Value *left = comparison->getOperand(0), *right = comparison->getOperand(1);
  CmpInst::Predicate predicate = comparison->getPredicate();
  if (comparison->getType()->isVectorTy())
    return unsupported(comparison);
  // C's comparisons are false for a NaN, apart from !=.
  bool negates = comparison->isFPPredicate() && predicate != CmpInst::FCMP_UNE &&
                 (CmpInst::isUnordered(predicate) || predicate == CmpInst::FCMP_TRUE);
  if (negates)
    predicate = CmpInst::getInversePredicate(predicate);
  bool isSigned = comparison->isSigned() && left->getType()->isIntegerTy();
  std::string a = isSigned ? asSigned(left) : name(left),
              b = isSigned ? asSigned(right) : name(right);
  StringRef relation = CmpInst::getPredicateName(predicate).take_back(2);
  std::string text;
  if (predicate == CmpInst::FCMP_FALSE)
    text = "false";
  else if (predicate == CmpInst::FCMP_ORD)
    text = a + " == " + a + " && " + b + " == " + b;
  else if (predicate == CmpInst::FCMP_ONE)
    text = a + " < " + b + " || " + a + " > " + b;
  else if (relation == "eq" || relation == "ne")
    text = a + (relation == "eq" ? " == " : " != ") + b;
  else
    text = a + (relation[0] == 'l' ? " <" : " >") + (relation[1] == 'e' ? "= " : " ") + b;
  return negates ? "!(" + text + ")" : text;
}

std::string Expressions::conversion(CastInst *cast) {
  Value *source = cast->getOperand(0);
  Type *type = cast->getType();
  std::string prefix = "(" + spellType(type) + ")";
  if (cast->getOpcode() == Instruction::BitCast)
    return "as_" + spellType(type) + "(" + name(source) + ")";
  if (type->isVectorTy())
    return unsupported(cast);
  switch (cast->getOpcode()) {
  case Instruction::Trunc:
    return narrowed(type, name(source));
  case Instruction::SExt:
    return narrowed(type, asSigned(source));
  case Instruction::SIToFP:
    return prefix + asSigned(source);
  case Instruction::FPToSI:
    return narrowed(type, "(" + spellSignedType(type) + ")" + name(source));
  case Instruction::IntToPtr:
  case Instruction::AddrSpaceCast:
    return unsupported(cast);
  default:
    return prefix + name(source);
  }
}

std::string Expressions::address(GEPOperator *step) {
  SmallMapVector<Value *, APInt, 4> terms;
  APInt constant(64, 0);
  step->collectOffset(kernel.function->getDataLayout(), 64, terms, constant);
  Value *base = step->getPointerOperand();
  std::string text = isa<ConstantData>(base) ? "(global char *)0" : name(base);
  for (auto &[subscript, scale] : terms)
    text += " + " + asSigned(subscript) + " * " + std::to_string(scale.getSExtValue()) + "l";
  return constant.isZero() ? text : text + " + " + std::to_string(constant.getSExtValue()) + "l";
}

std::string Expressions::vectorPart(Instruction *instruction) {
  auto *type = cast<FixedVectorType>(instruction->getOperand(0)->getType());
  auto element = [&](unsigned operand, uint64_t position) {
    return name(instruction->getOperand(operand)) + ".s" + utohexstr(position);
  };
  auto *shuffle = dyn_cast<ShuffleVectorInst>(instruction);
  auto *position =
      dyn_cast<ConstantInt>(instruction->getOperand(instruction->getNumOperands() - 1));
  if (!shuffle && !position)
    return unsupported(instruction);
  if (isa<ExtractElementInst>(instruction))
    return element(0, position->getZExtValue());
  SmallVector<std::string> elements;
  unsigned count = type->getNumElements();
  if (shuffle)
    for (int source : shuffle->getShuffleMask())
      elements.push_back(element(std::max(source, 0) / count, std::max(source, 0) % count));
  else
    for (unsigned i = 0; i < count; i++)
      elements.push_back(i == position->getZExtValue() ? name(instruction->getOperand(1))
                                                       : element(0, i));
  return "(" + spellType(instruction->getType()) + ")(" + join(elements, ", ") + ")";
}

std::string Expressions::compute(Instruction *instruction, std::optional<unsigned> member) {
  auto operand = [&](unsigned n) { return name(instruction->getOperand(n), member); };
  if (auto *operation = dyn_cast<BinaryOperator>(instruction))
    return arithmetic(operation);
  if (auto *test = dyn_cast<CmpInst>(instruction))
    return comparison(test);
  if (auto *change = dyn_cast<CastInst>(instruction))
    return conversion(change);
  if (auto *step = dyn_cast<GEPOperator>(instruction))
    return address(step);
  if (auto *function = dyn_cast<CallInst>(instruction))
    return call(function, member);
  if (isa<ExtractElementInst, InsertElementInst, ShuffleVectorInst>(instruction))
    return vectorPart(instruction);
  if (auto *part = dyn_cast<ExtractValueInst>(instruction))
    return name(part->getAggregateOperand(), part->getIndices()[0]);
  if (auto *part = dyn_cast<InsertValueInst>(instruction))
    return member == part->getIndices()[0] ? name(part->getInsertedValueOperand()) : operand(0);
  if (isa<SelectInst>(instruction))
    return name(instruction->getOperand(0)) + " ? " + operand(1) + " : " + operand(2);
  if (instruction->getOpcode() == Instruction::FNeg)
    return "-" + operand(0);
  return isa<FreezeInst>(instruction) ? operand(0) : unsupported(instruction);
}

} // namespace acccluster
