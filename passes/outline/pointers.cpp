// Inside a kernel a pointer is a position in a buffer. Everywhere else, as an integer or in memory
// that others can see, it is the host's address for the same byte. This converts at the border.
#include "outline/outline.h"
#include "roots.h"

#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace acccluster {
namespace {

template <typename Kind> SmallVector<Kind *> allOf(Function *function) {
  SmallVector<Kind *> found;
  for (Instruction &instruction : instructions(function))
    if (auto *match = dyn_cast<Kind>(&instruction))
      found.push_back(match);
  return found;
}

class PointerLowering {
public:
  explicit PointerLowering(Kernel &kernel) : kernel(kernel) {}

  void lower() {
    for (IntToPtrInst *cast : allOf<IntToPtrInst>(kernel.function))
      fromInteger(cast);
    for (PtrToIntInst *cast : allOf<PtrToIntInst>(kernel.function))
      toInteger(cast);
    for (ICmpInst *comparison : allOf<ICmpInst>(kernel.function))
      compare(comparison);
    for (StoreInst *store : allOf<StoreInst>(kernel.function))
      this->store(store);
    for (Instruction &instruction : make_early_inc_range(instructions(kernel.function)))
      if (isa<LoadInst>(instruction) && instruction.use_empty() && !instruction.isAtomic())
        instruction.eraseFromParent();
    followLoadedPointers();
  }

private:
  bool isPrivate(Value *pointer) const {
    return all_of(rootsOf(pointer),
                  [&](Value *root) { return spaceOfRoot(kernel, root) != Space::Global; });
  }

  static Value *pointerBehind(Value *integer) {
    if (auto *cast = dyn_cast<PtrToIntInst>(integer))
      return cast->getPointerOperand();
    auto *operation = dyn_cast<BinaryOperator>(integer);
    if (!operation)
      return nullptr;
    Value *left = pointerBehind(operation->getOperand(0));
    return left || !operation->isCommutative() ? left : pointerBehind(operation->getOperand(1));
  }

  void fromInteger(IntToPtrInst *cast) {
    IRBuilder<> b(cast);
    Value *integer = cast->getOperand(0), *pointer;
    if (Value *base = pointerBehind(integer)) {
      pointer =
          b.CreatePtrAdd(base, b.CreateSub(integer, b.CreatePtrToInt(base, integer->getType())));
    } else if (auto *load = dyn_cast<LoadInst>(integer); load && load->getType()->isIntegerTy(64)) {
      pointer = IRBuilder<>(load).CreateLoad(b.getPtrTy(), load->getPointerOperand());
    } else {
      return kernel.error(cast, "a device cannot tell which array this integer is an address in");
    }
    cast->replaceAllUsesWith(pointer);
    cast->eraseFromParent();
  }

  void toInteger(PtrToIntInst *cast) {
    if (isPrivate(cast->getPointerOperand()))
      return;
    Value *address = hostAddress(cast->getPointerOperand());
    cast->replaceAllUsesWith(IRBuilder<>(cast).CreateZExtOrTrunc(address, cast->getType()));
    cast->eraseFromParent();
  }

  void compare(ICmpInst *comparison) {
    if (!comparison->getOperand(0)->getType()->isPointerTy())
      return;
    Roots left = rootsOf(comparison->getOperand(0));
    if (left.size() == 1 && left == rootsOf(comparison->getOperand(1)))
      return;
    for (unsigned side : {0, 1}) {
      Value *address = hostAddress(comparison->getOperand(side));
      comparison->setOperand(side, address);
    }
  }

  void store(StoreInst *store) {
    if (!store->getValueOperand()->getType()->isPointerTy() ||
        isPrivate(store->getPointerOperand()))
      return;
    for (Value *root : rootsOf(store->getPointerOperand()))
      if (std::optional<size_t> array = kernel.numberOf(root, Parameter::Array))
        withChangedPointers.insert(*array);
    Value *address = hostAddress(store->getValueOperand());
    store->setOperand(0, address);
    store->setMetadata(LLVMContext::MD_tbaa, nullptr);
  }

  Value *hostAddress(Value *pointer) {
    Type *word = Type::getInt64Ty(pointer->getContext());
    if (auto *constant = dyn_cast<Constant>(pointer))
      return isa<GlobalValue>(constant)
                 ? new PtrToIntInst(constant, word, "", kernel.function->getEntryBlock().begin())
                 : static_cast<Value *>(ConstantExpr::getPtrToInt(constant, word));
    if (std::optional<size_t> array = kernel.numberOf(pointer, Parameter::Array))
      return addressOfArray(*array);
    if (isa<Argument>(pointer))
      return new PtrToIntInst(pointer, word, "", kernel.function->getEntryBlock().begin());
    if (Value *known = addresses.lookup(pointer))
      return known;
    Value *address = computeAddress(cast<Instruction>(pointer));
    return addresses[pointer] = address;
  }

  Value *addressOfArray(size_t array) {
    auto [entry, isNew] = addressScalars.try_emplace(array);
    if (isNew) {
      IRBuilder<> host(kernel.launch);
      entry->second = kernel.addScalar(
          "", host.getInt64Ty(), host.CreatePtrToInt(kernel.arrays[array].host, host.getInt64Ty()));
    }
    return kernel.scalar(entry->second);
  }

  // Adding a scalar replaces the arguments, so a result is tracked until it has a user.
  Value *computeAddress(Instruction *pointer) {
    IRBuilder<> b(pointer);
    if (auto *step = dyn_cast<GetElementPtrInst>(pointer)) {
      Value *base = hostAddress(step->getPointerOperand());
      return b.CreateAdd(base,
                         emitGEPOffset(&b, step->getDataLayout(), step, /*NoAssumptions=*/true));
    }
    if (auto *choice = dyn_cast<SelectInst>(pointer)) {
      WeakTrackingVH yes = hostAddress(choice->getTrueValue());
      Value *no = hostAddress(choice->getFalseValue());
      return b.CreateSelect(choice->getCondition(), yes, no);
    }
    if (auto *merge = dyn_cast<PHINode>(pointer)) {
      PHINode *address = b.CreatePHI(b.getInt64Ty(), merge->getNumIncomingValues());
      addresses[pointer] = address;
      for (unsigned i = 0; i < merge->getNumIncomingValues(); i++)
        address->addIncoming(hostAddress(merge->getIncomingValue(i)), merge->getIncomingBlock(i));
      return address;
    }
    if (auto *load = dyn_cast<LoadInst>(pointer); load && !isPrivate(load->getPointerOperand()))
      return b.CreateAlignedLoad(b.getInt64Ty(), load->getPointerOperand(), load->getAlign());
    b.SetInsertPoint(pointer->getNextNode());
    return b.CreatePtrToInt(pointer, b.getInt64Ty());
  }

  void followLoadedPointers() {
    SmallVector<WeakVH> loads;
    for (LoadInst *load : allOf<LoadInst>(kernel.function))
      if (load->getType()->isPointerTy() && !isPrivate(load->getPointerOperand()))
        loads.emplace_back(load);
    for (bool progress = true; progress && !kernel.failed;) {
      progress = false;
      for (Value *load : loads)
        progress |= load && follow(cast<LoadInst>(load));
    }
    for (Value *load : loads)
      if (load && isDereferenced(load))
        kernel.error(cast<Instruction>(load),
                     "a device cannot follow a chain of pointers of unknown "
                     "length, nor one that comes from either of two arrays");
      else if (load)
        load->replaceAllUsesWith(PoisonValue::get(load->getType()));
  }

  bool isDereferenced(Value *load) const {
    return any_of(instructions(kernel.function), [&](Instruction &instruction) {
      Value *address = accessedPointer(&instruction);
      return address && is_contained(rootsOf(address), load);
    });
  }

  bool follow(LoadInst *load) {
    Roots roots = rootsOf(load->getPointerOperand());
    std::optional<size_t> parent =
        roots.size() == 1 ? kernel.numberOf(roots[0], Parameter::Array) : std::nullopt;
    if (!parent || !isDereferenced(load))
      return false;
    if (withChangedPointers.contains(*parent)) {
      kernel.error(load, "a kernel cannot both change and follow the pointers in '" +
                             kernel.arrayName(*parent) + "'; split it in two");
      return false;
    }
    load->replaceAllUsesWith(isInvariant(load->getPointerOperand()) ? target(load, *parent)
                                                                    : row(load, *parent));
    load->eraseFromParent();
    return true;
  }

  // The runtime finds a single pointer from its footprint, which knows only these operations.
  static bool isExactAtLaunch(const Instruction *step) {
    if (step->isShift() || step->getOpcode() == Instruction::And) {
      const auto *constant = dyn_cast<ConstantInt>(step->getOperand(1));
      return constant && (step->isShift() || constant->getValue().isMask());
    }
    return isa<GetElementPtrInst, SExtInst, ZExtInst, TruncInst>(step) || step->isIntDivRem() ||
           is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, step->getOpcode());
  }

  bool isInvariant(Value *value) const {
    if (isa<Argument>(value))
      return !kernel.numberOf(value, Parameter::Index);
    if (isa<Instruction>(value) && isExactAtLaunch(cast<Instruction>(value)))
      return all_of(cast<User>(value)->operands(),
                    [&](Use &operand) { return isInvariant(operand); });
    return isa<Constant>(value);
  }

  KernelArray childOf(size_t parent, int64_t flag) const {
    KernelArray child{0, nullptr, nullptr, flag};
    child.parent = int64_t(parent);
    return child;
  }

  Value *target(LoadInst *load, size_t parent) {
    APInt offset(64, 0);
    Value *base = load->getPointerOperand()->stripAndAccumulateConstantOffsets(
        load->getDataLayout(), offset, true);
    auto [entry, isNew] =
        targets.try_emplace({parent, isa<Argument>(base) ? nullptr : base, offset.getSExtValue()});
    if (isNew) {
      entry->second =
          kernel.addArray("a pointer in " + kernel.arrayName(parent), childOf(parent, ACC_TARGET));
      IRBuilder<> b(load);
      callIntrinsic(b, intrinsic::slot, b.getVoidTy(),
                    {kernel.array(entry->second), load->getPointerOperand()});
    }
    return kernel.array(entry->second);
  }

  Value *row(LoadInst *load, size_t parent) {
    IRBuilder<> b(load);
    auto [entry, isNew] = rows.try_emplace(parent);
    if (isNew) {
      KernelArray all = childOf(parent, ACC_ROWS);
      all.scalar = int64_t(kernel.addScalar("", b.getInt64Ty(), nullptr));
      entry->second = kernel.addArray(kernel.arrayName(parent) + "[]", all);
      kernel.addArray("table", childOf(parent, ACC_ROW_TABLE));
    }
    size_t array = entry->second;
    Value *slot = load->getPointerOperand();
    Value *offset =
        callIntrinsic(b, intrinsic::follow, b.getInt64Ty(),
                      {kernel.array(array + 1), kernel.scalar(kernel.arrays[array].scalar),
                       kernel.array(parent), slot, b.CreateLoad(b.getInt64Ty(), slot)});
    return b.CreatePtrAdd(kernel.array(array), offset);
  }

  Kernel &kernel;
  DenseMap<Value *, WeakTrackingVH> addresses;
  DenseMap<size_t, size_t> addressScalars, rows;
  std::map<std::tuple<size_t, Value *, int64_t>, size_t> targets;
  DenseSet<size_t> withChangedPointers;
};

} // namespace

void lowerPointers(Kernel &kernel) { PointerLowering(kernel).lower(); }

} // namespace acccluster
