// Finishes the kernels of a linked program that call routines of other files, and writes their
// launches as bitcode for acc-cc to link in.
#include "acccluster/device_code.h"
#include "driver/pass.h"
#include "instrument/instrument.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace {

cl::opt<std::string> output(cl::Positional, cl::Required, cl::desc("<output>"));
cl::opt<std::string> program(cl::Positional, cl::Required, cl::desc("<program>"));
cl::list<std::string> libraries(cl::Positional, cl::desc("<shared libraries>"));
cl::opt<bool> dumpOpenCL("dump-opencl"), remarks("Rpass"), missedRemarks("Rpass-missed");

ExitOnError check("acc-cc: error: ");

struct Printer : DiagnosticHandler {
  bool isPassedOptRemarkEnabled(StringRef pass) const override {
    return remarks && pass == "acccluster";
  }
  bool isMissedOptRemarkEnabled(StringRef pass) const override {
    return missedRemarks && pass == "acccluster";
  }

  bool handleDiagnostics(const DiagnosticInfo &diagnostic) override {
    const char *level = LLVMContext::getDiagnosticMessagePrefix(diagnostic.getSeverity());
    if (const auto *error = dyn_cast<DiagnosticInfoUnsupported>(&diagnostic))
      errs() << error->getLocationStr() << ": " << level << ": " << error->getMessage() << "\n";
    else if (const auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&diagnostic);
             remark && remark->isEnabled())
      errs() << remark->getLocationStr() << ": " << level << ": " << remark->getMsg() << "\n";
    else
      return remark != nullptr;
    return true;
  }
};

bool isLaunch(const Function &function) {
  return function.getName().starts_with(ACC_LAUNCH_PREFIX);
}

void linkRecords(StringRef records, StringRef path, Module &all) {
  constexpr size_t headerBytes = ACC_TAG_BYTES + sizeof(uint64_t);
  while (!(records = records.ltrim('\0')).empty()) {
    if (records.size() < headerBytes ||
        (!records.starts_with(ACC_TAG_ROUTINES) && !records.starts_with(ACC_TAG_LAUNCHES)))
      check(createStringError("the device code in " + path +
                              " is damaged, or from a newer acccluster"));
    StringRef bitcode =
        records.substr(headerBytes, support::endian::read64le(records.data() + ACC_TAG_BYTES));
    records = records.drop_front(headerBytes + bitcode.size());
    std::unique_ptr<Module> part = check(parseBitcodeFile({bitcode, path}, all.getContext()));
    // A library's own launches were finished when it was linked.
    for (Function &function : make_early_inc_range(*part))
      if (isLaunch(function) && path != program)
        function.eraseFromParent();
    if (Linker::linkModules(all, std::move(part)))
      check(createStringError("cannot combine the device code in " + path));
  }
}

void linkFile(StringRef path, Module &all) {
  Expected<object::OwningBinary<object::ObjectFile>> file =
      object::ObjectFile::createObjectFile(path);
  // Some of what a linker takes for a library is a script.
  if (!file && path != program)
    return consumeError(file.takeError());
  object::OwningBinary<object::ObjectFile> binary = check(std::move(file));
  for (const object::SectionRef &section : binary.getBinary()->sections())
    if (check(section.getName()) == ACC_DEVICE_CODE_SECTION)
      linkRecords(check(section.getContents()), path, all);
}

// The program has its own copy of everything else.
void keepOnlyLaunches(Module &all) {
  for (Function &function : all) {
    if (!isLaunch(function)) {
      if (!function.getName().starts_with(acccluster::addedPrefix))
        function.deleteBody();
      continue;
    }
    cast<BranchInst>(function.getEntryBlock().getTerminator())
        ->setCondition(ConstantInt::getFalse(all.getContext()));
    removeUnreachableBlocks(function);
    function.setLinkage(GlobalValue::ExternalLinkage);
    function.setVisibility(GlobalValue::HiddenVisibility);
  }
  StripDebugInfo(all);
  all.setPICLevel(PICLevel::BigPIC);
}

} // namespace

int main(int argc, char **argv) {
  cl::ParseCommandLineOptions(argc, argv);
  LLVMContext context;
  context.setDiagnosticHandler(std::make_unique<Printer>());
  Module all("launches", context);
  linkFile(program, all);
  for (const std::string &library : libraries)
    linkFile(library, all);

  ModuleAnalysisManager analyses;
  acccluster::KernelPass({acccluster::PassOptions::All, dumpOpenCL, nullptr, /*isLinking=*/true})
      .run(all, analyses);
  if (context.getDiagHandlerPtr()->HasErrors)
    return 1;
  keepOnlyLaunches(all);
  check(writeToOutput(output, [&](raw_ostream &out) {
    WriteBitcodeToFile(all, out);
    return Error::success();
  }));
}
