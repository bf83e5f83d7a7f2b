// A kernel on its way from a marked region to OpenCL C: one iteration as an IR function, and what
// its parameters mean. Outlining, analysis and scheduling each fill in their part.
#pragma once

#include "acccluster/abi.h"
#include "nodes.h"

#include "llvm/IR/Function.h"
#include "llvm/IR/IRBuilder.h"

#include <string>
#include <vector>

namespace acccluster {

// Calls in a kernel that stand for something other than a function.
namespace intrinsic {
inline constexpr char builtin[] = "acc.builtin."; // then an OpenCL builtin's name, a dot and a type
inline constexpr char fail[] = "acc.fail";        // (check, subscript, own), before an unreachable
inline constexpr char print[] = "acc.print";      // (log, words...)
inline constexpr char follow[] = "acc.follow";   // (table, scale, parent, slot, pointer): an offset
inline constexpr char slot[] = "acc.slot";       // (target array, where its pointer is)
inline constexpr char scratch[] = "acc.scratch"; // (scratch array, bytes)
inline constexpr char message[] = "acc.message"; // (acc_message_kind, line, words...)
inline constexpr char frame[] =
    "acc.frame"; // the offset of the iteration's frame, which it takes at first need
inline constexpr char anywhere[] =
    "acc.anywhere"; // an offset, in an access that only analysis sees
} // namespace intrinsic

bool isCallTo(const llvm::Value *value, llvm::StringRef name);
llvm::CallInst *callIntrinsic(llvm::IRBuilderBase &builder, llvm::StringRef name,
                              llvm::Type *result, llvm::ArrayRef<llvm::Value *> operands);
llvm::Value *callBuiltin(llvm::IRBuilderBase &builder, llvm::StringRef name, llvm::Type *result,
                         llvm::ArrayRef<llvm::Value *> operands);

struct Parameter {
  enum Kind { Index, Scalar, Array, Accumulator } kind;
  size_t number; // among those of its kind
  std::string name;
};

struct KernelLoop {
  unsigned parameter;
  int64_t flags; // enum acc_loop_flag
  int64_t step;  // 0 unless it is a constant
  llvm::DebugLoc location;
  bool isSigned = false;
  int64_t axis = 0;
};

struct KernelScalar {
  std::optional<unsigned> parameter; // none if only footprints use it
  llvm::Value *host;                 // null if the runtime sets it
};

struct KernelArray {
  unsigned parameter;
  llvm::Value *host = nullptr, *hostBytes = nullptr; // as in acc_array_argument
  int64_t flags = 0;                                 // the rest is as in acc_array
  int64_t elementBytes = 1;
  int64_t parent = -1, node = -1, scalar = -1;
  int64_t reducer = 0, type = 0;
};

struct KernelReduction {
  unsigned parameter;
  llvm::Value *host; // the variable's address
  int64_t reducer, type;
};

struct KernelCheck {
  std::string array, hint; // with no array, the hint is the whole message
  int64_t line;
  bool isWrite;
};

struct KernelFormat {
  std::string text;
  int64_t argumentCount;
};

class Kernel {
public:
  // Each add replaces `function` with one that has another parameter. Instructions stay valid, but
  // pointers to arguments do not.
  size_t addLoop(llvm::StringRef name, llvm::Type *type, KernelLoop loop);
  size_t addScalar(llvm::StringRef name, llvm::Type *type, llvm::Value *host);
  size_t addArray(llvm::StringRef name, KernelArray array);
  size_t addReduction(llvm::StringRef name, KernelReduction reduction);

  llvm::Argument *index(size_t n) const { return function->getArg(loops[n].parameter); }
  llvm::Argument *scalar(size_t n) const { return function->getArg(*scalars[n].parameter); }
  llvm::Argument *array(size_t n) const { return function->getArg(arrays[n].parameter); }
  const std::string &arrayName(size_t n) const { return parameters[arrays[n].parameter].name; }
  size_t wordCount() const {
    return loops.size() * ACC_WORDS_PER_LOOP + arrays.size() * ACC_WORDS_PER_ARRAY + scalars.size();
  }
  void checkWordCount();
  int64_t addToFrame(uint64_t bytes) { // returns their offset
    return std::exchange(frameBytes, frameBytes + llvm::alignTo(bytes, 16));
  }
  bool mayKeepOrder() const {
    return llvm::any_of(loops, [](const KernelLoop &loop) { return loop.flags & ACC_AUTO; });
  }
  // Which parameter of this kind the value is, if it is one.
  std::optional<size_t> numberOf(const llvm::Value *value, Parameter::Kind kind) const;

  // Leaves the kernel through a new check. Analysis takes it that this does not happen.
  void fail(llvm::IRBuilderBase &builder, KernelCheck check, llvm::Value *subscript = nullptr,
            llvm::Value *own = nullptr);

  // Errors name the calls that lead to the instruction.
  void error(const llvm::Instruction *where, const llvm::Twine &message);
  void warning(const llvm::DebugLoc &where, const llvm::Twine &message) const;
  void remark(const llvm::DebugLoc &where, const llvm::Twine &message, bool missed = false) const;
  int64_t lineOf(const llvm::Instruction *instruction) const;

  llvm::CallInst *launch = nullptr; // the marker in the host's code
  std::string file;
  int64_t line = 0;
  llvm::Function *function = nullptr;
  bool failed = false;

  std::vector<Parameter> parameters;
  std::vector<KernelLoop> loops;
  std::vector<KernelScalar> scalars;
  std::vector<KernelArray> arrays;
  std::vector<KernelReduction> reductions;
  std::vector<KernelCheck> checks;
  std::vector<KernelFormat> formats;

  bool callsMpi = false;
  std::vector<acc_message> messages;
  int64_t frameBytes = 0;

  Nodes nodes;
  std::vector<acc_access> accesses;
  std::vector<acc_load> loads;

private:
  unsigned addParameter(Parameter parameter, llvm::Type *type);
};

} // namespace acccluster
