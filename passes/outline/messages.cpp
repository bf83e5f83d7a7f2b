// Readies a kernel that calls MPI. Each call becomes an intrinsic that takes words, and what an
// iteration keeps in memory of its own moves to its frame, where it outlasts a launch.
#include "message_calls.h"
#include "outline/outline.h"
#include "roots.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace acccluster {
namespace {

// Stands in for the host's access while analysis runs, as it must know which arrays change.
void touchAnywhere(IRBuilder<> &b, Value *buffer, bool writes) {
  Value *place = b.CreatePtrAdd(buffer, callIntrinsic(b, intrinsic::anywhere, b.getInt64Ty(), {}));
  if (writes)
    b.CreateStore(b.getInt8(0), place);
  else
    callIntrinsic(b, intrinsic::anywhere, b.getInt64Ty(), b.CreateLoad(b.getInt8Ty(), place));
}

// Not MPI_STATUS_IGNORE or the like.
bool isData(Value *pointer) {
  return any_of(rootsOf(pointer), [](Value *root) {
    return !isa<ConstantExpr>(root) || !cast<ConstantExpr>(root)->isCast();
  });
}

std::string refusalOf(const Kernel &kernel, CallInst *call, const MessageCall &message) {
  if (kernel.mayKeepOrder())
    return "is in a loop that is not promised to be independent; mark that loop 'independent' or "
           "'seq'";
  if (message.isCollective() && !(kernel.loops[0].flags & ACC_SERIAL))
    return "is collective, so it cannot be in a parallel loop; call it once, outside the loop";
  for (Value *argument : call->args())
    for (Value *root : argument->getType()->isPointerTy() ? rootsOf(argument) : Roots()) {
      std::optional<size_t> array = kernel.numberOf(root, Parameter::Array);
      if (kernel.numberOf(root, Parameter::Accumulator) ||
          (array && (kernel.arrays[*array].flags & ACC_REDUCED)))
        return "cannot take a variable that its loop reduces; pass it another";
    }
  return "";
}

// Each use asks for the frame, so an iteration that reaches none of them takes none.
void moveToFrame(AllocaInst *local, Value *frames, int64_t offset) {
  DenseMap<Instruction *, Value *> addresses;
  for (Use &use : make_early_inc_range(local->uses())) {
    auto *user = cast<Instruction>(use.getUser());
    if (auto *merge = dyn_cast<PHINode>(user))
      user = merge->getIncomingBlock(use)->getTerminator();
    IRBuilder<> b(user);
    Value *&address = addresses[user];
    if (!address)
      address =
          b.CreatePtrAdd(frames, b.CreateAdd(callIntrinsic(b, intrinsic::frame, b.getInt64Ty(), {}),
                                             b.getInt64(offset)));
    use.set(address);
  }
  local->eraseFromParent();
}

} // namespace

bool lowerMessageCall(Kernel &kernel, CallInst *call, StringRef name) {
  if (!name.starts_with("MPI_"))
    return false;
  const MessageCall *message = findMessageCall(name, call->arg_size());
  std::string refusal = message ? refusalOf(kernel, call, *message)
                                : "cannot be called in a compute region; only MPI_Send, MPI_Recv, "
                                  "MPI_Sendrecv, MPI_Barrier, MPI_Bcast and MPI_Allreduce can";
  if (!refusal.empty()) {
    kernel.error(call, "'" + name + "' " + refusal);
    return true;
  }
  IRBuilder<> b(call);
  SmallVector<Value *> words{b.getInt64(message->kind), b.getInt64(kernel.lineOf(call))};
  for (auto [n, argument] : enumerate(call->args())) {
    if (!argument->getType()->isPointerTy()) {
      words.push_back(b.CreateSExt(argument, b.getInt64Ty()));
      continue;
    }
    words.push_back(b.CreatePtrToInt(argument, b.getInt64Ty()));
    if (((message->reads | message->writes) >> n & 1) && isData(argument))
      touchAnywhere(b, argument, message->writes >> n & 1);
  }
  callIntrinsic(b, intrinsic::message, b.getVoidTy(), words)
      ->setMemoryEffects(MemoryEffects::unknown());
  // A call that fails ends the job.
  call->replaceAllUsesWith(Constant::getNullValue(call->getType()));
  call->eraseFromParent();
  kernel.callsMpi = true;
  return true;
}

void moveLocalsToFrames(Kernel &kernel) {
  if (!kernel.callsMpi)
    return;
  IRBuilder<> b(kernel.launch->getContext());
  Constant *address = ConstantExpr::getIntToPtr(b.getInt64(ACC_FRAMES_ADDRESS), b.getPtrTy());
  Value *frames =
      kernel.array(kernel.addArray("private variables", {0, address, nullptr, ACC_FRAMES}));
  SmallVector<AllocaInst *> locals;
  for (Instruction &instruction : instructions(kernel.function))
    if (auto *local = dyn_cast<AllocaInst>(&instruction))
      locals.push_back(local);
  b.SetInsertPoint(kernel.function->getEntryBlock().begin());
  touchAnywhere(b, frames, true);
  kernel.frameBytes = sizeof(acc_request);
  for (AllocaInst *local : locals) {
    std::optional<TypeSize> bytes = local->getAllocationSize(local->getDataLayout());
    if (!bytes || holdsPointers(local))
      return kernel.error(local, "a kernel that calls MPI cannot have a private array of pointers, "
                                 "nor one without a constant size");
    moveToFrame(local, frames, kernel.addToFrame(*bytes));
  }
}

} // namespace acccluster
