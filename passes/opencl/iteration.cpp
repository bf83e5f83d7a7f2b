// Prints one iteration as a function: a variable for each value, a label for each block.
// A tile is the same function, with an array for each value that its iterations do not share.
#include "opencl/source.h"
#include "opencl/statements.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace acccluster {
namespace {

bool hasPrintableType(const Value *value) {
  return isa<BasicBlock>(value) || all_of(variablesFor(value->getType()),
                                          [](auto &variable) { return canSpell(variable.second); });
}

class IterationPrinter {
public:
  // With a variation it prints a tile, which may have staged loops.
  IterationPrinter(Kernel &kernel, Function &function, raw_ostream &out,
                   const Variation *variation = nullptr, ArrayRef<StagedLoop> staged = {})
      : kernel(kernel), function(function), layout(function.getDataLayout()),
        s(kernel, variation, out), e(s.e), staged(staged), isTile(variation), out(out) {}

  void print() {
    for (Instruction &instruction : instructions(function))
      if (!hasPrintableType(&instruction) || !all_of(instruction.operands(), hasPrintableType))
        e.unsupported(&instruction);
    if (kernel.failed)
      return;
    printTables();
    printHeading();
    for (Argument &parameter : function.args())
      s.spread(parameter);
    for (Instruction &instruction : instructions(function))
      s.declare(instruction);
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
      if (!block->isEntryBlock())
        out << e.name(block) << ":\n";
      for (Instruction &instruction : drop_end(*block))
        s.print(instruction);
      const auto *loop =
          find_if(staged, [&](const StagedLoop &own) { return own.before == block; });
      loop == staged.end() ? s.print(block->back()) : s.printStrips(*loop);
    }
    out << "}\n\n";
  }

  // The plain iteration has been printed, so all of it can be.
  void print(const Lanes &lanes) {
    printTables();
    printHeading();
    printLanes(kernel, function, lanes, s, out);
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
        << "(global ulong *results, local ulong *shared";
    for (Argument &parameter : function.args()) {
      out << ",\n    " << s.typeOf(&parameter, parameter.getType())
          << spellParameter(kernel, parameter.getArgNo());
      if (std::optional<size_t> array = kernel.numberOf(&parameter, Parameter::Array))
        out << ", acc_pitch pitch" << *array;
    }
    out << (isTile ? ", long y_step, long x_step, int y_count, int x_count) {\n" : ") {\n");
  }

  Kernel &kernel;
  Function &function;
  const DataLayout &layout;
  Statements s;
  Expressions &e;
  ArrayRef<StagedLoop> staged;
  bool isTile;
  raw_ostream &out;
};

} // namespace

void printForms(Kernel &kernel, const Forms &forms, raw_ostream &out) {
  if (forms.team.function) {
    out << "#if ACC_SCHEDULE == " << int{ACC_SCHEDULE_TEAM} << "\n";
    IterationPrinter(kernel, *forms.team.function, out).print();
    out << "#else\n";
  }
  IterationPrinter(kernel, *forms.iteration, out).print();
  if (forms.team.function)
    out << "#endif\n\n";
  if (forms.specialties.lane_axes && !kernel.failed) {
    Lanes lanes(kernel, *forms.iteration);
    out << "#ifdef ACC_LANES\n";
    IterationPrinter(kernel, *forms.iteration, out, &lanes.variation()).print(lanes);
    out << "#endif\n\n";
  }
  if (!forms.specialties.tile_axes)
    return;
  Variation variation(kernel, *forms.iteration);
  out << "#if defined(ACC_TILED) && !defined(ACC_LANES)\n";
  IterationPrinter(kernel, *forms.iteration, out, &variation, forms.stagedLoops).print();
  out << "#endif\n\n";
}

} // namespace acccluster
