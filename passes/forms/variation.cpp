#include "forms/variation.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace acccluster {

void followUses(const Value *start, function_ref<bool(const Value *)> visit) {
  for (SmallVector<const Value *> pending{start}; !pending.empty();)
    if (const Value *value = pending.pop_back_val(); visit(value))
      append_range(pending, value->users());
}

bool canRunTogether(const Kernel &kernel, const Function &iteration) {
  return none_of(
             kernel.arrays,
             [](const KernelArray &array) { return array.flags & (ACC_SCRATCH | ACC_REDUCED); }) &&
         none_of(instructions(iteration), [](const Instruction &at) {
           return isa<AllocaInst>(at) || at.isAtomic() ||
                  (isa<CallInst>(at) && at.getType()->isVoidTy());
         });
}

void Variation::spread(const Value *value, unsigned along) {
  followUses(value, [&](const Value *user) {
    unsigned &own = axes[user];
    return (std::exchange(own, own | along) & along) != along;
  });
}

Variation::Variation(const Kernel &kernel, const Function &iteration) {
  for (const KernelLoop &loop : kernel.loops)
    if (loop.axis < 2 && !(loop.flags & ACC_SERIAL)) {
      shared |= 1U << loop.axis;
      spread(iteration.getArg(loop.parameter), 1U << loop.axis);
    }
  for (const KernelReduction &reduction : kernel.reductions)
    spread(iteration.getArg(reduction.parameter), bothAxes);
  if (!canRunTogether(kernel, iteration))
    shared = 0;
  lockstep = shared;
  for (const Instruction &instruction : instructions(iteration))
    if (instruction.isTerminator())
      lockstep &= ~of(&instruction);
    else if (const auto *store = dyn_cast<StoreInst>(&instruction))
      lockstep &= of(store->getPointerOperand());
}

} // namespace acccluster
