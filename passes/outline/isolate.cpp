#include "markers.h"
#include "outline/defer.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace acccluster {

// What the launch takes from the function round it. Variables that it does not capture are its own.
static SetVector<Value *> inputsOf(const Site &site, ArrayRef<BasicBlock *> blocks) {
  SetVector<Value *> inputs;
  for (Value *operand : site.launch->args())
    if (!isa<Constant>(operand))
      inputs.insert(operand);
  SmallPtrSet<BasicBlock *, 16> inside(llvm::from_range, blocks);
  for (BasicBlock *block : blocks)
    for (Instruction &instruction : *block)
      for (Value *operand : instruction.operands()) {
        auto *definition = dyn_cast<Instruction>(operand);
        if (isa<Argument>(operand) || (definition && !isa<AllocaInst>(definition) &&
                                       !inside.contains(definition->getParent())))
          inputs.insert(operand);
      }
  return inputs;
}

static void callWithRecord(CallInst *launch, Function *callee, ArrayRef<Value *> inputs) {
  BasicBlock &entry = launch->getFunction()->getEntryBlock();
  IRBuilder<> b(launch);
  Value *record = IRBuilder<>(&entry, entry.begin())
                      .CreateAlloca(ArrayType::get(b.getInt64Ty(), inputs.size()));
  for (auto [i, input] : enumerate(inputs))
    b.CreateStore(input, b.CreateConstGEP1_64(b.getInt64Ty(), record, i));
  b.CreateCall(callee, record);
}

static void returnAfterIteration(ArrayRef<BasicBlock *> blocks, ValueToValueMapTy &copies) {
  for (BasicBlock *original : blocks) {
    auto *block = cast<BasicBlock>(copies[original]);
    if (none_of(*block, [](Instruction &at) { return isCallTo(&at, marker::end); }))
      continue;
    for (BasicBlock *next : successors(block))
      next->removePredecessor(block);
    block->getTerminator()->eraseFromParent();
    ReturnInst::Create(block->getContext(), block);
  }
}

// Cloning the whole function, and then cutting it down, gives the copy debug scopes of its own.
Function *isolateLaunch(const Site &site, const Twine &name) {
  Function *host = site.launch->getFunction();
  SmallVector<BasicBlock *> blocks = blocksOf(site);
  SetVector<Value *> inputs = inputsOf(site, blocks);
  IRBuilder<> b(host->getContext());
  Function *stub = Function::Create(FunctionType::get(b.getVoidTy(), {b.getPtrTy()}, false),
                                    GlobalValue::ExternalLinkage, name, host->getParent());
  ValueToValueMapTy copies;
  for (Argument &parameter : host->args())
    copies[&parameter] = PoisonValue::get(parameter.getType());
  b.SetInsertPoint(BasicBlock::Create(b.getContext(), "", stub));
  SmallVector<Value *> loaded;
  for (auto [i, input] : enumerate(inputs)) {
    loaded.push_back(
        b.CreateLoad(input->getType(), b.CreateConstGEP1_64(b.getInt64Ty(), stub->getArg(0), i)));
    copies[input] = loaded.back();
  }
  SmallVector<ReturnInst *> returns;
  CloneFunctionInto(stub, host, copies, CloneFunctionChangeType::GlobalChanges, returns);
  stub->setAttributes({});
  stub->setCallingConv(CallingConv::C);
  stub->setSection("");

  for (auto [input, value] : zip(inputs, loaded))
    if (Value *copy = copies[input]; copy != value)
      copy->replaceAllUsesWith(value);
  auto moveHere = [&](Instruction *original) {
    if (auto *copy = cast<Instruction>(copies[original]); copy->getParent() != b.GetInsertBlock())
      copy->moveBefore(*b.GetInsertBlock(), b.GetInsertBlock()->end());
  };
  for (Instruction &instruction : host->getEntryBlock())
    if (auto *variable = dyn_cast<AllocaInst>(&instruction); variable && variable->isStaticAlloca())
      moveHere(variable);
  moveHere(site.launch);
  for_each(site.loops, moveHere);
  returnAfterIteration(blocks, copies);
  BasicBlock *done = BasicBlock::Create(b.getContext(), "", stub);
  ReturnInst::Create(b.getContext(), done);
  b.CreateCondBr(b.CreateIsNull(stub->getArg(0)), cast<BasicBlock>(copies[blocks[0]]), done);
  removeUnreachableBlocks(*stub);
  for (BasicBlock &block : *stub)
    for (Instruction &instruction : block)
      instruction.dropDbgRecords();

  callWithRecord(site.launch, stub, inputs.getArrayRef());
  return stub;
}

} // namespace acccluster
