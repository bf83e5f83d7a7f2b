#include "frontend/nest.h"

#include "frontend/flow.h"
#include "frontend/host_code.h"
#include "frontend/messages.h"
#include "frontend/sharing.h"
#include "markers.h"

using namespace clang;

namespace acccluster {

ForStmt *loopOf(const Scope &scope, Stmt *statement) {
  if (scope.privateBlocks.contains(statement))
    statement = cast<CompoundStmt>(statement)->body_back();
  while (auto *attributed = dyn_cast<AttributedStmt>(statement))
    statement = attributed->getSubStmt();
  return dyn_cast<ForStmt>(statement);
}

Order orderOf(const Scope &scope, const Region &region, const ForStmt *loop) {
  const Clauses *directive = scope.directiveOf(loop);
  if (region.construct == Construct::Serial)
    return Order::Sequential;
  if (!directive)
    return Order::Unspecified;
  // A program can tell that one gang runs a gang loop in order.
  if (region.clauses.oneGang && directive->levels.gang && !directive->levels.belowGang)
    return directive->order == Order::Sequential ? Order::Sequential : Order::Auto;
  if (directive->order != Order::Unspecified)
    return directive->order;
  return region.construct == Construct::Kernels ? Order::Auto : Order::Independent;
}

namespace {

// Merging an undirected loop that is this short would cost more in indexing than it gains.
constexpr int64_t shortLoop = 8;

// The one loop in a statement, if all else in it is declarations before that loop.
ForStmt *soleLoop(Stmt *statement, Statements &declarations) {
  if (auto *attributed = dyn_cast<AttributedStmt>(statement))
    return soleLoop(attributed->getSubStmt(), declarations);
  auto *block = dyn_cast<CompoundStmt>(statement);
  if (!block)
    return dyn_cast<ForStmt>(statement);
  Statements parts(
      llvm::make_filter_range(block->body(), [](Stmt *s) { return !isa<NullStmt>(s); }));
  if (parts.empty() || !llvm::all_of(ArrayRef(parts).drop_back(), llvm::IsaPred<DeclStmt>))
    return nullptr;
  declarations.append(parts.begin(), parts.end() - 1);
  return soleLoop(parts.back(), declarations);
}

// The members on the way from a place's variable to the place, whatever its subscripts.
std::string membersOf(Expr *place) {
  place = place->IgnoreParenCasts();
  if (auto *member = dyn_cast<MemberExpr>(place))
    return membersOf(member->getBase()) + member->getMemberDecl()->getNameAsString() + ".";
  if (auto *element = dyn_cast<ArraySubscriptExpr>(place))
    return membersOf(element->getBase());
  auto *unary = dyn_cast<UnaryOperator>(place);
  return unary ? membersOf(unary->getSubExpr()) : "";
}

// As a[i] may change a[0], and s[i] may change s->n.
bool mayChange(ASTContext &context, Expr *store, Expr *load) {
  return rootOf(store) == rootOf(load) &&
         StringRef(membersOf(load)).starts_with(membersOf(store)) &&
         (store->getType()->isRecordType() ||
          context.hasSameUnqualifiedType(store->getType(), load->getType()));
}

class NestBuilder {
public:
  NestBuilder(Unit &unit, const Scope &scope, const Region &region, Stmt *whole)
      : unit(unit), scope(scope), region(region), whole(whole), inside(usesOf(whole)) {}

  NestDecision decide() {
    SmallVector<Launch, 3> candidates; // with one loop, with two, and so on
    Launch launch;
    launch.body = whole;
    while (extend(launch))
      candidates.push_back(launch);
    for (Launch &candidate : llvm::reverse(candidates)) {
      std::string reason = shareVariables(unit, scope, region, whole, candidate);
      if (reason.empty()) {
        decision.launch = std::move(candidate);
        break;
      }
      refuse(candidate.loops.back().canonical.statement, reason);
    }
    return std::move(decision);
  }

private:
  bool refuse(const ForStmt *loop, const Twine &reason) {
    decision.refused = loop;
    decision.reason = reason.str();
    return false;
  }

  bool extend(Launch &launch) {
    Statements declarations;
    ForStmt *loop = soleLoop(launch.body, declarations);
    if (!loop)
      return false;
    Order order = orderOf(scope, region, loop);
    bool isOutermost = launch.loops.empty(), isAuto = order != Order::Independent;
    if (order == Order::Sequential ||
        (order == Order::Unspecified && isOutermost && region.construct != Construct::Kernels))
      return false;
    std::optional<CanonicalLoop> canonical = matchCanonical(unit.context, loop);
    if (!canonical)
      return refuse(loop, "its iterations cannot be counted before it starts");
    if (isAuto && mayStepOverBound(*canonical))
      return refuse(loop, "its index is narrower than an int, and may wrap round past its bound");
    if (!isOutermost && order == Order::Unspecified && isShort(*canonical))
      return false;
    if (order == Order::Unspecified && isShort(*canonical) && !hasLoop(loop->getBody()) &&
        isInLoop(*region.body, loop))
      return refuse(loop, "it is too short to launch in each step of the loop round it");
    if (isAuto && reachesMessageCall(loop->getBody()))
      return refuse(loop, "it calls MPI");
    bool anyAuto = isAuto || llvm::any_of(launch.loops, [](NestLoop &l) { return l.isAuto; });
    if (launch.loops.size() >= (anyAuto ? marker::axisCount : size_t{ACC_MAX_LOOPS}))
      return refuse(loop, "the launch has as many loops as it can take");
    Uses body = usesOf(loop->getBody());
    if (!hasFixedIterations(*canonical, body, isOutermost, isAuto) ||
        (!isOutermost && !canSink(launch.prefix, declarations, loop, body, isAuto)) ||
        (isAuto && !looksIndependent(*canonical, body, isOutermost)))
      return false;
    launch.prefix.append(declarations);
    launch.loops.push_back({*canonical, isAuto});
    launch.body = loop->getBody();
    return true;
  }

  // C defines such a loop, which goes on from the other end of the index's range.
  bool mayStepOverBound(const CanonicalLoop &loop) const {
    return unit.context.isPromotableIntegerType(loop.index->getType()) &&
           std::abs(constantStep(unit.context, loop).value_or(0)) != 1;
  }

  bool isShort(const CanonicalLoop &loop) const {
    std::optional<llvm::APSInt> first = loop.first->getIntegerConstantExpr(unit.context);
    std::optional<llvm::APSInt> bound = loop.bound->getIntegerConstantExpr(unit.context);
    return first && bound &&
           (llvm::APInt(bound->extend(129)) - first->extend(129)).abs().ule(shortLoop);
  }

  bool hasFixedIterations(const CanonicalLoop &loop, const Uses &body, bool isOutermost,
                          bool isAuto) {
    bool isPromised = isOutermost && !isAuto;
    Jumps jumps = jumpsAcross(loop.statement->getBody(), *region.body);
    if (jumps.breaks || jumps.others)
      return refuse(loop.statement, "a jump leaves it early");
    if (body.written.contains(loop.index))
      return refuse(loop.statement, "its body changes '" + loop.index->getName() + "'");
    for (Expr *part : {loop.first, loop.bound, loop.step}) {
      if (!part)
        continue;
      Uses uses = usesOf(part);
      if (llvm::any_of(uses.written, isScalar) || !uses.stores.empty() || uses.callsWithPointers ||
          (uses.calls && !isPromised) || !isReadableFromHost(unit, uses))
        return refuse(loop.statement, "its bounds call a function or have side effects");
      for (auto &[variable, use] : uses.outer)
        if (isScalar(variable) ? changes(variable) && !(isPromised && part == loop.first)
                               : inside.declared.contains(variable))
          return refuse(loop.statement, "its bounds depend on '" + variable->getName() + "'");
      for (Expr *load : uses.loads)
        if (llvm::any_of(inside.stores, [&](Expr *s) {
              return unit.spell(s) == unit.spell(load) ||
                     (isAuto && mayChange(unit.context, s, load));
            }))
          return refuse(loop.statement, "its bounds depend on '" + unit.spell(load) + "'");
    }
    return true;
  }

  bool changes(const VarDecl *variable) const {
    return inside.written.contains(variable) || inside.declared.contains(variable);
  }

  // Whether the declarations before an inner loop can be repeated in each of its iterations.
  bool canSink(const Statements &earlier, const Statements &declarations, ForStmt *loop,
               const Uses &body, bool isAuto) {
    for (Stmt *statement : llvm::concat<Stmt *const>(earlier, declarations)) {
      Uses uses = usesOf(statement);
      bool readsChanged = llvm::any_of(uses.outer, [&](const auto &use) {
        return isScalar(use.first) && body.written.contains(use.first);
      });
      if (!isa<DeclStmt>(statement) || uses.calls || !uses.loads.empty() || !uses.stores.empty() ||
          readsChanged || llvm::any_of(uses.written, isScalar))
        return refuse(loop, "other code comes between it and the loop round it");
      for (const VarDecl *variable : uses.declared) {
        bool carries = isScalar(variable)
                           ? body.written.contains(variable) &&
                                 flowThrough(loop->getBody(), variable).readsEarlierValue
                           : isAuto || variable->hasInit();
        if (carries)
          return refuse(loop, "its iterations share '" + variable->getName() + "'");
      }
    }
    return true;
  }

  // The runtime has the last word. This only guesses, to choose between loops and to keep an
  // accumulation in one work-item.
  bool looksIndependent(const CanonicalLoop &loop, const Uses &body, bool isOutermost) {
    Variables varying = variablesFollowing(loop);
    auto varies = [&](Expr *place) {
      return llvm::any_of(usesOf(place).outer,
                          [&](const auto &use) { return varying.contains(use.first); });
    };
    Statements ignored;
    bool hasInnerChoice = isOutermost && !soleLoop(loop.statement->getBody(), ignored);
    for (Expr *store : body.stores) {
      VarDecl *root = rootOf(store);
      if (!root || (inside.declared.contains(root) && !isScalar(root)) || isReduced(loop, root))
        continue;
      if (!varies(store))
        return refuse(loop.statement, "its iterations all write '" + unit.spell(store) + "'");
      for (Expr *load : body.loads)
        if (hasInnerChoice && rootOf(load) == root && isShifted(load, store, loop.index))
          return refuse(loop.statement, "it writes '" + unit.spell(store) + "' and reads '" +
                                            unit.spell(load) + "'");
    }
    return true;
  }

  bool isReduced(const CanonicalLoop &loop, const VarDecl *variable) const {
    const Clauses *directive = scope.directiveOf(loop.statement);
    return directive && directive->reductionOf(variable);
  }

  // Whether the index has a constant added to it in the load, and not in the store.
  bool isShifted(Expr *load, Expr *store, const VarDecl *index) const {
    auto shifts = [&](Stmt *place) {
      bool found = false;
      visitSlots(place, [&](Stmt *&slot) {
        auto *sum = dyn_cast<BinaryOperator>(slot);
        found |= sum && sum->isAdditiveOp() && variableOf(sum->getLHS()) == index &&
                 sum->getRHS()->isIntegerConstantExpr(unit.context);
        return true;
      });
      return found;
    };
    return shifts(load) && !shifts(store);
  }

  // The index, and what the body computes from it outside the headers of inner loops.
  static Variables variablesFollowing(const CanonicalLoop &loop) {
    Variables varying{loop.index};
    auto follow = [&](const VarDecl *variable, Expr *value) {
      if (variable && value && llvm::any_of(usesOf(value).outer, [&](const auto &use) {
            return varying.contains(use.first);
          }))
        varying.insert(variable);
    };
    llvm::SmallPtrSet<Stmt *, 8> headers;
    Stmt *body = loop.statement->getBody();
    visitSlots(body, [&](Stmt *&slot) {
      if (headers.contains(slot))
        return false;
      if (auto *inner = dyn_cast<ForStmt>(slot))
        headers.insert(inner->getInit());
      if (auto *assignment = dyn_cast<BinaryOperator>(slot);
          assignment && assignment->isAssignmentOp())
        follow(variableOf(assignment->getLHS()), assignment->getRHS());
      if (auto *declarations = dyn_cast<DeclStmt>(slot))
        for (Decl *declaration : declarations->decls())
          if (auto *variable = dyn_cast<VarDecl>(declaration))
            follow(variable, variable->getInit());
      return true;
    });
    return varying;
  }

  Unit &unit;
  const Scope &scope;
  const Region &region;
  Stmt *whole;
  const Uses inside;
  NestDecision decision;
};

} // namespace

NestDecision decideNest(Unit &unit, const Scope &scope, const Region &region, Stmt *statement) {
  return NestBuilder(unit, scope, region, statement).decide();
}

} // namespace acccluster
