#include "simplify.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace acccluster {

Analyses::Analyses(Function &function) : function(function) {
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
}

// SimplifyCFG leaves one wherever it removes a branch to unreachable code, and OpenCL C has none.
static void dropAssumptions(Function &function) {
  SmallVector<WeakTrackingVH> conditions;
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (isa<AssumeInst>(instruction)) {
      if (isa<Instruction>(instruction.getOperand(0)))
        conditions.emplace_back(instruction.getOperand(0));
      instruction.eraseFromParent();
    }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(conditions);
}

void Analyses::run(StringRef pipeline) {
  FunctionPassManager passes;
  cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(function, functions);
  dropAssumptions(function);
}

void simplify(Function &function) {
  Analyses(function).run("lower-expect,sroa,instsimplify,simplifycfg,sroa,early-cse<memssa>,"
                         "lower-constant-intrinsics,scalarizer,instsimplify,simplifycfg,adce,"
                         "loop-simplify");
}

} // namespace acccluster
