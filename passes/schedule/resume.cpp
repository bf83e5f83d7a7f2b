#include "schedule/resume.h"

#include "markers.h"
#include "roots.h"
#include "simplify.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace acccluster {
namespace {

enum MessageOperand { MessageKind, MessageLine, MessageWords };

SmallVector<Instruction *> callsTo(Function &function, StringRef name) {
  SmallVector<Instruction *> calls;
  for (Instruction &instruction : instructions(function))
    if (isCallTo(&instruction, name))
      calls.push_back(&instruction);
  return calls;
}

void eraseWithUsers(Instruction *instruction) {
  while (!instruction->use_empty())
    eraseWithUsers(instruction->user_back());
  instruction->eraseFromParent();
}

// Takes away what stood in for the host's accesses, and notes the arrays that have no others.
void removeStandIns(Kernel &kernel) {
  SmallVector<Instruction *> calls = callsTo(*kernel.function, intrinsic::anywhere);
  for (Value *call : SmallVector<WeakVH>(calls.begin(), calls.end()))
    if (call)
      eraseWithUsers(cast<Instruction>(call));
  SmallPtrSet<Value *, 8> accessed;
  for (Instruction &instruction : instructions(kernel.function))
    if (Value *pointer = accessedPointer(&instruction))
      accessed.insert_range(rootsOf(pointer));
  for (auto [n, array] : enumerate(kernel.arrays))
    if (!accessed.contains(kernel.array(n)))
      array.flags |= ACC_ONLY_MESSAGES;
}

// Returns the first of the new scalars: each loop's bounds, and the two that abi.h describes.
size_t addScalars(Kernel &kernel) {
  IRBuilder<> host(kernel.launch);
  Type *word = host.getInt64Ty();
  Value *bounds = kernel.launch->getArgOperand(marker::LaunchBounds);
  size_t first = kernel.scalars.size();
  for (size_t n = 0; n < kernel.loops.size() * ACC_WORDS_PER_LOOP; n++)
    kernel.addScalar("", word, host.CreateLoad(word, host.CreateConstGEP1_64(word, bounds, n)));
  kernel.addScalar("room", word, nullptr);
  kernel.addScalar("resumed", word, nullptr);
  return first;
}

class Resumer {
public:
  explicit Resumer(Kernel &kernel)
      : kernel(kernel), firstBound(addScalars(kernel)), b(kernel.function->getContext()) {
    for (auto [n, array] : enumerate(kernel.arrays))
      if (array.flags & ACC_FRAMES)
        frames = kernel.array(n);
  }

  void rewrite() {
    for (Instruction *call : callsTo(*kernel.function, intrinsic::message)) {
      calls.push_back(cast<CallInst>(call));
      resumptions.push_back(call->getParent()->splitBasicBlock(call->getNextNode()));
      b.SetInsertPoint(call);
      callIntrinsic(b, intrinsic::frame, b.getInt64Ty(), {});
    }
    copyIndices();
    reloadPartialResults(kernel, resumptions);
    splitPointers(kernel);
    addEntry();
    demoteValues();
    for (Instruction *call : callsTo(*kernel.function, intrinsic::frame))
      takeFrame(call);
    addDispatcher();
    for (size_t n = 0; n < calls.size(); n++)
      suspend(n);
    Analyses(*kernel.function).run("sroa,instsimplify,adce");
  }

private:
  struct Kept {
    AllocaInst *variable;
    int64_t offset;
  };

  BasicBlock *newBlock() { return BasicBlock::Create(b.getContext(), "", kernel.function); }
  Value *lastScalar(size_t back) const { return kernel.scalar(kernel.scalars.size() - 1 - back); }
  Value *inFrame(int64_t offset) {
    return b.CreatePtrAdd(
        frames, b.CreateAdd(b.CreateLoad(b.getInt64Ty(), frameOffset), b.getInt64(offset)));
  }
  void useFrame(Value *number) {
    b.CreateStore(b.CreateAdd(b.CreateMul(number, b.getInt64(kernel.frameBytes)),
                              b.getInt64(ACC_FRAMES_HEADER)),
                  frameOffset);
  }
  void goOnIf(Value *condition) {
    BasicBlock *next = newBlock();
    b.CreateCondBr(condition, next, idle);
    b.SetInsertPoint(next);
  }

  // A later launch has other indices, so the first one's are kept like any value.
  void copyIndices() {
    b.SetInsertPoint(kernel.function->getEntryBlock().begin());
    for (size_t loop = 0; loop < kernel.loops.size(); loop++) {
      Value *copy = b.CreateFreeze(kernel.index(loop));
      kernel.index(loop)->replaceUsesWithIf(copy, [&](Use &use) { return use.getUser() != copy; });
    }
  }

  // Its place among this launch's iterations.
  Value *numberIteration() {
    Value *number = b.getInt64(0);
    for (size_t loop = 0; loop < kernel.loops.size(); loop++) {
      auto bound = [&](size_t word) {
        return kernel.scalar(firstBound + loop * ACC_WORDS_PER_LOOP + word);
      };
      Value *index = kernel.index(loop), *isDownward = b.CreateIsNeg(bound(1));
      auto forwards = [&](Value *v) { return b.CreateSelect(isDownward, b.CreateNeg(v), v); };
      Value *distance = forwards(b.CreateSub(index, b.CreateTrunc(bound(0), index->getType())));
      number =
          b.CreateAdd(b.CreateMul(number, bound(2)),
                      b.CreateUDiv(b.CreateZExt(distance, b.getInt64Ty()), forwards(bound(1))));
    }
    return number;
  }

  void addEntry() {
    start = &kernel.function->getEntryBlock();
    entry = BasicBlock::Create(b.getContext(), "", kernel.function, start);
    b.SetInsertPoint(entry);
    frameOffset = b.CreateAlloca(b.getInt64Ty());
    b.CreateStore(b.getInt64(0), frameOffset);
    b.CreateBr(start);
    ReturnInst::Create(b.getContext(), idle = newBlock());
  }

  // If there is no room, the host sees that from the count and ends the job.
  void takeFrame(Instruction *call) {
    BasicBlock *before = call->getParent(), *after = before->splitBasicBlock(call),
               *taking = newBlock();
    before->getTerminator()->eraseFromParent();
    b.SetInsertPoint(before);
    b.CreateCondBr(b.CreateIsNull(b.CreateLoad(b.getInt64Ty(), frameOffset)), taking, after);
    b.SetInsertPoint(taking);
    Value *number = b.CreateZExt(
        b.CreateAtomicRMW(AtomicRMWInst::Add, frames, b.getInt32(1), {}, AtomicOrdering::Monotonic),
        b.getInt64Ty());
    goOnIf(b.CreateICmpULT(number, lastScalar(1)));
    useFrame(number);
    b.CreateStore(numberIteration(), inFrame(offsetof(acc_request, iteration)));
    b.CreateStore(b.getInt64(ACC_FINISHED), inFrame(offsetof(acc_request, call)));
    b.CreateStore(b.getInt64(0), inFrame(offsetof(acc_request, is_held)));
    b.CreateBr(after);
    b.SetInsertPoint(call);
    call->replaceAllUsesWith(b.CreateLoad(b.getInt64Ty(), frameOffset));
    call->eraseFromParent();
  }

  // With every value that leaves its block in a variable, control may go anywhere.
  void demoteValues() {
    SmallVector<std::pair<Instruction *, SmallVector<BasicBlock *>>> values;
    SmallVector<PHINode *> merges;
    for (Instruction &instruction : instructions(kernel.function)) {
      if (auto *merge = dyn_cast<PHINode>(&instruction))
        merges.push_back(merge);
      if (instruction.getParent() != entry &&
          (instruction.isUsedOutsideOfBlock(instruction.getParent()) ||
           any_of(instruction.users(), IsaPred<PHINode>)))
        values.emplace_back(&instruction, liveAt(instruction, resumptions));
    }
    for (auto &[value, places] : values) {
      Kept own{DemoteRegToStack(*value), 0};
      if (!places.empty())
        own.offset = kernel.addToFrame(*own.variable->getAllocationSize(value->getDataLayout()));
      for (BasicBlock *place : places)
        kept[place].push_back(own);
    }
    for (PHINode *merge : merges)
      DemotePHIToStack(merge);
  }

  // Drivers have crashed on jumps into loops. So a loop that holds a call is no loop any more: its
  // header is one more place that the dispatcher leads to.
  void addDispatcher() {
    LoopInfo loops{DominatorTree(*kernel.function)};
    SmallSetVector<BasicBlock *, 8> headers;
    for (BasicBlock *resumption : resumptions)
      for (const Loop *loop = loops[resumption]; loop; loop = loop->getParentLoop())
        headers.insert(loop->getHeader());
    BasicBlock *hub = newBlock();
    b.SetInsertPoint(hub);
    PHINode *next = b.CreatePHI(b.getInt64Ty(), 1 + headers.size());
    dispatcher = b.CreateSwitch(next, idle);
    dispatcher->addCase(b.getInt64(0), start);
    for (auto [n, header] : enumerate(headers)) {
      BasicBlock *detour = newBlock();
      header->replaceAllUsesWith(detour);
      BranchInst::Create(hub, detour);
      next->addIncoming(b.getInt64(calls.size() + 1 + n), detour);
      dispatcher->addCase(b.getInt64(calls.size() + 1 + n), header);
    }
    enterDispatcher(next);
  }

  void enterDispatcher(PHINode *next) {
    BasicBlock *resuming = newBlock();
    entry->getTerminator()->eraseFromParent();
    b.SetInsertPoint(entry);
    b.CreateCondBr(b.CreateIsNull(lastScalar(0)), next->getParent(), resuming);
    next->addIncoming(b.getInt64(0), entry);
    b.SetInsertPoint(resuming);
    Value *number = numberIteration();
    goOnIf(b.CreateICmpULT(number, lastScalar(0)));
    useFrame(number);
    goOnIf(b.CreateIsNull(b.CreateLoad(b.getInt64Ty(), inFrame(offsetof(acc_request, is_held)))));
    next->addIncoming(b.CreateLoad(b.getInt64Ty(), inFrame(offsetof(acc_request, call))),
                      b.GetInsertBlock());
    b.CreateStore(b.getInt64(ACC_FINISHED), inFrame(offsetof(acc_request, call)));
    b.CreateBr(next->getParent());
  }

  void suspend(size_t n) {
    CallInst *call = calls[n];
    auto constant = [&](unsigned at) {
      return cast<ConstantInt>(call->getArgOperand(at))->getSExtValue();
    };
    kernel.messages.push_back({constant(MessageKind), constant(MessageLine)});
    call->getParent()->getTerminator()->eraseFromParent();
    b.SetInsertPoint(call->getParent());
    b.CreateStore(b.getInt64(n + 1), inFrame(offsetof(acc_request, call)));
    for (auto [at, word] : enumerate(drop_begin(call->args(), MessageWords)))
      b.CreateStore(word, inFrame(offsetof(acc_request, arguments) + at * sizeof(int64_t)));
    for (auto [variable, offset] : kept[resumptions[n]])
      b.CreateStore(b.CreateLoad(variable->getAllocatedType(), variable), inFrame(offset));
    b.CreateRetVoid();
    call->eraseFromParent();

    b.SetInsertPoint(newBlock());
    dispatcher->addCase(b.getInt64(n + 1), b.GetInsertBlock());
    for (auto [variable, offset] : kept[resumptions[n]])
      b.CreateStore(b.CreateLoad(variable->getAllocatedType(), inFrame(offset)), variable);
    b.CreateBr(resumptions[n]);
  }

  Kernel &kernel;
  size_t firstBound;
  IRBuilder<> b;
  SmallVector<CallInst *> calls;
  SmallVector<BasicBlock *> resumptions; // what follows each call
  DenseMap<BasicBlock *, SmallVector<Kept>> kept;
  BasicBlock *entry = nullptr, *start = nullptr, *idle = nullptr;
  Value *frames = nullptr;
  AllocaInst *frameOffset = nullptr; // 0 until the iteration has a frame
  SwitchInst *dispatcher = nullptr;
};

} // namespace

void makeResumable(Kernel &kernel) {
  removeStandIns(kernel);
  Resumer(kernel).rewrite();
  kernel.checkWordCount();
}

} // namespace acccluster
