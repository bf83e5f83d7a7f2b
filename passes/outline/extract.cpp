// Copies the code between a launch's begin and end markers into a function of its own.
#include "markers.h"
#include "outline/outline.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace acccluster {
namespace {

Type *storageType(LLVMContext &context, int64_t type) {
  if (type == ACC_FLOAT)
    return Type::getFloatTy(context);
  if (type == ACC_DOUBLE)
    return Type::getDoubleTy(context);
  return Type::getIntNTy(context, type == ACC_BOOL ? 8 : 8 << (type - ACC_INT8) / 2);
}

class Extractor {
public:
  Extractor(const Site &site, Kernel &kernel)
      : site(site), kernel(kernel), host(site.launch), entry(site.launch->getContext()) {}

  GlobalNotes extract() {
    kernel.launch = site.launch;
    kernel.file = textOperand(site.launch, marker::LaunchFile);
    kernel.line = integerOperand(site.launch, marker::LaunchLine);
    kernel.function = Function::Create(
        FunctionType::get(entry.getVoidTy(), false), GlobalValue::ExternalLinkage,
        site.launch->getFunction()->getName() + ".kernel", site.launch->getModule());
    entry.SetInsertPoint(BasicBlock::Create(entry.getContext(), "entry", kernel.function));
    addLoops();
    for (unsigned at = marker::LaunchCaptures; at < site.launch->arg_size();
         at += marker::CaptureOperands)
      capture(at);
    copyBlocks();
    return std::move(notes);
  }

private:
  // The kernel's own variable, in place of the one at `address`.
  void holdInVariable(Value *address, Value *value) {
    AllocaInst *variable = entry.CreateAlloca(value->getType());
    entry.CreateStore(value, variable);
    copies[address] = variable;
  }

  void addLoops() {
    for (CallInst *loop : site.loops) {
      auto *index = cast<AllocaInst>(loop->getArgOperand(marker::LoopAddress));
      size_t number = kernel.addLoop(textOperand(loop, marker::LoopName), index->getAllocatedType(),
                                     {0, integerOperand(loop, marker::LoopFlags),
                                      integerOperand(loop, marker::LoopStep), loop->getDebugLoc(),
                                      integerOperand(loop, marker::LoopIsSigned) != 0});
      holdInVariable(index, kernel.index(number));
    }
    if (site.loops.empty())
      kernel.addLoop("once", entry.getInt32Ty(), {0, ACC_SERIAL, 1, site.launch->getDebugLoc()});
  }

  void capture(unsigned at) {
    StringRef name = textOperand(site.launch, at + marker::CaptureName);
    Value *address = site.launch->getArgOperand(at + marker::CaptureAddress);
    int64_t detail = integerOperand(site.launch, at + marker::CaptureDetail);
    KernelArray array{0, address, site.launch->getArgOperand(at + marker::CaptureBytes), detail};
    switch (integerOperand(site.launch, at + marker::CaptureKind)) {
    case marker::Value: {
      Type *type = storageType(entry.getContext(), detail);
      size_t number = kernel.addScalar(name, type, host.CreateLoad(type, address));
      return holdInVariable(address, kernel.scalar(number));
    }
    case marker::ArrayReduction:
      array.flags = ACC_REDUCED;
      array.reducer = marker::reducerOf(detail);
      array.type = marker::typeOf(detail);
      [[fallthrough]];
    case marker::Pointer:
      array.host = host.CreateLoad(host.getPtrTy(), address);
      return holdInVariable(address, kernel.array(kernel.addArray(name, array)));
    case marker::Reduction: {
      size_t number = kernel.addReduction(
          name, {0, address, marker::reducerOf(detail), marker::typeOf(detail)});
      copies[address] = kernel.function->getArg(kernel.reductions[number].parameter);
      return;
    }
    default:
      // A called function may use the same global, so globals wait until after inlining.
      if (auto *global = dyn_cast<GlobalVariable>(address))
        notes[global] = {name.str(), detail};
      else
        copies[address] = kernel.array(kernel.addArray(name, array));
    }
  }

  void copyBlocks() {
    SmallVector<BasicBlock *> originals = blocksOf(site), blocks;
    for (BasicBlock *original : originals) {
      blocks.push_back(CloneBasicBlock(original, copies, "", kernel.function));
      copies[original] = blocks.back();
    }
    for (BasicBlock *block : blocks)
      tidy(block);
    for (BasicBlock *block : blocks)
      for (Instruction &instruction : *block)
        for (Value *operand : instruction.operands())
          if (isa<Instruction, Argument>(operand) && !copies.count(operand))
            import(operand);
    for (BasicBlock *block : blocks)
      for (Instruction &instruction : *block)
        RemapInstruction(&instruction, copies, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
    entry.CreateBr(blocks[0]);
  }

  void tidy(BasicBlock *block) {
    for (Instruction &instruction : make_early_inc_range(*block)) {
      instruction.dropDbgRecords();
      if (isCallTo(&instruction, marker::begin) || instruction.isLifetimeStartOrEnd()) {
        instruction.eraseFromParent();
      } else if (isCallTo(&instruction, marker::end)) {
        block->erase(instruction.getIterator(), block->end());
        ReturnInst::Create(block->getContext(), block);
        break;
      }
    }

    for (PHINode &merge : block->phis())
      merge.removeIncomingValueIf(
          [&](unsigned i) { return !copies.count(merge.getIncomingBlock(i)); });
  }

  // What the front end did not capture: the iteration's own variables, and the sizes of arrays.
  void import(Value *outer) {
    if (auto *variable = dyn_cast<AllocaInst>(outer); variable && variable->isStaticAlloca())
      copies[outer] = entry.Insert(variable->clone(), variable->getName());
    else if (outer->getType()->isIntegerTy())
      copies[outer] = kernel.scalar(kernel.addScalar("", outer->getType(), outer));
    else
      report_fatal_error("acccluster: a kernel uses a value that the front end did not capture");
  }

  const Site &site;
  Kernel &kernel;
  IRBuilder<> host, entry;
  ValueToValueMapTy copies; // follows arguments as the kernel gains parameters
  GlobalNotes notes;
};

} // namespace

GlobalNotes extractKernel(const Site &site, Kernel &kernel) {
  return Extractor(site, kernel).extract();
}

} // namespace acccluster
