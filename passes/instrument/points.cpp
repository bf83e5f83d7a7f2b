// Turns the markers of points into hooks. A function's points share one record of values, and each
// stores only what may have changed since the last in its block: the optimiser is slow over the
// rest.
#include "instrument/host.h"
#include "instrument/instrument.h"
#include "outline/outline.h"

#include "llvm/Analysis/ValueTracking.h"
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

// A constant, or a variable that only this function's own stores can change; otherwise null.
const Value *sourceOf(const Host &host, Value *word) {
  if (isa<Constant>(word))
    return word;
  auto *conversion = dyn_cast<CastInst>(word);
  auto *load = dyn_cast<LoadInst>(conversion ? conversion->getOperand(0) : word);
  auto *variable = load ? dyn_cast<AllocaInst>(load->getPointerOperand()) : nullptr;
  bool isScalar = variable && variable->getAllocatedType() == load->getType();
  return isScalar && !host.mayBeMapped(variable) ? variable : nullptr;
}

void forgetChanged(const Instruction &instruction, MutableArrayRef<const Value *> held) {
  if (const auto *call = dyn_cast<CallInst>(&instruction); call && call->canReturnTwice())
    fill(held, nullptr);
  if (instruction.mayWriteToMemory())
    for (const Value *operand : instruction.operands())
      replace(held, getUnderlyingObject(operand, /*MaxLookup=*/0),
              static_cast<const Value *>(nullptr));
}

void lowerPoint(Host &host, CallInst *point, int64_t statement, Value *record,
                MutableArrayRef<const Value *> held) {
  IRBuilder<> b(point);
  for (auto [n, word] : enumerate(drop_begin(point->args(), firstValue))) {
    const Value *source = sourceOf(host, word);
    if (std::exchange(held[n], source) != source || !source)
      b.CreateStore(word, fieldAt(b, record, n * sizeof(int64_t)));
  }
  callHook(b, "point",
           {host.unit.address(), b.getInt64(statement), point->getArgOperand(1), record});
}

} // namespace

void lowerPoints(Host &host, Function &function, const json::Array &statementNumbers) {
  unsigned mostWords = 0;
  for (Instruction &instruction : instructions(function))
    if (isCallTo(&instruction, marker::point))
      mostWords = std::max(mostWords, cast<CallInst>(instruction).arg_size());
  if (mostWords == 0)
    return;
  IRBuilder<> b(&function.getEntryBlock().front());
  Value *record = b.CreateAlloca(ArrayType::get(b.getInt64Ty(), mostWords));
  for (BasicBlock &block : function) {
    SmallVector<const Value *> held(mostWords); // the source of each word of the record
    for (Instruction &instruction : make_early_inc_range(block)) {
      if (!isCallTo(&instruction, marker::point)) {
        forgetChanged(instruction, held);
        continue;
      }
      auto *point = cast<CallInst>(&instruction);
      for_each(point->args(), hideReads);
      if (std::optional<int64_t> number = statementNumbers[integerOperand(point, 0)].getAsInteger())
        lowerPoint(host, point, *number, record, held);
      point->eraseFromParent();
    }
  }
}

} // namespace acccluster
