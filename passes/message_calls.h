// The MPI calls that a compute region may make.
#pragma once

#include "acccluster/abi.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace acccluster {

struct MessageCall {
  llvm::StringLiteral name;
  acc_message_kind kind;
  unsigned argumentCount;
  unsigned reads, writes; // a bit for each argument that is such a buffer

  bool isCollective() const { return kind >= ACC_BARRIER; }
};

inline constexpr MessageCall messageCalls[] = {
    {"MPI_Send", ACC_SEND, 6, 1 << 0, 0},
    {"MPI_Recv", ACC_RECV, 7, 0, 1 << 0 | 1 << 6},
    {"MPI_Sendrecv", ACC_SENDRECV, 12, 1 << 0, 1 << 5 | 1 << 11},
    {"MPI_Barrier", ACC_BARRIER, 1, 0, 0},
    {"MPI_Bcast", ACC_BCAST, 5, 0, 1 << 0},
    {"MPI_Allreduce", ACC_ALLREDUCE, 6, 1 << 0, 1 << 1},
};

// Null if it is none of them.
inline const MessageCall *findMessageCall(llvm::StringRef name, size_t argumentCount) {
  const MessageCall *found = llvm::find_if(messageCalls, [&](const MessageCall &call) {
    return call.name == name && call.argumentCount == argumentCount;
  });
  return found == std::end(messageCalls) ? nullptr : found;
}

} // namespace acccluster
