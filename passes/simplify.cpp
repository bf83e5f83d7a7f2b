#include "simplify.h"

using namespace llvm;

namespace acccluster {

Analyses::Analyses(Function &function) : function(function) {
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
}

void Analyses::run(StringRef pipeline) {
  FunctionPassManager passes;
  cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(function, functions);
}

void simplify(Function &function) {
  Analyses(function).run("lower-expect,sroa,instsimplify,simplifycfg,sroa,early-cse<memssa>,"
                         "lower-constant-intrinsics,scalarizer,instsimplify,simplifycfg,adce,"
                         "loop-simplify");
}

} // namespace acccluster
