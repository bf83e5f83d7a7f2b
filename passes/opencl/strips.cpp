// Prints a staged loop's strips. A group is ACC_STRIP work-items square, so for each load, the
// work-items that would all make it each make it for one iteration of the strip.
#include "opencl/statements.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace acccluster {

void Statements::printStrips(const StagedLoop &loop) {
  // Where each load's values lie, as a format that takes the iteration.
  DenseMap<Instruction *, std::string> cells;
  std::string start = "shared";
  out << formatv("  {0}\n#ifdef ACC_STAGED\n"
                 "  for (ulong left = {1}; left >= ACC_STRIP; left -= ACC_STRIP) {{\n"
                 "  barrier(CLK_LOCAL_MEM_FENCE);\n",
                 passValues(loop.before, loop.block), e.name(loop.last));
  for (const StagedLoad &staged : loop.loads) {
    LoadInst *load = staged.load;
    std::string side = e.along(load, "ACC_TILE_Y", "ACC_TILE_X"),
                iteration = e.along(load, "get_local_id(0)", "get_local_id(1)");
    cells[load] = formatv("ACC_CELL({0}, {1}, {2}, {3}, ", spellType(load->getType()), start, side,
                          e.along(load, "get_local_id(1), y", "get_local_id(0), x"));
    start += " + ACC_STRIP * ACC_STRIP_PITCH(" + side + ")";
    for (auto [counter, step] : loop.counters)
      assign(counter, formatv("{0} + ({1})({2} * {3}l)", nextOf(counter, std::nullopt),
                              spellType(counter->getType()), iteration, step));
    for (Instruction *part : staged.address)
      print(*part);
    print(*load);
    out << "  " << forEach(load) << cells[load] << iteration << ") = " << e.name(load) << ";\n";
  }
  out << "  barrier(CLK_LOCAL_MEM_FENCE);\n"
         "  _Pragma(\"unroll\") for (int at = 0; at < ACC_STRIP; at++) {\n";
  for (Instruction &instruction : drop_end(*loop.block))
    if (cells.contains(&instruction))
      assign(&instruction, cells[&instruction] + "at)");
    else
      print(instruction);
  out << "  " << passValues(loop.block, loop.block) << "\n  }\n  }\n#endif\n  goto "
      << e.name(loop.block) << ";\n";
}

} // namespace acccluster
