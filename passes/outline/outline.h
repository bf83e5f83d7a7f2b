// The steps that turn a marked region into a kernel that uses only what OpenCL C has, in the order
// in which they run. Each reports what it cannot do through the kernel.
#pragma once

#include "kernel.h"

#include "llvm/ADT/MapVector.h"

namespace acccluster {

// The markers of one launch.
struct Site {
  llvm::CallInst *launch = nullptr, *begin = nullptr;
  llvm::SmallVector<llvm::CallInst *, 3> loops;
};

// The functions with a routine directive, and what the device runs for each.
using Routines = llvm::MapVector<llvm::Function *, llvm::Function *>;

// The names and flags that the front end gave to globals.
struct GlobalNote {
  std::string name;
  int64_t flags;
};
using GlobalNotes = llvm::DenseMap<llvm::GlobalVariable *, GlobalNote>;

std::vector<Site> findSites(llvm::Module &module);
// Before any code is copied, so that the copies have them too.
void noteArrayNames(llvm::Module &module);
Routines findRoutines(llvm::Module &module);
llvm::SmallVector<llvm::BasicBlock *> blocksOf(const Site &site);
void removeMarkers(llvm::Module &module);
void eraseHelper(llvm::Function *helper); // a function that only holds markers
int64_t integerOperand(const llvm::CallInst *marker, unsigned operand);
llvm::StringRef textOperand(const llvm::CallInst *marker, unsigned operand);

GlobalNotes extractKernel(const Site &site, Kernel &kernel);
void inlineCalls(Kernel &kernel, const Routines &routines);
void lowerLibraryCalls(Kernel &kernel);
void lowerGlobals(Kernel &kernel, const GlobalNotes &notes);
void lowerMemoryCalls(Kernel &kernel);
void moveLocalsToFrames(Kernel &kernel);
void lowerPointers(Kernel &kernel);
void lowerPrivateArrays(Kernel &kernel);

// The last step, after analysis and printing: replaces the launch marker with a call of the
// runtime.
void emitLaunchCall(Kernel &kernel, llvm::StringRef source, llvm::StringRef sourceForOverlap,
                    int64_t privateBytes, const acc_specialties &specialties);

// The address of an array of these words, on the stack. A null one is 0.
llvm::Value *storeWords(llvm::IRBuilder<> &b, llvm::ArrayRef<llvm::Value *> words);

// For lowerLibraryCalls: each replaces the call and returns true, if it is one of its kind.
bool lowerMathCall(llvm::CallInst *call, llvm::StringRef name);
bool lowerComplexCall(llvm::CallInst *call, llvm::StringRef name);
bool lowerPrintCall(Kernel &kernel, llvm::CallInst *call, llvm::StringRef name);
bool lowerMessageCall(Kernel &kernel, llvm::CallInst *call, llvm::StringRef name);

bool holdsPointers(llvm::AllocaInst *array);

// Programs give routine directives to sqrt and the like, whose bodies no file has.
bool hasDeviceVersion(llvm::Function &declaration);

// Whether lowerLibraryCalls knows the function by name, whatever body a header gave it.
bool isLibraryFunction(llvm::StringRef name);

// Makes the constant expressions and globals in the function's instructions into instructions'
// operands, and lists the globals.
llvm::SmallVector<llvm::GlobalVariable *> exposeGlobals(llvm::Function &function);
size_t passGlobalAsArray(Kernel &kernel, llvm::GlobalVariable *global, const GlobalNote &note);

} // namespace acccluster
