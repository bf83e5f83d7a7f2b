#include "analysis/analysis.h"

using namespace llvm;

namespace acccluster {

// The reducer and the type.
using Operator = std::pair<int64_t, int64_t>;

static std::optional<Operator> operatorOf(const Access &access) {
  auto *update = dyn_cast<AtomicRMWInst>(access.instruction);
  if (!update || !update->use_empty())
    return std::nullopt;
  int64_t type = ACC_UINT8 + 2 * Log2_64(access.footprint.bytes);
  if (update->getType()->isFloatingPointTy())
    type = update->getType()->isFloatTy() ? ACC_FLOAT : ACC_DOUBLE;
  switch (update->getOperation()) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub:
  case AtomicRMWInst::FAdd:
  case AtomicRMWInst::FSub:
    return Operator{ACC_SUM, type};
  case AtomicRMWInst::And:
    return Operator{ACC_BIT_AND, type};
  case AtomicRMWInst::Or:
    return Operator{ACC_BIT_OR, type};
  case AtomicRMWInst::Xor:
    return Operator{ACC_BIT_XOR, type};
  default:
    return std::nullopt;
  }
}

void findCommutativeArrays(Kernel &kernel, ArrayRef<Access> accesses) {
  for (auto [number, array] : enumerate(kernel.arrays)) {
    SmallVector<std::optional<Operator>> operators;
    for (const Access &access : accesses)
      if (access.footprint.array == int64_t(number))
        operators.push_back(operatorOf(access));
    if (operators.empty() || !operators[0] || !all_equal(operators))
      continue;
    array.flags |= ACC_COMMUTATIVE;
    std::tie(array.reducer, array.type) = *operators[0];
  }
}

} // namespace acccluster
