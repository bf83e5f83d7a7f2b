// Turns the markers of points into hooks. A function's points share one record of values, so that
// its frame does not grow with its statements.
#include "instrument/host.h"
#include "instrument/instrument.h"
#include "markers.h"
#include "outline/outline.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace acccluster {
namespace {

constexpr unsigned firstValue = 2;

// The program itself does not read what a point is given.
void hideReads(Value *value) {
  auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction || instruction->hasMetadata(LLVMContext::MD_nosanitize))
    return;
  // An operand from elsewhere is the size of a variable-length array, which the program did read.
  instruction->setMetadata(LLVMContext::MD_nosanitize, MDNode::get(value->getContext(), {}));
  if (!isa<BinaryOperator, AllocaInst>(instruction))
    for_each(instruction->operands(), hideReads);
}

void lowerPoint(Host &host, CallInst *point, int64_t statement, Value *record) {
  IRBuilder<> b(point);
  for (auto [n, word] : enumerate(drop_begin(point->args(), firstValue)))
    b.CreateStore(word, fieldAt(b, record, n * sizeof(int64_t)));
  callHook(b, "point",
           {host.unit.address(), b.getInt64(statement), point->getArgOperand(1), record});
}

} // namespace

void lowerPoints(Host &host, Function &function, const json::Array &statementNumbers) {
  SmallVector<CallInst *> points;
  unsigned mostWords = 0;
  for (Instruction &instruction : instructions(function))
    if (isCallTo(&instruction, marker::point)) {
      points.push_back(cast<CallInst>(&instruction));
      mostWords = std::max(mostWords, points.back()->arg_size());
    }
  if (points.empty())
    return;
  IRBuilder<> b(&function.getEntryBlock().front());
  Value *record = b.CreateAlloca(ArrayType::get(b.getInt64Ty(), mostWords));
  for (CallInst *point : points) {
    for_each(point->args(), hideReads);
    if (std::optional<int64_t> number = statementNumbers[integerOperand(point, 0)].getAsInteger())
      lowerPoint(host, point, *number, record);
    point->eraseFromParent();
  }
}

} // namespace acccluster
