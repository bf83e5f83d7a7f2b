#include "frontend/directives.h"

#include "frontend/atomic.h"
#include "frontend/data.h"
#include "frontend/elements.h"
#include "frontend/privatise.h"
#include "frontend/region.h"

#include "clang/AST/DeclOpenACC.h"
#include "clang/AST/StmtOpenACC.h"
#include "llvm/Support/SaveAndRestore.h"

#include <list>

using namespace clang;

namespace acccluster {
namespace {

Construct constructOf(OpenACCDirectiveKind kind) {
  if (kind == OpenACCDirectiveKind::Kernels || kind == OpenACCDirectiveKind::KernelsLoop)
    return Construct::Kernels;
  return kind == OpenACCDirectiveKind::Serial || kind == OpenACCDirectiveKind::SerialLoop
             ? Construct::Serial
             : Construct::Parallel;
}

ForStmt *firstLoopIn(Stmt *statement) {
  if (!isa<CompoundStmt, AttributedStmt>(statement))
    return dyn_cast<ForStmt>(statement);
  for (Stmt *child : statement->children())
    if (ForStmt *loop = firstLoopIn(child))
      return loop;
  return nullptr;
}

// Goes from the outside in, so that a directive's clauses already name the private copies that
// the directives round it made. Compute constructs are only collected, and what would hide their
// variables' uses from planning is put off.
class Walker {
public:
  Walker(Unit &unit, FunctionDecl *function) : unit(unit), b(unit.builder) {
    scope.function = function;
  }

  void rewrite() {
    Stmt *body = scope.function->getBody();
    walk(body);
    if (!regions.empty())
      scope.addressed = usesOf(body).addressed;
    for (Region &region : regions)
      if (!unit.failed())
        planRegion(unit, scope, region);
    for (Region &region : regions)
      if (!unit.failed())
        emitRegion(unit, scope, region);
    for (std::function<void()> &step : laterSteps)
      step();
  }

private:
  void walk(Stmt *&slot) {
    if (!slot)
      return;
    if (auto *directive = dyn_cast<OpenACCConstructStmt>(slot))
      return this->directive(slot, directive);
    auto *declarations = dyn_cast<DeclStmt>(slot);
    if (declarations && declarations->isSingleDecl())
      if (auto *declare = dyn_cast<OpenACCDeclareDecl>(declarations->getSingleDecl()))
        return this->declare(slot, declare);
    size_t depth = visible.size();
    for (Stmt *&child : slot->children())
      walk(child);
    visible.resize(depth);
  }

  Clauses read(ArrayRef<const OpenACCClause *> list, SourceLocation location) {
    b.location = location;
    Clauses clauses = readClauses(unit, list, location);
    for (const DataClause &clause : clauses.data)
      scope.mapped.insert(clause.section.dimensions.empty() ? clause.section.variable() : nullptr);
    llvm::erase_if(clauses.privates, [&](Section &s) { return !checkPrivatisable(unit, s); });
    llvm::erase_if(clauses.firstprivates, [&](Section &s) { return !checkPrivatisable(unit, s); });
    llvm::erase_if(clauses.reductions,
                   [&](ReductionClause &r) { return !checkPrivatisable(unit, r.section); });
    checkRepeats(clauses);
    return clauses;
  }

  // A variable has one private copy, which for an array is the whole of it.
  void checkRepeats(const Clauses &clauses) {
    Variables pointers;
    for (const Section &section :
         llvm::concat<const Section>(clauses.privates, clauses.firstprivates))
      if (isThroughPointer(section) && !pointers.insert(section.variable()).second)
        unit.error(section.location(), "'" + section.variable()->getName() +
                                           "' has two private parts; name one subarray");
    for (const ReductionClause &reduction : clauses.reductions) {
      const Section &section = reduction.section;
      const ReductionClause *first = clauses.reductionOf(section.variable());
      if (first != &reduction &&
          !(isElement(unit.context, section) && isElement(unit.context, first->section)))
        unit.error(section.location(),
                   "'" + section.variable()->getName() +
                       "' is reduced twice; name one subarray, or single elements");
    }
  }

  void later(std::function<void()> step) {
    laterSteps.emplace_back([this, location = b.location, step = std::move(step)] {
      b.location = location;
      step();
    });
  }

  void directive(Stmt *&slot, OpenACCConstructStmt *directive) {
    Clauses clauses = read(directive->clauses(), directive->getDirectiveLoc());
    if (isa<OpenACCCacheConstruct>(directive)) {
      slot = new (unit.context) NullStmt(b.location);
    } else if (auto *atomic = dyn_cast<OpenACCAtomicConstruct>(directive)) {
      this->atomic(slot, atomic);
    } else if (isa<OpenACCLoopConstruct>(directive)) {
      slot = *directive->child_begin();
      loop(slot, std::move(clauses));
    } else if (region) {
      unit.error(b.location, "this directive is for the host, and cannot be in a compute region");
    } else if (isa<OpenACCComputeConstruct, OpenACCCombinedConstruct>(directive)) {
      compute(slot, directive, clauses);
    } else if (isa<OpenACCDataConstruct>(directive)) {
      data(slot, clauses);
    } else if (isa<OpenACCHostDataConstruct>(directive)) {
      hostData(slot, clauses);
    } else {
      later([this, &slot, directive, clauses] { slot = standalone(directive, clauses); });
    }
  }

  Stmt *standalone(OpenACCConstructStmt *directive, Clauses clauses) {
    switch (directive->getDirectiveKind()) {
    case OpenACCDirectiveKind::EnterData:
      return lowerTransfer(unit, clauses, "enter_data");
    case OpenACCDirectiveKind::ExitData:
      return lowerTransfer(unit, clauses, "exit_data");
    case OpenACCDirectiveKind::Update:
      return lowerTransfer(unit, clauses, "update");
    case OpenACCDirectiveKind::Init:
      return lowerControl(unit, clauses, ACC_INIT);
    case OpenACCDirectiveKind::Shutdown:
      return lowerControl(unit, clauses, ACC_SHUTDOWN);
    case OpenACCDirectiveKind::Set:
      return lowerControl(unit, clauses, ACC_SET);
    default:
      llvm::append_range(clauses.waits, cast<OpenACCWaitConstruct>(directive)->getQueueIdExprs());
      clauses.waitsForAll = clauses.waits.empty();
      return lowerWait(unit, clauses);
    }
  }

  void atomic(Stmt *&slot, OpenACCAtomicConstruct *atomic) {
    if (unit.failed())
      return;
    if (region)
      region->atomics.insert(variableOf(targetOf(unit, atomic)));
    slot = lowerAtomic(unit, atomic);
  }

  void data(Stmt *&slot, const Clauses &clauses) {
    Stmt *&body = *slot->child_begin();
    size_t depth = visible.size();
    llvm::append_range(visible, clauses.data);
    walk(body);
    visible.resize(depth);
    b.location = clauses.location;
    later([this, &slot, &body, clauses] {
      Statements code;
      Expr *condition = nullptr;
      if (clauses.condition)
        condition = b.reference(b.declare(code, "acc.if", unit.context.BoolTy, clauses.condition));
      beginData(unit, clauses.data, 0, condition, emitQueue(unit, clauses, code), code);
      code.push_back(body);
      slot = b.block(code);
    });
  }

  // Its data region lasts to the end of the block, so it must become declarations alone.
  void declare(Stmt *&slot, OpenACCDeclareDecl *declare) {
    Clauses clauses = read(declare->clauses(), declare->getDirectiveLoc());
    llvm::append_range(visible, clauses.data);
    later([this, &slot, clauses] {
      Statements code;
      beginData(unit, clauses.data, 0, nullptr, nullptr, code);
      if (code.empty())
        return;
      Statements ignored;
      Decl *both[] = {cast<DeclStmt>(code[0])->getSingleDecl(),
                      b.declare(ignored, "acc.begun", unit.context.LongTy,
                                b.binary(cast<Expr>(code[1]), BO_Comma, b.integer(0)))};
      slot = new (unit.context)
          DeclStmt(DeclGroupRef::Create(unit.context, both, 2), b.location, b.location);
    });
  }

  void hostData(Stmt *&slot, const Clauses &clauses) {
    Stmt *body = *slot->child_begin();
    Statements code;
    Expr *wanted = b.reference(b.declare(code, "acc.if", unit.context.BoolTy,
                                         clauses.condition ? clauses.condition : b.integer(1)));
    for (const Section &section : clauses.useDevice) {
      if (!checkPrivatisable(unit, section))
        continue;
      VarDecl *variable = section.variable();
      bool isPointer = variable->getType()->isPointerType();
      Expr *host = b.cast(unit.context.VoidPtrTy,
                          isPointer ? b.reference(variable) : b.address(b.reference(variable)));
      Expr *device = b.runtime(
          "use_device", unit.context.VoidPtrTy,
          {b.record(b.site()), b.string(variable->getName()), host, b.integer(clauses.flags)});
      relocate(b, body, variable, isPointer, b.choose(wanted, device, host), code);
    }
    code.push_back(body);
    slot = b.block(code);
    walk(slot);
  }

  // `slot` holds the for statement.
  void loop(Stmt *&slot, Clauses clauses) {
    ForStmt *outermost = firstLoopIn(slot);
    if (!outermost)
      return;
    Statements code;
    for (const Section &section : clauses.privates)
      if (section.variable() != indexOf(outermost) || !region)
        privatise(unit, slot, section, false, code);
    if (!code.empty()) {
      code.push_back(slot);
      slot = b.block(code);
      scope.privateBlocks.insert(slot);
    }
    ForStmt *inner = outermost;
    for (unsigned d = 1; d < clauses.loopCount && (inner = firstLoopIn(inner->getBody())); d++) {
      Clauses &implied = scope.directives[inner];
      implied.order = clauses.order;
      implied.levels = clauses.levels;
      implied.location = inner->getBeginLoc();
    }
    scope.directives[outermost] = std::move(clauses);
    for (Stmt *&child : outermost->children())
      walk(child);
  }

  void compute(Stmt *&slot, OpenACCConstructStmt *directive, const Clauses &clauses) {
    Region &fresh = regions.emplace_back();
    llvm::SaveAndRestore inside(region, &fresh);
    Stmt *&body = *directive->child_begin();
    fresh.slot = &slot;
    fresh.body = &body;
    fresh.construct = constructOf(directive->getDirectiveKind());
    fresh.location = clauses.location;
    fresh.clauses = clauses;
    fresh.visible = visible;
    llvm::append_range(fresh.visible, clauses.data);
    for (const Section &section : clauses.firstprivates)
      privatiseInRegion(section, true);
    if (isa<OpenACCCombinedConstruct>(directive)) {
      Clauses own = clauses;
      own.patterns.clear();
      loop(body, std::move(own));
    } else {
      for (const Section &section : clauses.privates)
        privatiseInRegion(section, false);
      walk(body);
    }
    findLocals();
  }

  void privatiseInRegion(const Section &section, bool copies) {
    Statements &code = region->prologue;
    VarDecl *variable = section.variable();
    if (isScalar(variable) && !isThroughPointer(section)) {
      privatise(b, *region->body, variable, copies ? b.reference(variable) : nullptr, code);
    } else if (isThroughPointer(section)) {
      region->gangArrays.push_back({onHeap(section, copies), copies});
    } else {
      size_t first = code.size();
      privatise(unit, *region->body, section, copies, code);
      auto *copy = cast<VarDecl>(cast<DeclStmt>(code[first])->getSingleDecl());
      region->gangArrays.push_back({{b.reference(copy), {}}, copies});
    }
  }

  Section onHeap(const Section &section, bool copies) {
    Statements &code = region->prologue;
    Extent extent = extentOf(b, section);
    Expr *lower = b.reference(b.declare(code, "acc.lower", unit.context.LongTy, extent.lower));
    Expr *length = b.reference(b.declare(code, "acc.length", unit.context.LongTy, extent.length));
    VarDecl *storage =
        b.declare(code, "acc.temporary", extent.origin->getType(),
                  b.runtime("temporary", unit.context.VoidPtrTy,
                            {b.record(b.site()), b.binary(length, BO_Mul, b.sizeOf(extent.element)),
                             copies ? b.binary(extent.origin, BO_Add, lower) : b.record({})}));
    b.atScopeEnd(storage, "free_temporary");
    VarDecl *pointer = relocate(b, *region->body, section.variable(), true,
                                b.binary(b.reference(storage), BO_Sub, lower), code);
    return {b.reference(pointer), {{lower, length}}};
  }

  void findLocals() {
    for (Stmt *declaration : region->prologue)
      region->locals.insert_range(usesOf(declaration).declared);
    visitSlots(*region->body, [&](Stmt *&slot) {
      if (auto *declarations = dyn_cast<DeclStmt>(slot))
        for (Decl *declaration : declarations->decls())
          if (auto *variable = dyn_cast<VarDecl>(declaration);
              variable && variable->hasLocalStorage())
            addLocal(variable);
      return true;
    });
  }

  void addLocal(VarDecl *variable) {
    region->locals.insert(variable);
    if (!isScalar(variable) && region->construct == Construct::Parallel)
      region->gangArrays.push_back({{b.reference(variable), {}}, variable->hasInit()});
  }

  Unit &unit;
  Builder &b;
  Scope scope;
  std::list<Region> regions;
  Region *region = nullptr; // the one being walked
  std::vector<DataClause> visible;
  std::vector<std::function<void()>> laterSteps; // inner directives first
};

bool hasDirectives(Stmt *body) {
  bool found = false;
  visitSlots(body, [&](Stmt *&slot) {
    auto *declarations = dyn_cast<DeclStmt>(slot);
    found |= isa<OpenACCConstructStmt>(slot) ||
             (declarations && isa<OpenACCDeclareDecl>(*declarations->decl_begin()));
    return !found;
  });
  return found;
}

} // namespace

void rewriteFunction(Unit &unit, FunctionDecl *function) {
  if (hasDirectives(function->getBody()))
    unit.builder.inside(function, [&] { Walker(unit, function).rewrite(); });
}

} // namespace acccluster
