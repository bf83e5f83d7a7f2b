#include "opencl/vectors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace acccluster {
namespace {

std::string signedVectorType(const Type *type) {
  return spellSignedType(IntegerType::get(type->getContext(),
                                          type->isPointerTy() ? 64 : type->getScalarSizeInBits())) +
         "_v";
}

std::string converted(const std::string &value, const std::string &type) {
  return "__builtin_convertvector(" + value + ", " + type + ")";
}

std::string reinterpreted(const std::string &value, const std::string &type) {
  return "__builtin_astype(" + value + ", " + type + ")";
}

} // namespace

std::string spellVectorType(const Type *type) {
  return type->isIntegerTy(1) ? "int_v" : type->isPointerTy() ? "ulong_v" : spellType(type) + "_v";
}

std::string Vectors::offsetOf(Value *pointer) {
  return "(ulong)(" + scalars.name(pointer) + " - " + scalars.name(rootsOf(pointer)[0]) + ")";
}

std::string Vectors::name(Value *value, Member) {
  if (lanes.differ(value))
    return scalars.holder(value) + along(value, "[y]", "");
  Type *type = value->getType();
  return "((" + spellVectorType(type) + ")(" + (type->isIntegerTy(1) ? "-(int)" : "") +
         (type->isPointerTy() ? offsetOf(value) : scalars.name(value)) + "))";
}

std::string Vectors::asSigned(Value *value) {
  return reinterpreted(name(value), signedVectorType(value->getType()));
}

std::string Vectors::choose(const std::string &mask, Value *chosen, const std::string &other) {
  Type *type = chosen->getType();
  return "(" + (type->isIntegerTy(1) ? mask : converted(mask, signedVectorType(type))) + " ? " +
         name(chosen) + " : " + other + ")";
}

std::string Vectors::offsets(GEPOperator *step, function_ref<std::string(Value *)> spell) const {
  SmallMapVector<Value *, APInt, 4> terms;
  APInt constant(64, 0);
  step->collectOffset(cast<Instruction>(step)->getDataLayout(), 64, terms, constant);
  std::string text = spell(step->getPointerOperand());
  for (auto &[subscript, scale] : terms)
    text += " + " + spell(subscript) + " * " + std::to_string(scale.getZExtValue()) + "ul";
  return text + " + " + spell(ConstantInt::get(step->getContext(), constant));
}

// A lane that is switched off must not trap.
std::string Vectors::division(Instruction *operation) {
  auto *constant = dyn_cast<ConstantInt>(operation->getOperand(1));
  if (constant && !constant->isZero() && !constant->isMinusOne())
    return compute(operation);
  Type *type = operation->getType();
  unsigned code = operation->getOpcode();
  std::string as = code == Instruction::SDiv || code == Instruction::SRem ? signedVectorType(type)
                                                                          : spellVectorType(type);
  return reinterpreted(name(operation->getOperand(0)), as) +
         (code == Instruction::SDiv || code == Instruction::UDiv ? " / " : " % ") +
         reinterpreted(choose("mask", operation->getOperand(1), name(ConstantInt::get(type, 1))),
                       as);
}

std::string Vectors::convert(CastInst *cast) {
  Value *source = cast->getOperand(0);
  Type *type = cast->getType();
  std::string value = name(source), to = spellVectorType(type);
  if (isa<BitCastInst>(cast))
    return value;
  if (source->getType()->isIntegerTy(1))
    return converted(isa<SExtInst>(cast) ? value : value + " & 1", to);
  if (type->isIntegerTy(1))
    return "-(" + converted(value, to) + " & 1)";
  return converted(isa<SExtInst, SIToFPInst>(cast) ? asSigned(source) : value,
                   isa<FPToSIInst>(cast) ? signedVectorType(type) : to);
}

std::string Vectors::callAll(CallInst *called) {
  if (called->getIntrinsicID() == Intrinsic::abs)
    return "abs(" + asSigned(called->getArgOperand(0)) + ")";
  if (auto *extreme = dyn_cast<MinMaxIntrinsic>(called)) {
    auto spell = [&](Value *value) { return extreme->isSigned() ? asSigned(value) : name(value); };
    return (ICmpInst::isGT(extreme->getPredicate()) ? "max(" : "min(") + spell(extreme->getLHS()) +
           ", " + spell(extreme->getRHS()) + ")";
  }
  StringRef builtin = builtinOf(*called);
  // PoCL's vector fmod and remainder may never return.
  if (builtin.empty() || builtin == "fmod" || builtin == "remainder" ||
      any_of(called->args(),
             [&](Value *operand) { return operand->getType() != called->getType(); }))
    return "";
  auto operands = to_vector(map_range(called->args(), [&](Value *value) { return name(value); }));
  if (std::string unusual = unusualLanes(called); !unusual.empty())
    operands[0] = choose(unusual, ConstantFP::get(called->getType(), 1), operands[0]);
  return builtin.str() + "(" + join(operands, ", ") + ")";
}

// In PoCL's vector versions, one such argument spoils the results of other lanes.
std::string Vectors::unusualLanes(Instruction *instruction) {
  StringRef builtin = builtinOf(*instruction);
  bool isPower = builtin == "pow" && instruction->getType()->isDoubleTy();
  if (!isPower &&
      !(is_contained({"sin", "cos", "tan"}, builtin) && instruction->getType()->isFloatTy()))
    return "";
  std::string size = "fabs(" + name(instruction->getOperand(0)) + ")";
  return converted(isPower ? "~(" + size + " >= DBL_MIN & " + size + " <= DBL_MAX)"
                           : "~(" + size + " < 0x1p22f)",
                   "int_v");
}

std::string Vectors::computeAll(Instruction *instruction) {
  std::string type = spellVectorType(instruction->getType()), text;
  if (isa<CmpInst>(instruction))
    return converted(compute(instruction), type);
  if (auto *step = dyn_cast<GEPOperator>(instruction))
    return offsets(step, [&](Value *part) {
      return part->getType()->isPointerTy() ? name(part) : converted(asSigned(part), type);
    });
  if (auto *choice = dyn_cast<SelectInst>(instruction))
    return choose(name(choice->getCondition()), choice->getTrueValue(),
                  name(choice->getFalseValue()));
  if (auto *called = dyn_cast<CallInst>(instruction))
    text = callAll(called);
  else if (auto *cast = dyn_cast<CastInst>(instruction))
    text = convert(cast);
  else
    text = instruction->isIntDivRem() ? division(instruction) : compute(instruction);
  return text.empty() ? text : reinterpreted(text, type);
}

std::string Vectors::partOf(Value *value, Part part) {
  if (lanes.differ(value))
    return scalars.holder(value) + (part == First ? "_first" : "_step") + along(value, "[y]", "");
  if (part == Step)
    return "0ul";
  return value->getType()->isPointerTy() ? offsetOf(value) : "(ulong)" + scalars.asSigned(value);
}

// In 64 bits, since the first lane may be one that is switched off, in which the value would wrap.
std::string Vectors::computePart(Instruction *instruction, Part part) {
  if (auto *step = dyn_cast<GEPOperator>(instruction))
    return offsets(step, [&](Value *term) { return partOf(term, part); });
  Value *left = instruction->getOperand(0);
  if (isa<CastInst>(instruction))
    return partOf(left, part);
  Value *right = instruction->getOperand(1);
  if (instruction->getOpcode() != Instruction::Mul)
    return partOf(left, part) + (instruction->getOpcode() == Instruction::Add ? " + " : " - ") +
           partOf(right, part);
  if (lanes.differ(right))
    std::swap(left, right);
  return partOf(left, part) + " * " + partOf(right, First);
}

} // namespace acccluster
