// Puts a kernel's iteration inside loops over a box, as the `run` of an acc_native_kernel.
#include "instrument/native.h"

#include "instrument/instrument.h"
#include "outline/outline.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace acccluster {
namespace {

Function *declareRun(const Kernel &kernel) {
  const Function *host = kernel.launch->getFunction();
  LLVMContext &context = host->getContext();
  Function *run = Function::Create(
      FunctionType::get(Type::getVoidTy(context), {PointerType::getUnqual(context)}, false),
      GlobalValue::InternalLinkage, Twine(addedPrefix) + "instrument." + host->getName(),
      kernel.launch->getModule());
  for (const char *name : {"target-cpu", "target-features"})
    if (host->hasFnAttribute(name))
      run->addFnAttr(host->getFnAttribute(name));
  return run;
}

class RunBuilder {
public:
  explicit RunBuilder(Kernel &kernel)
      : kernel(kernel), function(declareRun(kernel)), run(function->getArg(0)),
        b(BasicBlock::Create(function->getContext(), "entry", function)) {}

  Function *build(ArrayRef<KernelSite> sites) {
    loadViews();
    loadScalars();
    loadAccumulators();
    SmallVector<Range> ranges = loadRanges();
    for (Instruction &instruction : make_early_inc_range(kernel.function->getEntryBlock()))
      if (isa<AllocaInst>(instruction))
        instruction.moveBefore(*b.GetInsertBlock(), b.GetInsertBlock()->end());
    loops(ranges);
    storeAccumulators();
    b.CreateRetVoid();
    stripDebugInfo(*function);
    for (const KernelSite &site : sites)
      hookKernelSite(site, views);
    lowerDeviceCalls(*function);
    return function;
  }

private:
  struct Range {
    Value *first, *step, *count;
  };

  BasicBlock *newBlock() { return BasicBlock::Create(b.getContext(), "", function); }

  void loadViews() {
    Value *all = loadPointer(b, run, offsetof(acc_run, views));
    for (size_t n = 0; n < kernel.arrays.size(); n++) {
      Value *view = fieldAt(b, all, n * sizeof(acc_view));
      views.push_back({loadPointer(b, view, offsetof(acc_view, base)),
                       loadWord(b, view, offsetof(acc_view, low)),
                       loadWord(b, view, offsetof(acc_view, bytes)),
                       loadPointer(b, view, offsetof(acc_view, tags)),
                       loadWord(b, view, offsetof(acc_view, shift)),
                       loadWord(b, view, offsetof(acc_view, quiet))});
      kernel.array(n)->replaceAllUsesWith(views.back().base);
    }
  }

  void loadScalars() {
    Value *all = loadPointer(b, run, offsetof(acc_run, scalars));
    for (auto [n, scalar] : enumerate(kernel.scalars))
      if (scalar.parameter)
        kernel.scalar(n)->replaceAllUsesWith(
            b.CreateLoad(kernel.scalar(n)->getType(), fieldAt(b, all, n * sizeof(uint64_t))));
  }

  // Copies, which no hook can see and so can stay in registers.
  void loadAccumulators() {
    results = loadPointer(b, run, offsetof(acc_run, results));
    for (auto [n, reduction] : enumerate(kernel.reductions)) {
      accumulators.push_back(b.CreateAlloca(b.getInt64Ty()));
      b.CreateStore(loadWord(b, results, n * sizeof(uint64_t)), accumulators.back());
      kernel.function->getArg(reduction.parameter)->replaceAllUsesWith(accumulators.back());
    }
  }

  void storeAccumulators() {
    for (auto [n, accumulator] : enumerate(accumulators))
      b.CreateStore(loadWord(b, accumulator, 0), fieldAt(b, results, n * sizeof(uint64_t)));
  }

  SmallVector<Range> loadRanges() {
    SmallVector<Range> ranges;
    Value *all = loadPointer(b, run, offsetof(acc_run, bounds));
    for (size_t n = 0; n < kernel.loops.size(); n++) {
      Value *bounds = fieldAt(b, all, n * sizeof(acc_bounds));
      ranges.push_back({loadWord(b, bounds, offsetof(acc_bounds, first)),
                        loadWord(b, bounds, offsetof(acc_bounds, step)),
                        loadWord(b, bounds, offsetof(acc_bounds, count))});
    }
    return ranges;
  }

  void loops(ArrayRef<Range> remaining) {
    if (remaining.empty())
      return iteration();
    size_t n = kernel.loops.size() - remaining.size();
    const Range &range = remaining.front();
    BasicBlock *before = b.GetInsertBlock(), *test = newBlock(), *body = newBlock(),
               *after = newBlock();
    b.CreateBr(test);
    b.SetInsertPoint(test);
    PHINode *counter = b.CreatePHI(b.getInt64Ty(), 2);
    b.CreateCondBr(b.CreateICmpSLT(counter, range.count), body, after);

    b.SetInsertPoint(body);
    Value *index = b.CreateAdd(range.first, b.CreateMul(counter, range.step));
    b.CreateStore(index, fieldAt(b, run, offsetof(acc_run, indices) + n * sizeof(int64_t)));
    kernel.index(n)->replaceAllUsesWith(b.CreateSExtOrTrunc(index, kernel.index(n)->getType()));
    loops(remaining.drop_front());
    counter->addIncoming(b.getInt64(0), before);
    counter->addIncoming(b.CreateNSWAdd(counter, b.getInt64(1)), b.GetInsertBlock());
    b.CreateBr(test);
    b.SetInsertPoint(after);
  }

  void iteration() {
    BasicBlock *done = newBlock();
    b.CreateBr(&kernel.function->getEntryBlock());
    for (BasicBlock &block : *kernel.function) {
      Instruction *end = block.getTerminator();
      if (!isa<ReturnInst, UnreachableInst>(end))
        continue;
      end->eraseFromParent();
      b.SetInsertPoint(&block);
      if (any_of(block, [](Instruction &at) { return isCallTo(&at, intrinsic::fail); }))
        b.CreateRetVoid();
      else
        b.CreateBr(done);
    }
    function->splice(done->getIterator(), kernel.function);
    b.SetInsertPoint(done);
    b.CreateStore(b.CreateAdd(loadWord(b, run, offsetof(acc_run, iteration)), b.getInt64(1)),
                  fieldAt(b, run, offsetof(acc_run, iteration)));
  }

  Kernel &kernel;
  Function *function;
  Value *run, *results = nullptr;
  IRBuilder<> b;
  SmallVector<View> views;
  SmallVector<Value *> accumulators;
};

} // namespace

void emitNativeLaunch(Kernel &kernel) {
  UnitWriter unit(*kernel.launch->getModule());
  std::vector<KernelSite> sites = findKernelSites(kernel, unit);
  Function *run = RunBuilder(kernel).build(sites);
  json::Object place{{"file", json::fixUTF8(kernel.file)}, {"line", kernel.line}};
  IRBuilder<> b(kernel.launch);
  callHook(b, "next_kernel", unit.finish(json::Object{{"kernel", std::move(place)}}, {}, {}, run));
  emitLaunchCall(kernel, "", "", 0, {});
}

} // namespace acccluster
