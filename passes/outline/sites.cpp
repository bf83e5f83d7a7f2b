// Finds and removes the front end's markers.
#include "markers.h"
#include "outline/outline.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace acccluster {

int64_t integerOperand(const CallInst *marker, unsigned operand) {
  return cast<ConstantInt>(marker->getArgOperand(operand))->getSExtValue();
}

StringRef textOperand(const CallInst *marker, unsigned operand) {
  StringRef text;
  getConstantStringInfo(marker->getArgOperand(operand), text);
  return text;
}

static SmallVector<CallInst *> callsTo(Module &module, StringRef name) {
  SmallVector<CallInst *> calls;
  if (Function *callee = module.getFunction(name))
    for (User *user : callee->users())
      calls.push_back(cast<CallInst>(user));
  return calls;
}

std::vector<Site> findSites(Module &module) {
  MapVector<std::pair<Function *, int64_t>, Site> sites;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<CallInst>(&instruction);
      if (isCallTo(&instruction, marker::launch))
        sites[{&function, integerOperand(call, 0)}].launch = call;
      else if (isCallTo(&instruction, marker::loop))
        sites[{&function, integerOperand(call, 0)}].loops.push_back(call);
      else if (isCallTo(&instruction, marker::begin))
        sites[{&function, integerOperand(call, 0)}].begin = call;
    }
  std::vector<Site> ordered;
  for (auto &[id, site] : sites)
    ordered.push_back(std::move(site));
  return ordered;
}

void noteArrayNames(Module &module) {
  for (Function &function : module)
    if (function.getIntrinsicID() == Intrinsic::var_annotation)
      for (CallInst *call : callsTo(module, function.getName())) {
        StringRef name = textOperand(call, 1);
        if (!name.consume_front(marker::arrayName))
          continue;
        LLVMContext &context = module.getContext();
        if (auto *array = dyn_cast<AllocaInst>(call->getArgOperand(0)))
          array->setMetadata(marker::arrayName, MDNode::get(context, MDString::get(context, name)));
        call->eraseFromParent();
      }
}

Routines findRoutines(Module &module) {
  Routines routines;
  for (CallInst *call : callsTo(module, marker::routine)) {
    auto *function = cast<Function>(call->getArgOperand(marker::RoutineFunction));
    auto *binding = dyn_cast<Function>(call->getArgOperand(marker::RoutineBinding));
    if (binding || !routines.contains(function))
      routines[function] = binding ? binding : function;
  }
  return routines;
}

// The first block starts with the begin marker. No block has anything after the end marker.
SmallVector<BasicBlock *> blocksOf(const Site &site) {
  BasicBlock *first = site.begin->getParent();
  if (&first->front() != site.begin)
    first = first->splitBasicBlock(site.begin);
  SetVector<BasicBlock *> reached;
  reached.insert(first);
  for (size_t i = 0; i < reached.size(); i++) {
    BasicBlock *block = reached[i];
    auto end = find_if(*block, [](Instruction &at) { return isCallTo(&at, marker::end); });
    if (end == block->end())
      reached.insert_range(successors(block));
    else if (!isa<BranchInst>(end->getNextNode()))
      block->splitBasicBlock(end->getNextNode());
  }
  SmallVector<BasicBlock *> blocks{first};
  for (BasicBlock &block : *first->getParent())
    if (&block != first && reached.contains(&block))
      blocks.push_back(&block);
  return blocks;
}

void eraseHelper(Function *helper) {
  removeFromUsedLists(*helper->getParent(), [&](Constant *used) { return used == helper; });
  helper->removeDeadConstantUsers();
  helper->eraseFromParent();
}

void removeMarkers(Module &module) {
  SetVector<Function *> lists;
  for (CallInst *call : callsTo(module, marker::routine))
    lists.insert(call->getFunction());
  for_each(lists, eraseHelper);
  for (const char *name :
       {marker::launch, marker::loop, marker::begin, marker::end, marker::subscript})
    for (CallInst *call : callsTo(module, name)) {
      if (!call->use_empty())
        call->replaceAllUsesWith(call->getArgOperand(marker::SubscriptValue));
      call->eraseFromParent();
    }
  for (Function &function : make_early_inc_range(module))
    if (function.isDeclaration() && function.use_empty() &&
        (function.getName().starts_with("__acc_") || function.getName().starts_with("acc.")))
      function.eraseFromParent();
}

} // namespace acccluster
