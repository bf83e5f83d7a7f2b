#include "frontend/messages.h"

#include "frontend/uses.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acccluster {

const MessageCall *messageCallOf(const CallExpr *call) {
  const FunctionDecl *callee = call->getDirectCallee();
  return callee && callee->getIdentifier() ? findMessageCall(callee->getName(), call->getNumArgs())
                                           : nullptr;
}

bool reachesMessageCall(Stmt *statement) {
  llvm::SmallSetVector<Stmt *, 8> bodies;
  bodies.insert(statement);
  bool found = false;
  for (size_t n = 0; n < bodies.size(); n++) {
    Stmt *body = bodies[n];
    visitSlots(body, [&](Stmt *&slot) {
      auto *call = dyn_cast<CallExpr>(slot);
      found |= call && messageCallOf(call);
      if (call && call->getDirectCallee() && call->getDirectCallee()->hasBody())
        bodies.insert(call->getDirectCallee()->getBody());
      return true;
    });
  }
  return found;
}

static bool isInVariable(Stmt *buffer) {
  bool loadsPointer = false;
  visitSlots(buffer, [&](Stmt *&slot) {
    auto *load = dyn_cast<ImplicitCastExpr>(slot);
    loadsPointer |=
        load && load->getCastKind() == CK_LValueToRValue && load->getType()->isPointerType();
    return true;
  });
  return !loadsPointer;
}

bool sendFromDevice(Unit &unit, VarDecl *offload, Stmt *&statement) {
  Builder &b = unit.builder;
  bool any = false;
  visitSlots(statement, [&](Stmt *&slot) {
    auto *call = dyn_cast<CallExpr>(slot);
    const MessageCall *message = call ? messageCallOf(call) : nullptr;
    if (!message)
      return true;
    llvm::SaveAndRestore place(b.location, call->getExprLoc());
    int64_t variables = 0;
    for (auto [n, argument] : llvm::enumerate(call->arguments()))
      variables |= int64_t{isInVariable(argument)} << n;
    Expr *sent = b.runtime("message", unit.context.LongTy,
                           {b.record(b.site()), b.integer(message->kind),
                            b.record(Expressions(call->arguments())), b.integer(variables)});
    slot = b.cast(call->getType(), b.choose(b.reference(offload), sent, call));
    any = true;
    return false;
  });
  return any;
}

} // namespace acccluster
