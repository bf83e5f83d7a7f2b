#include "opencl/statements.h"

#include "forms/forms.h"
#include "opencl/reducers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace acccluster {

std::string Statements::typeOf(Value *value, Type *type) const {
  return type->isPointerTy() ? spellType(type, spaceOf(kernel, value)) : spellType(type) + " ";
}

void Statements::declare(Instruction &instruction) {
  if (auto *array = dyn_cast<AllocaInst>(&instruction))
    out << "  char " << e.name(array) << "_bytes["
        << std::max<uint64_t>(*array->getAllocationSize(layout), 1) << "] __attribute__((aligned("
        << array->getAlign().value() << ")));\n";
  for (auto [member, type] : variablesFor(instruction.getType())) {
    std::string declared = typeOf(&instruction, type) + e.holder(&instruction, member);
    out << "  " << declared << extents(&instruction) << ";\n";
    if (isa<PHINode>(instruction))
      out << "  " << declared << "_next" << extents(&instruction) << ";\n";
  }
}

// Gives each iteration of a tile its index, or its own word to reduce into. Those past the counts
// repeat the first. In lockstep, they then store what it stores.
void Statements::spread(Argument &parameter) {
  if (extents(&parameter).empty())
    return;
  Type *type = parameter.getType();
  std::string first = spellParameter(kernel, parameter.getArgNo());
  out << "  " << typeOf(&parameter, type) << e.holder(&parameter) << extents(&parameter) << ";\n";
  std::optional<size_t> loop = kernel.numberOf(&parameter, Parameter::Index);
  if (!loop)
    return assign(&parameter, first + " + (y * ACC_TILE_X + x) * sizeof(ulong)");
  std::string cast = "(" + spellIndexType(kernel.loops[*loop], type) + ")";
  assign(&parameter,
         cast + first + " + " + cast + "(" +
             e.along(&parameter, "y < y_count ? y * y_step : 0", "x < x_count ? x * x_step : 0") +
             ")");
}

void Statements::assign(Value *target, const std::string &value, Member member) {
  out << "  " << forEach(target) << e.name(target, member) << " = " << value << ";\n";
}

std::string Statements::nextOf(Instruction *phi, Member member) {
  return e.holder(phi, member) + "_next" + e.subscripts(phi);
}

// Iterations in lockstep agree on a branch, so any of them can stand for all.
std::string Statements::condition(Value *value) {
  return isa<Constant>(value) ? e.name(value) : e.holder(value) + e.along(value, "[0]", "[0]");
}

void Statements::print(Instruction &instruction) {
  int64_t line = kernel.lineOf(&instruction);
  if (line != lastLine && line != kernel.line)
    out << "  // line " << (lastLine = line) << "\n";
  if (instruction.isTerminator())
    terminator(instruction);
  else if (isa<AllocaInst>(instruction))
    assign(&instruction, e.name(&instruction) + "_bytes");
  else if (accessedPointer(&instruction))
    instruction.isAtomic() ? atomic(instruction) : access(instruction);
  else if (isCallTo(&instruction, intrinsic::fail))
    out << "  acc_fail(results, " << operands(cast<CallInst>(instruction).args()) << ");\n";
  else if (isCallTo(&instruction, intrinsic::print))
    record(cast<CallInst>(instruction));
  else if (isCallTo(&instruction, intrinsic::barrier))
    out << "  barrier(CLK_GLOBAL_MEM_FENCE);\n";
  else if (auto *call = dyn_cast<CallInst>(&instruction);
           call && call->getCalledOperand()->getName().starts_with(intrinsic::combine))
    combine(*call);
  else if (instruction.getType()->isVoidTy())
    e.unsupported(&instruction);
  else
    compute(instruction);
}

void Statements::compute(Instruction &instruction) {
  if (isLoose(&instruction)) {
    out << "  " << forEach(&instruction) << "ACC_LOOSELY(" << e.name(&instruction) << " = "
        << e.compute(&instruction) << ");\n";
    return;
  }
  for (auto [member, type] : variablesFor(instruction.getType()))
    assign(&instruction,
           isa<PHINode>(instruction) ? nextOf(&instruction, member)
                                     : e.compute(&instruction, member),
           member);
}

void Statements::combine(CallInst &call) {
  auto constant = [&](unsigned n) {
    return cast<ConstantInt>(call.getArgOperand(n))->getSExtValue();
  };
  out << formatv(
      "  {{\n  local {0} *parts = (local {0} *)shared;\n  size_t item = get_local_id(0);\n"
      "  barrier(CLK_LOCAL_MEM_FENCE);\n  parts[item] = {1};\n{2}  barrier(CLK_LOCAL_MEM_FENCE);\n "
      " {3} = parts[0];\n  }\n",
      spellReducedType(constant(1)), e.name(call.getArgOperand(2)),
      spellTree({{"parts", constant(0), constant(1)}}), e.name(&call));
}

std::string Statements::operands(iterator_range<Use *> uses) {
  return join(map_range(uses, [&](Use &use) { return e.name(use); }), ", ");
}

// The parameter's pointer stands for offset 0 even if the window leaves rows' ends out.
std::string Statements::placeOf(Value *pointer) {
  Roots roots = rootsOf(pointer);
  std::optional<size_t> array =
      roots.size() == 1 ? kernel.numberOf(roots[0], Parameter::Array) : std::nullopt;
  if (any_of(roots, [](Value *root) { return isa<Instruction>(root) && !isa<AllocaInst>(root); }))
    kernel.error(dyn_cast<Instruction>(pointer),
                 "a device cannot tell which array this pointer is in");
  if (!array)
    return e.name(pointer);
  return "ACC_AT_" + std::to_string(*array) + "(" + e.name(pointer) + ", " + e.name(roots[0]) + ")";
}

// In a staged group, an iteration that only stands in for a missing one may be another work-item's.
std::string Statements::forEachOwn(Instruction &access) const {
  return forEach(&access) + (e.along(&access, "y", "x") == "yx" ? "ACC_OWN " : "");
}

void Statements::access(Instruction &instruction) {
  Value *pointer = accessedPointer(&instruction);
  Type *type = accessedType(&instruction);
  auto *store = dyn_cast<StoreInst>(&instruction);
  std::string space = spellSpace(spaceOf(kernel, pointer)).str(), place = placeOf(pointer);
  if (type->isStructTy() || (store && space == "constant"))
    return kernel.error(&instruction, space == "constant" ? "this writes to a constant"
                                                          : "a device cannot move this structure");
  if (type->isIntegerTy() && layout.getTypeStoreSizeInBits(type) != containerBits(type))
    return bytewise(instruction, place);
  std::string lvalue;
  if (type->isPointerTy())
    lvalue = "*(" + typeOf(store ? store->getValueOperand() : &instruction, type) + space + " *)(" +
             place + ")";
  else if (getLoadStoreAlignment(&instruction) < layout.getTypeStoreSize(type) ||
           type->isVectorTy())
    lvalue = "((" + space + " struct __attribute__((packed, may_alias)) { " + spellType(type) +
             " value; } *)(" + place + "))->value";
  else
    lvalue = "*(" + space + " acc_" + (type->isIntegerTy(1) ? "uchar" : spellType(type)) + " *)(" +
             place + ")";
  out << "  " << forEachOwn(instruction) << (store ? lvalue : e.name(&instruction)) << " = "
      << (store ? e.name(store->getValueOperand()) : lvalue) << ";\n";
}

// For an integer of 3, 5, 6 or 7 bytes.
void Statements::bytewise(Instruction &instruction, const std::string &place) {
  auto *store = dyn_cast<StoreInst>(&instruction);
  SmallVector<std::string> parts;
  for (uint64_t i = 0; i < layout.getTypeStoreSize(accessedType(&instruction)); i++) {
    std::string byte = "(" + place + ")[" + std::to_string(i) + "]", shift = std::to_string(8 * i);
    if (store)
      out << "  " << forEachOwn(*store) << byte << " = " << e.name(store->getValueOperand())
          << " >> " << shift << ";\n";
    parts.push_back(("(ulong)(uchar)" + Twine(byte) + " << " + shift).str());
  }
  if (!store)
    assign(&instruction, join(parts, " | "));
}

void Statements::atomic(Instruction &instruction) {
  Type *type = accessedType(&instruction);
  if (!type->isIntegerTy() || type->isIntegerTy(1)) {
    e.unsupported(&instruction);
    return;
  }
  std::string bits = std::to_string(containerBits(type)),
              place = placeOf(accessedPointer(&instruction));
  if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
    assign(swap,
           "acc_swap" + bits + "(" + place + ", " + operands(drop_begin(swap->operands())) + ")",
           0);
    assign(swap, e.name(swap, 0) + " == " + e.name(swap->getCompareOperand()), 1);
  } else if (auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
    assign(update, (bits == "64" ? "atom_" : "atomic_") +
                       AtomicRMWInst::getOperationName(update->getOperation()).str() +
                       "((volatile global " + spellType(type) + " *)(" + place + "), " +
                       e.name(update->getValOperand()) + ")");
  } else {
    assign(&instruction, "acc_swap" + bits + "(" + place + ", 0, 0)");
  }
}

void Statements::record(CallInst &call) {
  out << "  {\n    global ulong *record = acc_reserve(" << e.name(call.getArgOperand(0)) << ", "
      << call.arg_size() - 1 << ");\n    if (record) {\n";
  for (unsigned i = 1; i < call.arg_size(); i++)
    out << "      record[" << i - 1 << "] = " << e.name(call.getArgOperand(i)) << ";\n";
  out << "    }\n  }\n";
}

std::string Statements::passValue(PHINode &phi, BasicBlock *from) {
  std::string text;
  for (auto [member, type] : variablesFor(phi.getType()))
    text += forEach(&phi) + nextOf(&phi, member) + " = " +
            e.name(phi.getIncomingValueForBlock(from), member) + "; ";
  return text;
}

std::string Statements::passValues(BasicBlock *from, BasicBlock *to) {
  std::string text;
  for (PHINode &phi : to->phis())
    text += passValue(phi, from);
  return text;
}

std::string Statements::jump(BasicBlock *from, BasicBlock *to) {
  std::string text = passValues(from, to) + "goto " + e.name(to) + ";";
  return to->phis().empty() ? text : "{ " + text + " }";
}

void Statements::terminator(Instruction &instruction) {
  BasicBlock *from = instruction.getParent();
  if (auto *branch = dyn_cast<BranchInst>(&instruction)) {
    if (branch->isConditional())
      out << "  if (" << condition(branch->getCondition()) << ") "
          << jump(from, branch->getSuccessor(0)) << "\n";
    out << "  " << jump(from, branch->getSuccessor(branch->getNumSuccessors() - 1)) << "\n";
  } else if (auto *choice = dyn_cast<SwitchInst>(&instruction)) {
    out << "  switch ((ulong)" << condition(choice->getCondition()) << ") {\n";
    for (const auto &option : choice->cases())
      out << "  case " << option.getCaseValue()->getZExtValue()
          << "ul: " << jump(from, option.getCaseSuccessor()) << "\n";
    out << "  default: " << jump(from, choice->getDefaultDest()) << "\n  }\n";
  } else if (isa<ReturnInst, UnreachableInst>(instruction)) {
    out << "  return;\n";
  } else {
    e.unsupported(&instruction);
  }
}

} // namespace acccluster
