// Prints one iteration as a function: a variable for each value, a label for each block.
// A tile is the same function, with an array for each value that its iterations do not share.
#include "opencl/expressions.h"
#include "opencl/source.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace acccluster {
namespace {

using Member = std::optional<unsigned>;

// A structure's members are separate variables.
SmallVector<std::pair<Member, Type *>, 2> variablesFor(Type *type) {
  SmallVector<std::pair<Member, Type *>, 2> variables;
  if (type->isStructTy())
    for (unsigned i = 0; i < type->getStructNumElements(); i++)
      variables.emplace_back(i, type->getStructElementType(i));
  else if (!type->isVoidTy())
    variables.emplace_back(std::nullopt, type);
  return variables;
}

bool hasPrintableType(const Value *value) {
  return isa<BasicBlock>(value) || all_of(variablesFor(value->getType()),
                                          [](auto &variable) { return canSpell(variable.second); });
}

class IterationPrinter {
public:
  IterationPrinter(Kernel &kernel, Function &function, const Variation *variation, raw_ostream &out)
      : kernel(kernel), function(function), layout(function.getDataLayout()), e(kernel, variation),
        isTile(variation), out(out) {}

  void print() {
    for (Instruction &instruction : instructions(function))
      if (!hasPrintableType(&instruction) || !all_of(instruction.operands(), hasPrintableType))
        e.unsupported(&instruction);
    if (kernel.failed)
      return;
    printTables();
    printHeading();
    for (Argument &parameter : function.args())
      spread(parameter);
    for (Instruction &instruction : instructions(function))
      declare(instruction);
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
      if (!block->isEntryBlock())
        out << e.name(block) << ":\n";
      for (Instruction &instruction : *block)
        statement(instruction);
    }
    out << "}\n\n";
  }

private:
  static void findTables(Value *value, SetVector<Value *> &tables) {
    if (isa<GlobalVariable>(value))
      tables.insert(value);
    else if (auto *expression = dyn_cast<ConstantExpr>(value))
      for (Value *operand : expression->operands())
        findTables(operand, tables);
  }

  void printTables() {
    SetVector<Value *> tables;
    for (Instruction &instruction : instructions(function))
      for (Value *operand : instruction.operands())
        findTables(operand, tables);
    for (Value *table : tables) {
      // A tile shares the iteration's tables, which have the same numbers in both.
      std::string name = e.variable(table);
      if (isTile)
        continue;
      Constant *contents = cast<GlobalVariable>(table)->getInitializer();
      uint64_t bytes = layout.getTypeAllocSize(contents->getType());
      out << "constant uchar " << name << "[] __attribute__((aligned(16))) = {";
      for (uint64_t at = 0; at < std::max<uint64_t>(bytes, 1); at++) {
        auto *byte = dyn_cast_or_null<ConstantInt>(ConstantFoldLoadFromConst(
            contents, Type::getInt8Ty(function.getContext()), APInt(64, at), layout));
        out << (at % 32 ? "" : "\n  ") << (byte ? byte->getZExtValue() : 0) << ",";
      }
      out << "};\n\n";
    }
  }

  // Only the entry point says restrict. Here it would inline to an intrinsic that Oclgrind lacks.
  void printHeading() {
    out << "static __attribute__((always_inline)) void " << (isTile ? "acc_tile" : "acc_iteration")
        << "(global ulong *results";
    for (Argument &parameter : function.args()) {
      out << ",\n    " << typeOf(&parameter, parameter.getType())
          << spellParameter(kernel, parameter.getArgNo());
      if (std::optional<size_t> array = kernel.numberOf(&parameter, Parameter::Array))
        out << ", acc_pitch pitch" << *array;
    }
    out << (isTile ? ", long y_step, long x_step, int y_count, int x_count) {\n" : ") {\n");
  }

  std::string extents(const Value *value) const {
    return e.along(value, "[ACC_TILE_Y]", "[ACC_TILE_X]");
  }
  std::string forEach(const Value *value) const { return e.along(value, "ACC_Y ", "ACC_X "); }

  // Gives each iteration of a tile its index, or its own word to reduce into. Those past the counts
  // repeat the first. In lockstep, they then store what it stores.
  void spread(Argument &parameter) {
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

  std::string typeOf(Value *value, Type *type) const {
    return type->isPointerTy() ? spellType(type, spaceOf(kernel, value)) : spellType(type) + " ";
  }

  void declare(Instruction &instruction) {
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

  void assign(Value *target, const std::string &value, Member member = std::nullopt) {
    out << "  " << forEach(target) << e.name(target, member) << " = " << value << ";\n";
  }

  std::string nextOf(Instruction *phi, Member member) {
    return e.holder(phi, member) + "_next" + e.subscripts(phi);
  }

  // Iterations in lockstep agree on a branch, so any of them can stand for all.
  std::string condition(Value *value) {
    return isa<Constant>(value) ? e.name(value) : e.holder(value) + e.along(value, "[0]", "[0]");
  }

  void statement(Instruction &instruction) {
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
    else if (instruction.getType()->isVoidTy())
      e.unsupported(&instruction);
    else
      for (auto [member, type] : variablesFor(instruction.getType()))
        assign(&instruction,
               isa<PHINode>(instruction) ? nextOf(&instruction, member)
                                         : e.compute(&instruction, member),
               member);
  }

  std::string operands(iterator_range<Use *> uses) {
    return join(map_range(uses, [&](Use &use) { return e.name(use); }), ", ");
  }

  // The parameter's pointer stands for offset 0 even if the window leaves rows' ends out.
  std::string placeOf(Value *pointer) {
    Roots roots = rootsOf(pointer);
    std::optional<size_t> array =
        roots.size() == 1 ? kernel.numberOf(roots[0], Parameter::Array) : std::nullopt;
    if (any_of(roots, [](Value *root) { return isa<Instruction>(root) && !isa<AllocaInst>(root); }))
      kernel.error(dyn_cast<Instruction>(pointer),
                   "a device cannot tell which array this pointer is in");
    if (!array)
      return e.name(pointer);
    return "ACC_AT_" + std::to_string(*array) + "(" + e.name(pointer) + ", " + e.name(roots[0]) +
           ")";
  }

  void access(Instruction &instruction) {
    Value *pointer = accessedPointer(&instruction);
    Type *type = accessedType(&instruction);
    auto *store = dyn_cast<StoreInst>(&instruction);
    std::string space = spellSpace(spaceOf(kernel, pointer)).str(), place = placeOf(pointer);
    if (type->isStructTy() || (store && space == "constant"))
      return kernel.error(&instruction, space == "constant"
                                            ? "this writes to a constant"
                                            : "a device cannot move this structure");
    if (type->isIntegerTy() && layout.getTypeStoreSizeInBits(type) != containerBits(type))
      return bytewise(instruction, place);
    std::string lvalue;
    if (type->isPointerTy())
      lvalue = "*(" + typeOf(store ? store->getValueOperand() : &instruction, type) + space +
               " *)(" + place + ")";
    else if (getLoadStoreAlignment(&instruction) < layout.getTypeStoreSize(type) ||
             type->isVectorTy())
      lvalue = "((" + space + " struct __attribute__((packed, may_alias)) { " + spellType(type) +
               " value; } *)(" + place + "))->value";
    else
      lvalue = "*(" + space + " acc_" + (type->isIntegerTy(1) ? "uchar" : spellType(type)) +
               " *)(" + place + ")";
    if (store)
      out << "  " << forEach(store) << lvalue << " = " << e.name(store->getValueOperand()) << ";\n";
    else
      assign(&instruction, lvalue);
  }

  // For an integer of 3, 5, 6 or 7 bytes.
  void bytewise(Instruction &instruction, const std::string &place) {
    auto *store = dyn_cast<StoreInst>(&instruction);
    SmallVector<std::string> parts;
    for (uint64_t i = 0; i < layout.getTypeStoreSize(accessedType(&instruction)); i++) {
      std::string byte = "(" + place + ")[" + std::to_string(i) + "]",
                  shift = std::to_string(8 * i);
      if (store)
        out << "  " << forEach(store) << byte << " = " << e.name(store->getValueOperand()) << " >> "
            << shift << ";\n";
      parts.push_back(("(ulong)(uchar)" + Twine(byte) + " << " + shift).str());
    }
    if (!store)
      assign(&instruction, join(parts, " | "));
  }

  void atomic(Instruction &instruction) {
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

  void record(CallInst &call) {
    out << "  {\n    global ulong *record = acc_reserve(" << e.name(call.getArgOperand(0)) << ", "
        << call.arg_size() - 1 << ");\n    if (record) {\n";
    for (unsigned i = 1; i < call.arg_size(); i++)
      out << "      record[" << i - 1 << "] = " << e.name(call.getArgOperand(i)) << ";\n";
    out << "    }\n  }\n";
  }

  std::string jump(BasicBlock *from, BasicBlock *to) {
    std::string text;
    for (PHINode &phi : to->phis())
      for (auto [member, type] : variablesFor(phi.getType()))
        text += forEach(&phi) + nextOf(&phi, member) + " = " +
                e.name(phi.getIncomingValueForBlock(from), member) + "; ";
    text += "goto " + e.name(to) + ";";
    return to->phis().empty() ? text : "{ " + text + " }";
  }

  void terminator(Instruction &instruction) {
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

  Kernel &kernel;
  Function &function;
  const DataLayout &layout;
  Expressions e;
  bool isTile;
  raw_ostream &out;
  int64_t lastLine = 0;
};

} // namespace

void printIteration(Kernel &kernel, Function &iteration, raw_ostream &out) {
  IterationPrinter(kernel, iteration, nullptr, out).print();
}

void printTile(Kernel &kernel, Function &iteration, raw_ostream &out) {
  Variation variation(kernel, iteration);
  out << "#ifdef ACC_TILED\n";
  IterationPrinter(kernel, iteration, &variation, out).print();
  out << "#endif\n\n";
}

} // namespace acccluster
