// Prints a kernel as OpenCL C 1.2, with the interface that abi.h describes.
#pragma once

#include "forms/forms.h"

namespace acccluster {

std::string printSource(Kernel &kernel, const Forms &forms);

// Its parts, in order.
void printPrelude(const Kernel &kernel, const Forms &forms, llvm::raw_ostream &out);
void printForms(Kernel &kernel, const Forms &forms, llvm::raw_ostream &out);
void printEntryPoint(const Kernel &kernel, const Forms &forms, llvm::raw_ostream &out);

// What lies between the braces of a CPU's tile.
class Statements;
void printLanes(Kernel &kernel, llvm::Function &iteration, const Lanes &lanes,
                Statements &statements, llvm::raw_ostream &out);

} // namespace acccluster
