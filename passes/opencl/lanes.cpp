// Prints the body of a CPU's tile, with a vector for each value that its lanes do not share. A
// masked block has a mask of the lanes that wait for it.
#include "opencl/source.h"
#include "opencl/statements.h"
#include "opencl/vectors.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace acccluster {
namespace {

class LanePrinter {
public:
  LanePrinter(Kernel &kernel, const Lanes &lanes, Statements &s, raw_ostream &out)
      : kernel(kernel), lanes(lanes), s(s), e(s.e), v(kernel, lanes, e), out(out) {}

  void print(Function &function) {
    out << "  const int_v lanes = ACC_LANE(int) < x_count;\n  int_v mask = lanes;\n  ulong spare = "
           "0;\n";
    for (Argument &parameter : function.args())
      lanes.differ(&parameter) ? spread(parameter) : s.spread(parameter);
    for (Instruction &instruction : instructions(function))
      lanes.differ(&instruction) ? declare(instruction) : s.declare(instruction);
    for (BasicBlock *block : lanes.order())
      if (lanes.isMasked(block))
        out << "  int_v " << waiting(block) << " = 0;\n";
    for (BasicBlock *block : lanes.order())
      if (!lanes.isMasked(block))
        printWhole(block);
    for (const auto &[join, blocks] : lanes.stretches())
      printStretch(blocks, join);
  }

private:
  std::string waiting(BasicBlock *block) { return e.name(block) + "_waiting"; }
  // The lanes that hold the value of a repeated load.
  std::string loaded(Value *load) { return e.holder(load) + "_loaded"; }
  std::string jump(BasicBlock *to) { return to ? "goto " + e.name(to) + ";\n" : "return;\n"; }
  std::string forRows(const Value *value) const { return "  " + e.along(value, "ACC_Y ", ""); }

  void declare(Value &value) {
    if (value.getType()->isVoidTy())
      return;
    auto variable = [&](const std::string &type, StringRef suffix) {
      out << "  " << type << " " << e.holder(&value) << suffix
          << e.along(&value, "[ACC_TILE_Y]", "") << ";\n";
    };
    variable(spellVectorType(value.getType()), "");
    if (auto *phi = dyn_cast<PHINode>(&value)) {
      variable(spellVectorType(value.getType()), "_next");
      out << forRows(phi) << nextOf(*phi) << " = 0;\n";
    }
    if (auto *load = dyn_cast<LoadInst>(&value); load && lanes.isRepeated(*load))
      out << "  int_v " << loaded(load) << ";\n";
    if (lanes.isLinear(&value)) {
      variable("ulong", "_first");
      variable("ulong", "_step");
    }
  }

  void spread(Argument &parameter) {
    std::optional<size_t> loop = kernel.numberOf(&parameter, Parameter::Index);
    if (!loop)
      return;
    declare(parameter);
    std::string type = spellType(parameter.getType()),
                first = spellParameter(kernel, parameter.getArgNo());
    out << formatv("  {0} = ({1}){2} + ACC_LANE({1}) * ({1})x_step;\n", v.name(&parameter), type,
                   first);
    if (lanes.isLinear(&parameter))
      out << formatv("  {0} = ({1}){2};\n  {3} = x_step;\n", v.partOf(&parameter, Vectors::First),
                     spellSignedType(parameter.getType()), first,
                     v.partOf(&parameter, Vectors::Step));
  }

  // A masked block is entered from the start of its stretch.
  BasicBlock *entranceOf(BasicBlock *block) const {
    return lanes.isMasked(block) ? lanes.stretches().find(lanes.joinAfter(block))->second[0]
                                 : block;
  }

  void printWhole(BasicBlock *block) {
    out << e.name(block) << ":\n  mask = lanes;\n";
    printBlock(block);
    Instruction *end = block->getTerminator();
    BasicBlock *last = nullptr;
    // Lanes that part all go through the stretch, if only to wait at its end.
    for (BasicBlock *way : successors(block)) {
      if (last && !lanes.differ(end))
        out << "  if (" << goesTo(end, last) << ") " << jump(entranceOf(last));
      if (!lanes.differ(end) || !lanes.isMasked(last))
        last = way;
    }
    out << "  " << jump(entranceOf(last));
  }

  void printStretch(ArrayRef<BasicBlock *> blocks, BasicBlock *join) {
    for (auto [n, block] : enumerate(blocks)) {
      out << formatv("{0}:\n  if (ACC_ANY({1})) {{\n  mask = {1};\n  {1} = 0;\n", e.name(block),
                     waiting(block));
      printBlock(block);
      out << "  }\n";
      BasicBlock *next = n + 1 < blocks.size() ? blocks[n + 1] : nullptr;
      for (const Loop *loop = lanes.loops()[block];
           loop && lanes.isMasked(loop->getHeader()) && !loop->contains(next);
           loop = loop->getParentLoop())
        out << "  if (ACC_ANY(" << waiting(loop->getHeader()) << ")) " << jump(loop->getHeader());
    }
    out << "  " << jump(join);
  }

  void printBlock(BasicBlock *block) {
    for (Instruction &instruction : drop_end(*block))
      if (!lanes.differ(&instruction))
        s.print(instruction);
      else if (accessedPointer(&instruction))
        access(instruction);
      else
        compute(instruction);
    for (BasicBlock *next : SmallSetVector<BasicBlock *, 2>(succ_begin(block), succ_end(block)))
      leave(block, next);
  }

  void compute(Instruction &instruction) {
    std::string value =
        isa<PHINode>(instruction) ? nextOf(instruction) : v.computeAll(&instruction);
    if (value.empty())
      out << formatv("{0}ACC_X {1} = {2}({3});\n", forRows(&instruction), e.name(&instruction),
                     instruction.getType()->isIntegerTy(1) ? "-(int)(bool)" : "",
                     e.compute(&instruction));
    else
      out << forRows(&instruction) << v.name(&instruction) << " = " << value << ";\n";
    if (std::string unusual = v.unusualLanes(&instruction); !unusual.empty())
      out << formatv("{0}ACC_SOME({1}) {2} = {3};\n", forRows(&instruction), unusual,
                     e.name(&instruction), e.compute(&instruction));
    if (lanes.isLinear(&instruction))
      for (Vectors::Part part : {Vectors::First, Vectors::Step})
        out << forRows(&instruction) << v.partOf(&instruction, part) << " = "
            << v.computePart(&instruction, part) << ";\n";
    for (User *user : instruction.users())
      if (lanes.isRepeated(*cast<Instruction>(user)))
        out << "  " << loaded(user) << " = 0;\n";
  }

  // Each row of a tile has a vector to reduce into.
  void accumulate(Instruction &access, unsigned parameter) {
    std::string row = formatv("((private {0}_row *){1})[y]", spellType(accessedType(&access)),
                              spellParameter(kernel, parameter));
    if (auto *store = dyn_cast<StoreInst>(&access))
      out << "  ACC_Y " << row << " = " << v.choose("mask", store->getValueOperand(), row) << ";\n";
    else
      out << "  ACC_Y " << v.name(&access) << " = " << row << ";\n";
  }

  void access(Instruction &instruction) {
    Value *pointer = accessedPointer(&instruction), *root = rootsOf(pointer)[0];
    if (spaceOfRoot(kernel, root) == Space::Private)
      return accumulate(instruction, cast<Argument>(root)->getArgNo());
    std::string type = spellType(accessedType(&instruction)), isRow, offset;
    if (lanes.isLinear(pointer)) {
      std::string step = v.partOf(pointer, Vectors::Step);
      isRow = step + " == sizeof(" + type + ")";
      offset = v.partOf(pointer, Vectors::First) + " + x * " + step;
    } else {
      isRow = "ACC_IS_ROW(" + v.name(pointer) + ", " + type + ")";
      offset = v.name(pointer) + "[x]";
    }
    std::string place = e.name(root) + " + (long)(" + offset + ")", isFlat = "1";
    if (std::optional<size_t> array = kernel.numberOf(root, Parameter::Array)) {
      place = formatv("ACC_AT_{0}({1}, {2})", *array, place, e.name(root));
      isFlat = "ACC_FLAT_" + std::to_string(*array);
    }
    std::string statement = forRows(&instruction);
    if (auto *store = dyn_cast<StoreInst>(&instruction))
      statement += formatv("ACC_STORE({0}, {1}, {2}, {3}, {4})\n", v.name(store->getValueOperand()),
                           type, isRow, place, isFlat);
    else
      statement += formatv("ACC_LOAD({0}, {1}, {2}, {3}, {4}, {5})\n", v.name(&instruction), type,
                           isRow, place, spellSpace(spaceOfRoot(kernel, root)), isFlat);
    if (!lanes.isRepeated(instruction))
      out << statement;
    else
      out << formatv(
          "  if (ACC_ANY(mask & ~{0})) {{\n  {0} |= mask;\n  int_v mask = {0};\n{1}  }\n",
          loaded(&instruction), statement);
  }

  std::string nextOf(Instruction &phi) {
    return e.holder(&phi) + "_next" + e.along(&phi, "[y]", "");
  }

  // A lane that takes another way passes its values again when it does come. None comes back to a
  // loop that it has left.
  void leave(BasicBlock *from, BasicBlock *to) {
    bool keepsOthers = lanes.isMasked(from) && !lanes.loops().isLoopHeader(to);
    for (PHINode &phi : to->phis()) {
      Value *value = phi.getIncomingValueForBlock(from);
      if (!lanes.differ(&phi))
        out << "  " << s.passValue(phi, from) << "\n";
      else
        out << forRows(&phi) << nextOf(phi) << " = "
            << (keepsOthers ? v.choose("mask", value, nextOf(phi)) : v.name(value)) << ";\n";
    }
    Instruction *end = from->getTerminator();
    if (lanes.isMasked(to))
      out << "  " << waiting(to) << " |= mask & " << (lanes.differ(end) ? "" : "-(int)")
          << goesTo(end, to) << ";\n";
  }

  // A mask if the lanes differ. A tile's rows agree, so the first stands for all.
  std::string goesTo(Instruction *end, BasicBlock *to) {
    if (end->getNumSuccessors() == 1 && !lanes.differ(end))
      return "true";
    Value *value = end->getOperand(0);
    std::string tested =
        isa<Constant>(value) ? e.name(value) : e.holder(value) + e.along(value, "[0]", "");
    std::string test = "(" + tested + " != " + tested + ")";
    if (auto *choice = dyn_cast<SwitchInst>(end)) {
      bool isDefault = choice->getDefaultDest() == to;
      for (const auto &option : choice->cases())
        if ((option.getCaseSuccessor() == to) != isDefault)
          test += " | (" + tested + " == " + e.name(option.getCaseValue()) + ")";
      test = (isDefault ? "!(" : "(") + test + ")";
      return lanes.differ(end) ? "__builtin_convertvector(" + test + ", int_v)" : test;
    }
    for (unsigned n : {0, 1})
      if (end->getSuccessor(n) == to)
        test += " | " + std::string(!n ? "" : lanes.differ(end) ? "~" : "!") + tested;
    return "(" + test + ")";
  }

  Kernel &kernel;
  const Lanes &lanes;
  Statements &s;
  Expressions &e;
  Vectors v;
  raw_ostream &out;
};

} // namespace

void printLanes(Kernel &kernel, Function &iteration, const Lanes &lanes, Statements &statements,
                raw_ostream &out) {
  LanePrinter(kernel, lanes, statements, out).print(iteration);
}

} // namespace acccluster
