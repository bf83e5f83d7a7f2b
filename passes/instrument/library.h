// What the C library's functions do to the program's memory.
#pragma once

#include "instrument/host.h"

namespace acccluster {

// The name that the source has for the callee, whatever the headers turned it into. It is empty for
// a call through a pointer.
llvm::StringRef calleeName(const llvm::CallBase *call);

// Whether it is a header's stand-in for a function that hookLibraryCall knows.
bool isLibraryWrapper(const llvm::Function &function);

// Returns false, and does nothing, if the callee is not one that it knows.
bool hookLibraryCall(Host &host, llvm::CallBase *call);

// Hooks one call, effect by effect. Operands are named by their position. Effects come before the
// call until one needs its result or writes, and after it from then on.
class LibraryCall {
public:
  LibraryCall(Host &host, llvm::CallBase *call) : call(call), b(call), host(host) {}

  llvm::Value *operand(unsigned number) const { return call->getArgOperand(number); }
  llvm::Value *size(unsigned number);
  llvm::Value *word(uint64_t value) { return b.getInt64(value); }
  llvm::Value *result(); // a pointer, or a count that is 0 after an error
  llvm::Value *lengthOf(llvm::Value *string);
  llvm::Value *least(llvm::Value *one, llvm::Value *other);

  void reads(unsigned pointer, llvm::Value *bytes);
  void reads(unsigned pointer, uint64_t bytes) { reads(pointer, word(bytes)); }
  void readsString(unsigned pointer, llvm::Value *most = nullptr);
  // `at` is where the range starts, if not at the operand.
  void writes(unsigned pointer, llvm::Value *bytes, llvm::Value *at = nullptr);
  void writes(unsigned pointer, uint64_t bytes) { writes(pointer, word(bytes)); }
  void writesString(unsigned pointer, llvm::Value *at = nullptr);
  // It does that to all of the pointer's allocation, unless `callee` is instrumented.
  void escapes(unsigned pointer, int64_t flags, llvm::Value *callee = nullptr);

  // `at` is the new memory, if the call does not return it.
  void allocates(llvm::Value *bytes, int64_t flags = 0, llvm::Value *at = nullptr);
  void reallocates(llvm::Value *bytes);
  void releases();

  llvm::CallBase *const call;
  llvm::IRBuilder<> b;

private:
  void moveAfter();
  void hook(llvm::StringRef name, unsigned pointer, int64_t flags, llvm::Value *at,
            llvm::Value *extent);
  llvm::Constant *heapProbe(int64_t flags, llvm::Value *variable);

  Host &host;
  bool isAfter = false;
};

// The last operand that the callee declares is a format for the rest.
void hookPrintFormat(LibraryCall &call);
void hookScanFormat(LibraryCall &call);

} // namespace acccluster
