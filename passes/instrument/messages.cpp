#include "instrument/messages.h"

#include "acccluster/mpi_buffers.h"
#include "instrument/library.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace acccluster {

static char roleOf(StringRef name, unsigned number) {
  for (const auto &calls : acc_mpi_calls)
    if (is_contained(split(calls.blocking, ' '), name) ||
        is_contained(split(calls.requesting, ' '), name))
      return number < StringRef(calls.arguments).size() ? toLower(calls.arguments[number]) : '-';
  return '-';
}

bool hookMessageBuffer(Host &host, CallBase *call, unsigned number) {
  char role = calleeName(call).starts_with("MPI_") ? roleOf(calleeName(call), number) : '-';
  if (!StringRef("rwu").contains(role))
    return false;
  int64_t flags = (role == 'w' ? 0 : ACC_READS) | (role == 'r' ? 0 : ACC_WRITES);
  IRBuilder<> b(call);
  Value *buffer = call->getArgOperand(number);
  callHook(b, "host_message", {host.probe(b, call, {accessKind(flags), buffer, {flags}}), buffer});
  return true;
}

} // namespace acccluster
