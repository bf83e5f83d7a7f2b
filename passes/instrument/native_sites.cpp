// Hooks a kernel's loads and stores.
#include "instrument/native.h"
#include "roots.h"
#include "simplify.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace acccluster {
namespace {

// The program's arrays that the pointer may be in.
SmallVector<size_t, 2> arraysOf(const Kernel &kernel, Value *pointer) {
  SmallVector<size_t, 2> arrays;
  for (Value *root : rootsOf(pointer))
    if (std::optional<size_t> array = kernel.numberOf(root, Parameter::Array))
      if (!(kernel.arrays[*array].flags &
            (ACC_SCRATCH | ACC_REDUCED | ACC_PRINT_LOG | ACC_ROW_TABLE | ACC_FRAMES)))
        arrays.push_back(*array);
  return arrays;
}

// What a value is computed from, itself included. A row's pointer stands for its subscript.
SetVector<Value *> sliceOf(Value *value) {
  SetVector<Value *> slice;
  slice.insert(value);
  for (size_t i = 0; i < slice.size(); i++)
    if (isCallTo(slice[i], intrinsic::follow))
      slice.insert_range(drop_end(cast<CallInst>(slice[i])->args()));
    else if (auto *instruction = dyn_cast<Instruction>(slice[i]))
      slice.insert_range(instruction->operands());
  return slice;
}

// A value that is loaded from a fixed place, such as grid->n, is as good as a scalar.
bool isIrregular(const Kernel &kernel, Value *pointer) {
  auto varies = [&](Value *value) {
    return isa<PHINode, AllocaInst>(value) || kernel.numberOf(value, Parameter::Index);
  };
  return any_of(sliceOf(pointer), [&](Value *value) {
    return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(value) &&
           (cast<Instruction>(value)->isAtomic() || any_of(sliceOf(value), varies));
  });
}

// As in sum[i] += ..., in a loop over j.
bool repeats(Instruction *access, const LoopInfo &loops) {
  const Loop *loop = loops.getLoopFor(access->getParent());
  return loop && !access->isAtomic() &&
         none_of(sliceOf(accessedPointer(access)), [&](Value *value) {
           return isa<PHINode>(value) && loop->contains(cast<PHINode>(value));
         });
}

// For x[i] += ..., the load that is part of the store, with no other store between them.
LoadInst *loadBehind(Instruction *access) {
  if (!isa<StoreInst>(access) || access->isAtomic())
    return nullptr;
  for (Instruction *at = access->getPrevNode(); at && !(accessedPointer(at) && !isa<LoadInst>(at));
       at = at->getPrevNode())
    if (accessedPointer(at) == accessedPointer(access) && !at->isAtomic() &&
        accessedType(at) == accessedType(access))
      return cast<LoadInst>(at);
  return nullptr;
}

// It looks only a few operations deep.
bool computesSame(Value *a, Value *b, int depth = 4) {
  auto *first = dyn_cast<Instruction>(a), *second = dyn_cast<Instruction>(b);
  if (a == b || !depth || !first || !second)
    return a == b;
  return isa<GetElementPtrInst, CastInst, BinaryOperator>(first) &&
         first->isSameOperationAs(second) &&
         all_of(zip(first->operands(), second->operands()), [&](const auto &pair) {
           return computesSame(std::get<0>(pair), std::get<1>(pair), depth - 1);
         });
}

// As in x[i] += ...; sum += x[i].
bool followsUpdate(Instruction *access, ArrayRef<KernelSite> earlier) {
  auto inBlock = [&](const KernelSite &site) {
    return site.access->getParent() == access->getParent();
  };
  auto nearby = make_range(earlier.rbegin(), find_if_not(reverse(earlier), inBlock));
  return isa<LoadInst>(access) && !access->isAtomic() &&
         any_of(nearby, [&](const KernelSite &site) {
           return site.probe.flags == (ACC_READS | ACC_WRITES) &&
                  computesSame(accessedPointer(site.access), accessedPointer(access)) &&
                  accessedType(site.access) == accessedType(access);
         });
}

// A pointer that is null at the start of each iteration.
AllocaInst *declarePointer(Function &iteration) {
  IRBuilder<> b(&iteration.getEntryBlock().front());
  AllocaInst *variable = b.CreateAlloca(b.getPtrTy());
  b.CreateStore(Constant::getNullValue(b.getPtrTy()), variable);
  return variable;
}

json::Object describe(const Kernel &kernel, Instruction *access, int64_t flags, size_t array) {
  int64_t line = kernel.lineOf(access), column = 0;
  for (const DILocation *at = access->getDebugLoc().get(); at && !column; at = at->getInlinedAt())
    if (at->getLine() == line)
      column = at->getColumn();
  return json::Object{{"kind", accessKind(flags)},
                      {"file", json::fixUTF8(kernel.file)},
                      {"line", line},
                      {"column", column},
                      {"element", spellElement(accessedType(access))},
                      {"name", kernel.arrayName(array)}};
}

// 0 for a value that has no plain bits.
Value *bitsOf(IRBuilder<> &b, Value *value) {
  uint64_t bits = value->getType()->getPrimitiveSizeInBits();
  return bits ? b.CreateZExtOrTrunc(b.CreateBitCast(value, b.getIntNTy(bits)), b.getInt64Ty())
              : b.getInt64(0);
}

// Leaves the builder in a block that runs unless the site has settled on this address.
void skipIfSettled(IRBuilder<> &b, const KernelSite &site) {
  Value *isNew =
      b.CreateICmpNE(b.CreateLoad(b.getPtrTy(), site.settled), accessedPointer(site.access));
  b.SetInsertPoint(
      SplitBlockAndInsertIfThen(isNew, site.access, /*Unreachable=*/false,
                                MDBuilder(b.getContext()).createUnlikelyBranchWeights()));
}

// A store of the value that is there is no conflict, so a later one may still have news.
void settle(IRBuilder<> &b, const KernelSite &site) {
  Value *pointer = accessedPointer(site.access), *settled = pointer;
  if (auto *store = dyn_cast<StoreInst>(site.access)) {
    Value *old = b.CreateAlignedLoad(accessedType(store), pointer, store->getAlign());
    Value *changes = b.CreateICmpNE(bitsOf(b, old), bitsOf(b, store->getValueOperand()));
    settled = b.CreateSelect(changes, pointer, Constant::getNullValue(b.getPtrTy()));
  }
  b.CreateStore(settled, site.settled);
}

// Leaves the builder in a block that runs unless the view says that the read is quiet. A read of
// another size than the view's elements sees an empty view, so its shift is a constant. One that
// is reported later needs only to be in the view.
void skipIfQuiet(IRBuilder<> &b, const KernelSite &site, const View &view) {
  unsigned shift = Log2_64(site.probe.bytes);
  IRBuilder<> start(b.GetInsertBlock()->getParent()->getEntryBlock().getTerminator());
  Value *limit = start.CreateSelect(start.CreateICmpEQ(view.shift, b.getInt64(shift)), view.bytes,
                                    b.getInt64(0));
  Value *offset =
      b.CreateSub(b.CreatePtrToInt(accessedPointer(site.access), b.getInt64Ty()), view.low);
  Value *isInside = b.CreateICmpULT(offset, limit);

  BasicBlock *before = b.GetInsertBlock(), *after = before->splitBasicBlock(site.access);
  BasicBlock *test = BasicBlock::Create(b.getContext(), "", before->getParent(), after);
  BasicBlock *slow = BasicBlock::Create(b.getContext(), "", before->getParent(), after);
  MDNode *likely = MDBuilder(b.getContext()).createLikelyBranchWeights();
  before->getTerminator()->eraseFromParent();
  b.SetInsertPoint(before);
  b.CreateCondBr(isInside, site.isReportedLater ? after : test, slow, likely);
  b.SetInsertPoint(test);
  Value *tag = b.CreateLoad(b.getInt32Ty(),
                            b.CreateGEP(b.getInt32Ty(), view.tags, b.CreateLShr(offset, shift)));
  b.CreateCondBr(b.CreateICmpSGE(tag, b.CreateTrunc(view.quiet, b.getInt32Ty())), after, slow,
                 likely);
  b.SetInsertPoint(BranchInst::Create(after, slow));
}

} // namespace

std::vector<KernelSite> findKernelSites(const Kernel &kernel, UnitWriter &unit) {
  std::vector<KernelSite> sites;
  Analyses analyses(*kernel.function);
  const LoopInfo &loops = analyses.get<LoopAnalysis>();
  for (BasicBlock &block : *kernel.function) {
    Constant *witness = nullptr;
    for (Instruction &access : block) {
      Value *pointer = accessedPointer(&access);
      SmallVector<size_t, 2> arrays =
          pointer ? arraysOf(kernel, pointer) : SmallVector<size_t, 2>();
      if (arrays.empty())
        continue;
      int64_t flags = accessFlags(&access) | (isIrregular(kernel, pointer) ? ACC_IRREGULAR : 0);
      if (LoadInst *load = loadBehind(&access)) {
        flags |= ACC_READS;
        find_if(reverse(sites), [&](KernelSite &site) {
          return site.access == load;
        })->isReportedLater = true;
      }
      ProbeFields probe{flags, rootsOf(pointer).size() == 1 ? int64_t(arrays[0]) : -1,
                        int64_t(access.getDataLayout().getTypeStoreSize(accessedType(&access))),
                        witness};
      sites.push_back({&access, probe, unit.add(probe, describe(kernel, &access, flags, arrays[0])),
                       repeats(&access, loops) ? declarePointer(*kernel.function) : nullptr, false,
                       followsUpdate(&access, sites)});
      witness = witness ? witness : sites.back().address;
    }
  }
  return sites;
}

void hookKernelSite(const KernelSite &site, ArrayRef<View> views) {
  IRBuilder<> b(site.access);
  Value *run = site.access->getFunction()->getArg(0), *pointer = accessedPointer(site.access);
  if (!site.probe.witness)
    noteRun(b, site.address);
  if (site.isReportedEarlier && !site.isReportedLater)
    return;
  if (site.settled)
    skipIfSettled(b, site);
  else if ((site.probe.flags == ACC_READS || site.isReportedLater) && site.probe.array >= 0 &&
           isPowerOf2_64(site.probe.bytes))
    skipIfQuiet(b, site, views[site.probe.array]);
  if (!site.settled && !site.isReportedLater)
    followGroove(b, site);
  if (auto *store = dyn_cast<StoreInst>(site.access))
    callHook(b, "kernel_write", {run, site.address, pointer, bitsOf(b, store->getValueOperand())});
  else if (site.probe.flags & ACC_WRITES)
    callHook(b, "kernel_write", {run, site.address, pointer, b.getInt64(0)});
  else
    callHook(b, "kernel_read", {run, site.address, pointer});
  if (site.settled)
    settle(b, site);
}

} // namespace acccluster
