// How IR types, constants and parameters are written in OpenCL C. An integer is kept in the
// smallest unsigned type that holds it, with its spare bits clear; an i1 is a bool.
#pragma once

#include "roots.h"

namespace acccluster {

bool canSpell(const llvm::Type *type);
std::string spellType(const llvm::Type *type, Space space = Space::Global);
std::string spellSignedType(const llvm::Type *type);
llvm::StringRef spellSpace(Space space);
std::string spellConstant(const llvm::Constant *constant);

// The user's name, made safe and unique.
std::string spellIndexType(const KernelLoop &loop, const llvm::Type *type);
std::string spellParameter(const Kernel &kernel, unsigned parameter);

unsigned containerBits(const llvm::Type *integer);

} // namespace acccluster
