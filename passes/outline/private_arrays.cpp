// Moves to global memory what cannot stay in a work-item's own: arrays that are large or whose
// size is not a constant, and whatever shares a pointer with global memory, since OpenCL C 1.2 has
// no pointer that can be in either space.
#include "markers.h"
#include "outline/outline.h"
#include "roots.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace acccluster {
namespace {

StringRef nameOf(const AllocaInst *array) {
  const MDNode *note = array->getMetadata(marker::arrayName);
  return note ? cast<MDString>(note->getOperand(0))->getString() : "(unnamed)";
}

void moveToScratch(Kernel &kernel, AllocaInst *array) {
  size_t number = kernel.addArray(nameOf(array), {0, nullptr, nullptr, ACC_SCRATCH});
  IRBuilder<> b(array);
  Value *bytes =
      b.CreateMul(b.CreateZExt(array->getArraySize(), b.getInt64Ty()),
                  b.getInt64(array->getDataLayout().getTypeAllocSize(array->getAllocatedType())));
  callIntrinsic(b, intrinsic::scratch, b.getVoidTy(), {kernel.array(number), bytes});
  array->replaceAllUsesWith(kernel.array(number));
  array->eraseFromParent();
}

// A root that is not in global memory, of a pointer that may be in two spaces.
Value *findMisplaced(const Kernel &kernel) {
  for (Instruction &instruction : instructions(kernel.function)) {
    if (!instruction.getType()->isPointerTy() || !isa<PHINode, SelectInst, LoadInst>(instruction))
      continue;
    Roots roots = rootsOf(&instruction);
    auto spaceOf = [&](Value *root) { return spaceOfRoot(kernel, root); };
    if (!all_equal(map_range(roots, spaceOf)))
      return *find_if(roots, [&](Value *root) { return spaceOf(root) != Space::Global; });
  }
  return nullptr;
}

} // namespace

bool holdsPointers(AllocaInst *array) {
  return any_of(instructions(array->getFunction()), [&](Instruction &instruction) {
    auto *store = dyn_cast<StoreInst>(&instruction);
    return store && store->getValueOperand()->getType()->isPointerTy() &&
           is_contained(rootsOf(store->getPointerOperand()), array);
  });
}

void lowerPrivateArrays(Kernel &kernel) {
  SmallVector<AllocaInst *> arrays;
  for (Instruction &instruction : instructions(kernel.function))
    if (auto *array = dyn_cast<AllocaInst>(&instruction))
      arrays.push_back(array);
  uint64_t stackBytes = 0;
  for (AllocaInst *array : arrays) {
    std::optional<TypeSize> bytes = array->getAllocationSize(array->getDataLayout());
    if (bytes && (stackBytes + *bytes <= marker::mostStackBytes || holdsPointers(array)))
      stackBytes += *bytes;
    else if (holdsPointers(array))
      return kernel.error(array, "on a device, an array of pointers needs a constant size");
    else
      moveToScratch(kernel, array);
  }
  while (Value *root = findMisplaced(kernel)) {
    auto *array = dyn_cast<AllocaInst>(root);
    if (array && !holdsPointers(array))
      moveToScratch(kernel, array);
    else if (auto *table = dyn_cast<GlobalVariable>(root))
      passGlobalAsArray(kernel, table, {});
    else
      return kernel.error(array, "on a device, one pointer cannot point both to this private "
                                 "variable and to an array");
  }
}

} // namespace acccluster
