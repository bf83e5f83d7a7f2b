#include "driver/pass.h"

#include "analysis/analysis.h"
#include "instrument/instrument.h"
#include "opencl/source.h"
#include "outline/defer.h"
#include "schedule/forms.h"
#include "schedule/resume.h"
#include "schedule/schedule.h"
#include "simplify.h"

using namespace llvm;

namespace acccluster {
namespace {

void outline(const Site &site, const Routines &routines, Kernel &kernel) {
  GlobalNotes notes = extractKernel(site, kernel);
  auto clean = [](Kernel &k) { simplify(*k.function); };
  const std::function<void(Kernel &)> steps[] = {
      [&](Kernel &k) { inlineCalls(k, routines); },
      clean,
      lowerLibraryCalls,
      clean,
      lowerMemoryCalls,
      [&](Kernel &k) { lowerGlobals(k, notes); },
      moveLocalsToFrames,
      lowerPointers,
      clean,
      lowerPrivateArrays,
  };
  for (const auto &step : steps)
    if (!kernel.failed)
      step(kernel);
  kernel.checkWordCount();
}

void print(Kernel &kernel, const PassOptions &options) {
  Function *forOverlap = scheduleVariant(kernel, /*disjoint=*/false);
  Function *usual = scheduleVariant(kernel, /*disjoint=*/true);
  std::string sourceForOverlap = printSource(kernel, {forOverlap});
  Forms forms = kernel.callsMpi ? Forms{usual} : findForms(kernel, *usual);
  std::string source = printSource(kernel, forms);
  if (options.dumpOpenCL && !kernel.failed)
    errs() << "// OpenCL C for " << kernel.file << ":" << kernel.line << "\n" << source;
  emitLaunchCall(kernel, source, sourceForOverlap, privateBytesOf(*usual), forms.specialties);
  forOverlap->eraseFromParent();
  usual->eraseFromParent();
  if (forms.team.function)
    forms.team.function->eraseFromParent();
}

void compile(const Site &site, const Routines &routines, const PassOptions &options) {
  Kernel kernel;
  outline(site, routines, kernel);
  if (kernel.failed) {
    kernel.function->eraseFromParent();
    return;
  }
  if (options.lastStage == PassOptions::Outline)
    return;
  Summary summary = analyse(kernel, options.onNarrowHint, options.instrument);
  if (options.lastStage == PassOptions::Footprints)
    return printFootprints(kernel, outs());
  assignAxes(kernel, summary.contiguity);
  explain(kernel);
  if (kernel.callsMpi && !kernel.failed)
    makeResumable(kernel);
  if (options.lastStage == PassOptions::Schedule)
    scheduleVariant(kernel, /*disjoint=*/true);
  else if (!kernel.failed)
    options.instrument ? emitNativeLaunch(kernel) : print(kernel, options);
  kernel.function->eraseFromParent();
}

} // namespace

PreservedAnalyses KernelPass::run(Module &module, ModuleAnalysisManager &) {
  options.instrument = wantsInstrumentation(module);
  noteArrayNames(module);
  std::vector<Site> sites = findSites(module);
  Routines routines = findRoutines(module);
  if (sites.empty() && routines.empty())
    return PreservedAnalyses::none();
  if (!options.isLinking)
    deferToLinking(module, routines, sites);
  for (const Site &site : sites)
    compile(site, routines, options);
  removeMarkers(module);
  return PreservedAnalyses::none();
}

} // namespace acccluster
