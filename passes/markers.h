// The calls that the front end leaves in the IR for the outliner. A launch looks like this:
//
//   if (offload) {
//     __acc_launch(id, file, line, queue, bounds,
//                  {capture, name, address, bytes, detail, shapes}...);
//   } else {
//     for each iteration {
//       T i = ...;
//       __acc_loop(id, name, &i, flags, step, is signed);    for each loop, outermost first
//       __acc_begin(id);
//       body
//       __acc_end(id);
//     }
//   }
//
// The code between begin and end is copied into the kernel, and stays as the host's version.
// Integers are i64. `id` is unique in the module, and `step` is 0 unless it is a constant.
#pragma once

#include <cstddef>
#include <cstdint>

namespace acccluster::marker {

inline constexpr char launch[] = "__acc_launch";
inline constexpr char loop[] = "__acc_loop";
inline constexpr char begin[] = "__acc_begin";
inline constexpr char end[] = "__acc_end";
inline constexpr char subscript[] = "__acc_subscript";
inline constexpr char routine[] = "__acc_routine";

// An inner loop whose directive says that it is independent has this property, with the value 1.
// It is what code_align(1) gives, which changes nothing on the host and lasts through optimisation.
inline constexpr char independentLoop[] = "llvm.loop.align";

// A local array that a run-time error may have to name is annotated with this, and then its name.
// The outliner turns that into metadata of the same kind.
inline constexpr char arrayName[] = "acc.name.";
// For the arrays of one work-item. A CPU driver keeps all of a group's on one thread's stack.
inline constexpr uint64_t mostStackBytes = 4096;

// A launch with more loops than axes cannot keep the order of any.
inline constexpr size_t axisCount = 3;

enum LaunchOperand { LaunchId, LaunchFile, LaunchLine, LaunchQueue, LaunchBounds, LaunchCaptures };
enum CaptureOperand {
  CaptureKind,
  CaptureName,
  CaptureAddress,
  CaptureBytes,
  CaptureDetail,
  // For remarks: a line for the variable if it is an array, and one for each pointer in it. Tabs
  // separate the name, the pointer's offset or -1, an element's bytes, and for each dimension its
  // constant extent or 0 and its bounds as a clause writes them.
  CaptureShapes,
  CaptureOperands
};
enum LoopOperand { LoopId, LoopName, LoopAddress, LoopFlags, LoopStep, LoopIsSigned };

// How a kernel gets a variable that is declared outside it.
enum Capture : int64_t {
  Value,          // an integer or floating scalar that the kernel only reads; detail: acc_type
  Pointer,        // a pointer that the kernel only reads; detail: acc_array_flag
  Reference,      // anything that the kernel uses in place; detail: acc_array_flag
  Reduction,      // a scalar; detail: reductionDetail
  ArrayReduction, // a pointer to `bytes` of elements; detail: reductionDetail
};

inline constexpr int64_t reductionDetail(int64_t reducer, int64_t type) {
  return reducer * 256 + type;
}
inline constexpr int64_t reducerOf(int64_t detail) { return detail / 256; }
inline constexpr int64_t typeOf(int64_t detail) { return detail % 256; }

// In a kernel with hints, each subscript of an array goes through __acc_subscript, which returns
// its first operand. The extent is 0 if the type does not give one. The hint's two locations are
// Clang's encoding of the brackets of the dimension's in_pattern, and the offsets are its contents.
// The edit is the bytes of the launch's file that a corrected or new hint replaces, or -1.
enum SubscriptOperand {
  SubscriptValue,
  SubscriptArray,
  SubscriptDimension,
  SubscriptFlags,
  SubscriptLoop, // the launch's loop whose index is an iteration's own part of this dimension
  SubscriptExtent,
  SubscriptHint,
  SubscriptHintBegin,
  SubscriptHintEnd,
  SubscriptEditStart,
  SubscriptEditEnd,
  SubscriptOffsets
};

enum SubscriptFlag : int64_t {
  Writes = 1,
  Reads = 2,
  HintBoundsIt = 4, // the array has a hint for this kind of access, in some dimension
  Partitioned = 8,  // this dimension has {partition}
  OffsetsAreList = 16,
  OnlyDimension = 32,
};

// __acc_routine(function, bound name or null), called from a function that nothing calls, says
// that the function has a routine directive.
enum RoutineOperand { RoutineFunction, RoutineBinding };

// __acc_facts(JSON, the text of each of its files...), called from a function that nothing calls,
// asks for instrumentation.
inline constexpr char facts[] = "__acc_facts";
// __acc_point(statement, is after, values...)
inline constexpr char point[] = "__acc_point";
// A key of the JSON: for each statement that a point names, its place among the "statements", or
// null if it has proved not to need points.
inline constexpr char statementNumbers[] = "numbers";

} // namespace acccluster::marker
