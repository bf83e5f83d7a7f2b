#include "analysis/shape.h"

#include "markers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace acccluster {

static StringRef shapesOf(const Kernel &kernel, StringRef variable) {
  auto text = [&](unsigned operand) {
    StringRef result;
    getConstantStringInfo(kernel.launch->getArgOperand(operand), result);
    return result;
  };
  for (unsigned capture = marker::LaunchCaptures; capture < kernel.launch->arg_size();
       capture += marker::CaptureOperands)
    if (text(capture + marker::CaptureName) == variable)
      return text(capture + marker::CaptureShapes);
  return "";
}

Shape::Shape(const Kernel &kernel, size_t array)
    : name(kernel.arrayName(array)), elementBytes(kernel.arrays[array].elementBytes),
      hasRowPointers(kernel.arrays[array].flags & ACC_ROWS) {
  const KernelArray &details = kernel.arrays[array];
  StringRef lines = shapesOf(kernel, details.parent < 0 ? name : kernel.arrayName(details.parent));
  if (details.parent < 0 || hasRowPointers)
    read(lines, -1);
  else if (details.node >= 0)
    if (std::optional<int64_t> slot = kernel.nodes.valueOf(details.node))
      read(lines, *slot);
}

void Shape::read(StringRef lines, int64_t slot) {
  for (StringRef line : split(lines, '\n')) {
    SmallVector<StringRef> fields;
    line.split(fields, '\t');
    if (fields.size() < 5 || fields[1] != std::to_string(slot))
      continue;
    name = fields[0];
    to_integer(fields[2], elementBytes);
    for (size_t field = 3; field + 1 < fields.size(); field += 2) {
      to_integer(fields[field], extents.emplace_back());
      bounds.push_back(fields[field + 1]);
    }
    return;
  }
}

std::string Shape::subarray(size_t dimension, StringRef hint) const {
  std::string text = name;
  for (auto [number, range] : enumerate(bounds))
    text += ("[" + range + (number == dimension ? hint : "") + "]").str();
  return text;
}

// Nothing unless the bytes are whole steps of the dimension. An extent that is not a constant
// reaches the kernel as a scalar with no name, or in a called function as the variable itself.
std::optional<Polynomial> Shape::inSteps(const Kernel &kernel, const Polynomial &bytes,
                                         size_t dimension) const {
  Polynomial steps;
  for (Term term : bytes.terms()) {
    int64_t stride = std::max<int64_t>(elementBytes, 1);
    for (size_t inner = dimension + 1; inner < extents.size(); inner++) {
      auto *extent = find_if(term.factors, [&](Value *factor) {
        auto *scalar = dyn_cast<Argument>(factor);
        if (!scalar)
          return false;
        StringRef variable = kernel.parameters[scalar->getArgNo()].name;
        return variable.empty() || variable == bounds[inner].split(':').second;
      });
      if (extents[inner] != 0)
        stride *= extents[inner];
      else if (extent != term.factors.end())
        term.factors.erase(extent);
      else
        return std::nullopt;
    }
    if (term.coefficient % stride != 0)
      return std::nullopt;
    term.coefficient /= stride;
    steps = steps + Polynomial(term);
  }
  return steps;
}

SmallVector<Position, 3> Shape::positionsOf(Translator &translator, Value *pointer,
                                            BasicBlock *block) const {
  Nodes &nodes = translator.nodes;
  SmallVector<Position, 3> positions(dimensionCount(), {Polynomial(), nodes.constant(0)});
  auto add = [&](size_t dimension, const Polynomial &steps, Node node) {
    positions[dimension] = {positions[dimension].subscript + steps,
                            nodes.add(positions[dimension].node, node)};
  };
  while (auto *step = dyn_cast<GEPOperator>(pointer)) {
    pointer = step->getPointerOperand();
    if (Value *row = step->getOperand(step->getNumOperands() - 1);
        isCallTo(row, intrinsic::follow)) {
      Value *slot = cast<CallInst>(row)->getArgOperand(3);
      Polynomial bytes = Polynomial::of(slot);
      for (Term term : bytes.terms()) {
        term.coefficient /= int64_t(sizeof(void *));
        add(0, Polynomial(term), nodes.constant(0));
      }
      add(0, Polynomial(), translator.translate(slot, block));
      continue;
    }
    Polynomial bytes = Polynomial::of(step) - Polynomial::of(pointer);
    Node node =
        nodes.subtract(translator.translate(step, block), translator.translate(pointer, block));
    // A step that fits no dimension is to a member of an element.
    for (size_t dimension = hasRowPointers; dimension < positions.size(); dimension++)
      if (std::optional<Polynomial> steps = inSteps(translator.kernel, bytes, dimension)) {
        add(dimension, *steps, node);
        break;
      }
  }
  if (!isa<Argument>(pointer))
    positions.clear();
  return positions;
}

} // namespace acccluster
