// Prints a kernel as OpenCL C 1.2, with the interface that abi.h describes.
#pragma once

#include "kernel.h"

namespace acccluster {

// `iteration` is a variant of the kernel's function.
std::string printSource(Kernel &kernel, llvm::Function &iteration,
                        const acc_specialties &specialties);

// Its parts, in order.
void printPrelude(const Kernel &kernel, const llvm::Function &iteration, llvm::raw_ostream &out);
void printIteration(Kernel &kernel, llvm::Function &iteration, llvm::raw_ostream &out);
void printTile(Kernel &kernel, llvm::Function &iteration, llvm::raw_ostream &out);
void printEntryPoint(const Kernel &kernel, const llvm::Function &iteration,
                     const acc_specialties &specialties, llvm::raw_ostream &out);

} // namespace acccluster
