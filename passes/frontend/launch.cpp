#include "frontend/launch.h"

#include "frontend/data.h"
#include "frontend/emit_reductions.h"
#include "frontend/flow.h"
#include "frontend/host_code.h"
#include "frontend/nest.h"
#include "frontend/privatise.h"
#include "frontend/reductions.h"
#include "frontend/shapes.h"
#include "frontend/subscripts.h"
#include "markers.h"

#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acccluster {
namespace {

class LaunchEmitter {
public:
  LaunchEmitter(Unit &unit, const Scope &scope, const Region &region, Launch &launch,
                VarDecl *offload)
      : unit(unit), b(unit.builder), context(unit.context), scope(scope), region(region),
        scalars(unit, scope, region), launch(launch), offload(offload), id(unit.launchCount++) {}

  Stmt *emit(Expr *queue) {
    b.location = launch.location;
    Statements parts = launch.prefix;
    // Within this, `continue` ends the iteration.
    parts.push_back(b.doWhile(launch.body, b.integer(0)));
    iteration = b.block(parts);

    reductions.takeElements();
    markHints();
    for (NestLoop &loop : launch.loops)
      declareLoop(loop.canonical);
    if (!launch.loops.empty())
      reductions.takeTheRest(iteration);
    privatiseVariables();
    fetchResidentScalars();

    Expressions operands{b.integer(id)};
    operands.append(b.site());
    operands.append({queue ? queue : b.integer(ACC_NO_QUEUE), boundsRecord()});
    for (auto &[variable, use] : usesOf(iteration).outer)
      if (!llvm::is_contained(indices, variable))
        operands.append(capture(variable, use));
    markIndependentLoops();
    Expr *iterations = bounds.empty() ? b.integer(1) : b.reference(bounds[0].count);
    Stmt *onHost = b.block(
        {b.runtime("runs_on_host", context.VoidTy, {b.record(b.site()), iterations}), hostLoops()});
    before.push_back(
        b.ifThen(b.reference(offload), b.call(marker::launch, context.VoidTy, operands), onHost));
    return b.block(before);
  }

private:
  Expr *fromDevice(Expr *expression) { return valueFromDevice(unit, scalars, offload, expression); }

  void wrapIteration(Statements &opening) {
    opening.push_back(iteration);
    iteration = b.block(opening);
  }

  void markHints() {
    std::vector<Pattern> patterns = region.clauses.patterns;
    const Clauses *own = nullptr;
    visitSlots(*launch.slot, [&](Stmt *&slot) {
      if (const Clauses *directive = scope.directiveOf(dyn_cast<ForStmt>(slot))) {
        llvm::append_range(patterns, directive->patterns);
        own = own ? own : directive;
      }
      return true;
    });
    if (!own && region.launches.size() == 1)
      own = &region.clauses;
    Uses inside = usesOf(*launch.slot);
    for (const Pattern &pattern : patterns)
      for (const Bracket &bracket : pattern.brackets)
        for (Expr *offset : bracket.offsets)
          for (auto &[variable, use] : usesOf(offset).outer)
            if (inside.declared.contains(variable) ||
                (isScalar(variable) && inside.written.contains(variable)))
              return unit.error(use.first, "an offset must be constant over the loop, but '" +
                                               variable->getName() + "' changes in it");
    if (!launch.loops.empty())
      markSubscripts(unit, region, patterns, launch, own, iteration, before);
  }

  // See marker::independentLoop.
  void markIndependentLoops() {
    SmallVector<Stmt **> slots;
    visitSlots(iteration, [&](Stmt *&slot) {
      if (auto *loop = dyn_cast<ForStmt>(slot);
          loop && orderOf(scope, region, loop) == Order::Independent)
        slots.push_back(&slot);
      return true;
    });
    Expr *one = ConstantExpr::Create(context, b.integer(1), APValue(llvm::APSInt::get(1)));
    for (Stmt **slot : slots)
      *slot = AttributedStmt::Create(context, (*slot)->getBeginLoc(),
                                     CodeAlignAttr::CreateImplicit(context, one), *slot);
  }

  void declareLoop(CanonicalLoop &loop) {
    loop.first = fromDevice(loop.first);
    loop.bound = fromDevice(loop.bound);
    loop.step = fromDevice(loop.step);
    Bounds range = declareBounds(b, loop, bounds.empty() ? nullptr : &bounds.back(), before);
    bounds.push_back(range);

    Statements &start = counterDeclarations.emplace_back();
    counters.push_back(b.declare(start, "acc.counter", context.LongTy, b.integer(0)));
    Expr *value = indexAt(range, b.reference(counters.back()));
    if (!range.origin) {
      indices.push_back(privatise(b, iteration, loop.index, value, indexDeclarations));
      return;
    }
    indices.push_back(b.declare(indexDeclarations, loop.index->getName(), context.LongTy, value));
    Statements opening;
    privatise(b, iteration, loop.index,
              b.binary(b.reference(range.origin), BO_Add, b.reference(indices.back())), opening);
    wrapIteration(opening);
  }

  Expr *indexAt(const Bounds &range, Expr *counter) {
    return b.binary(b.reference(range.first), BO_Add,
                    b.binary(counter, BO_Mul, b.reference(range.step)));
  }

  void privatiseVariables() {
    Statements opening, keeping;
    for (const GangArray &array : launch.privateArrays)
      privatise(unit, iteration, array.section, array.hasValues, opening);
    for (auto [variable, sharing] : launch.written) {
      if (sharing == Sharing::Shared)
        continue;
      bool needsValue = flowThrough(iteration, variable).readsEarlierValue;
      VarDecl *copy =
          privatise(b, iteration, variable, needsValue ? b.reference(variable) : nullptr, opening);
      if (sharing == Sharing::Last)
        keeping.push_back(b.binary(b.reference(variable), BO_Assign, b.reference(copy)));
    }
    opening.push_back(iteration);
    if (!keeping.empty())
      opening.push_back(b.ifThen(isLastIteration(), b.block(keeping)));
    iteration = b.block(opening);
  }

  Expr *isLastIteration() {
    Expr *all = b.integer(1);
    for (auto [range, index] : llvm::zip(bounds, indices)) {
      VarDecl *last =
          b.declare(before, "acc.last", index->getType(),
                    indexAt(range, b.binary(b.reference(range.count), BO_Sub, b.integer(1))));
      all = b.binary(all, BO_LAnd, b.binary(b.reference(index), BO_EQ, b.reference(last)));
    }
    return all;
  }

  bool isPassedByValue(const VarDecl *variable) const {
    return variable->getType()->isRealType() && abiTypeOf(context, variable->getType()) &&
           !(scalars.isResident(variable) && scalars.isSharedWithCalls(iteration, variable));
  }

  // By value, a scalar can be part of a footprint.
  void fetchResidentScalars() {
    for (auto &[variable, use] : usesOf(iteration).outer)
      if (!use.written && isPassedByValue(variable) && scalars.isResident(variable) &&
          !reductions.captures.contains(variable))
        privatise(b, iteration, variable, fromDevice(b.reference(variable)), before);
  }

  Capture captureOf(VarDecl *variable, const Use &use) {
    QualType type = variable->getType();
    if (reductions.captures.contains(variable))
      return reductions.captures[variable];
    if (!use.written && isPassedByValue(variable))
      return {marker::Value, b.integer(0), b.integer(*abiTypeOf(context, type))};
    bool mustBePresent = region.clauses.defaultPresent && !region.locals.contains(variable) &&
                         !scalars.isInDataClause(variable);
    if (!use.written && type->isPointerType()) {
      QualType target = type->getPointeeType();
      bool isStructure = target->isRecordType() && !target->isIncompleteType();
      return {marker::Pointer, isStructure ? b.sizeOf(target) : b.integer(0),
              b.integer((mustBePresent ? ACC_MUST_BE_PRESENT : 0) |
                        (isStructure ? ACC_TO_STRUCTURE : 0))};
    }
    return {marker::Reference, type->isIncompleteType() ? b.integer(0) : b.sizeOf(type),
            b.integer((mustBePresent && !isScalar(variable) ? ACC_MUST_BE_PRESENT : 0) |
                      (type->isRecordType() ? ACC_STRUCTURE : 0))};
  }

  Expressions capture(VarDecl *variable, const Use &use) {
    Capture how = captureOf(variable, use);
    return {b.integer(how.kind),
            b.string(variable->getName()),
            b.address(b.reference(variable)),
            how.bytes,
            how.detail,
            b.string(describeShapes(unit, region, variable))};
  }

  Expr *boundsRecord() {
    Expressions words;
    for (const Bounds &range : bounds)
      words.append({b.reference(range.first), b.reference(range.step), b.reference(range.count)});
    return words.empty() ? b.record({b.integer(0), b.integer(1), b.integer(1)}) : b.record(words);
  }

  Stmt *hostLoops() {
    Statements inner = indexDeclarations;
    for (auto [loop, index] : llvm::zip(launch.loops, indices)) {
      llvm::SaveAndRestore place(b.location, loop.canonical.statement->getBeginLoc());
      inner.push_back(b.call(marker::loop, context.VoidTy,
                             {b.integer(id), b.string(index->getName()),
                              b.address(b.reference(index)), b.integer(loop.isAuto ? ACC_AUTO : 0),
                              b.integer(constantStep(context, loop.canonical).value_or(0)),
                              b.integer(index->getType()->isSignedIntegerType())}));
    }
    inner.append({b.call(marker::begin, context.VoidTy, b.integer(id)), iteration,
                  b.call(marker::end, context.VoidTy, b.integer(id))});
    Stmt *nest = b.block(inner);
    for (size_t d = bounds.size(); d-- > 0;)
      nest = b.forLoop(counterDeclarations[d][0],
                       b.binary(b.reference(counters[d]), BO_LT, b.reference(bounds[d].count)),
                       b.unary(UO_PreInc, b.reference(counters[d])), nest);
    return nest;
  }

  Unit &unit;
  Builder &b;
  ASTContext &context;
  const Scope &scope;
  const Region &region;
  Scalars scalars;
  Launch &launch;
  VarDecl *offload;
  int64_t id;

  Statements before; // runs once, on the host
  Stmt *iteration = nullptr;
  SmallVector<Bounds, 3> bounds;
  SmallVector<VarDecl *, 3> counters, indices;
  SmallVector<Statements, 3> counterDeclarations;
  Statements indexDeclarations;
  ReductionEmitter reductions{unit, scalars, launch, offload, before};
};

} // namespace

void emitLaunch(Unit &unit, const Scope &scope, const Region &region, Launch &launch,
                VarDecl *offload, Expr *queue) {
  *launch.slot = LaunchEmitter(unit, scope, region, launch, offload).emit(queue);
}

} // namespace acccluster
