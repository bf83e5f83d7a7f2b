// Which objects a kernel's pointer may point into, and so which address space it has.
#pragma once

#include "kernel.h"

namespace acccluster {

enum class Space { Global, Private, Constant };

// Parameters, private variables and tables; before outlining is done, also pointers that are
// loaded from arrays. Null has none.
using Roots = llvm::SmallVector<llvm::Value *, 2>;
Roots rootsOf(llvm::Value *pointer);

Space spaceOfRoot(const Kernel &kernel, const llvm::Value *root);
// Outlining leaves no pointer with roots in two spaces.
Space spaceOf(const Kernel &kernel, llvm::Value *pointer);

// For a load, store or atomic operation. The first is null for any other instruction.
llvm::Value *accessedPointer(llvm::Instruction *instruction);
llvm::Type *accessedType(llvm::Instruction *instruction);

} // namespace acccluster
