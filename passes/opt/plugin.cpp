// The passes' entry point for opt. It is a library of its own, because opt cannot load Clang's.
#include "abi_check.h"
#include "driver/pass.h"
#include "instrument/instrument.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;
using acccluster::PassOptions;

static bool parsePipeline(StringRef name, ModulePassManager &passes,
                          ArrayRef<PassBuilder::PipelineElement>) {
  if (name == "acccluster-instrument") {
    passes.addPass(acccluster::InstrumentPass(/*onlyIfAsked=*/false));
    return true;
  }
  auto stage = StringSwitch<std::optional<PassOptions::Stage>>(name)
                   .Case("acccluster-outline", PassOptions::Outline)
                   .Case("acccluster-footprints", PassOptions::Footprints)
                   .Case("acccluster-schedule", PassOptions::Schedule)
                   .Cases({"acccluster-opencl", "acccluster"}, PassOptions::All)
                   .Default(std::nullopt);
  if (stage)
    passes.addPass(acccluster::KernelPass({*stage, name == "acccluster-opencl", nullptr}));
  return stage.has_value();
}

// Clang loads it too, with -fpass-plugin, when it optimises in a process of its own for
// -save-temps.
static void registerPasses(PassBuilder &builder) {
  builder.registerPipelineParsingCallback(parsePipeline);
  builder.registerPipelineStartEPCallback([](ModulePassManager &passes, OptimizationLevel) {
    passes.addPass(acccluster::KernelPass({}));
    passes.addPass(acccluster::InstrumentPass(/*onlyIfAsked=*/true));
    passes.addPass(acccluster::AbiCheckPass());
  });
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "acccluster", "1", registerPasses};
}
