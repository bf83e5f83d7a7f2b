#include "frontend/gang_arrays.h"

#include "frontend/flow.h"
#include "frontend/references.h"

using namespace clang;

namespace acccluster {
namespace {

bool isGangLoop(const Clauses *directive) {
  return directive && (directive->levels.gang || !directive->levels.belowGang) &&
         directive->order != Order::Sequential;
}

const GangArray *gangArrayOf(const Region &region, const VarDecl *variable) {
  auto found = llvm::find_if(region.gangArrays, [&](const GangArray &array) {
    return array.section.variable() == variable;
  });
  return found == region.gangArrays.end() ? nullptr : &*found;
}

// The gang array, if any, from which the region sets this pointer.
const VarDecl *arrayBehind(const Region &region, const VarDecl *pointer, Variables &seen) {
  if (!pointer || gangArrayOf(region, pointer))
    return pointer;
  const VarDecl *array = nullptr;
  auto follow = [&](Expr *value) {
    if (value && !array)
      array = arrayBehind(region, rootOf(value), seen);
  };
  if (!pointer->getType()->isPointerType() || !seen.insert(pointer).second)
    return nullptr;
  if (region.locals.contains(pointer))
    follow(const_cast<Expr *>(pointer->getInit()));
  visitSlots(*region.body, [&](Stmt *&slot) {
    auto *assignment = dyn_cast<BinaryOperator>(slot);
    if (assignment && assignment->isAssignmentOp() && variableOf(assignment->getLHS()) == pointer)
      follow(assignment->getRHS());
    return true;
  });
  return array;
}

bool eachWritesItsOwnPart(ArrayRef<Reference> references, const VarDecl *index) {
  return llvm::any_of(references, [](const Reference &r) { return r.writes; }) &&
         llvm::all_of(references, [&](const Reference &reference) {
           return !reference.writes ||
                  llvm::any_of(reference.subscripts, [&](ReferenceStep subscript) {
                    return growsWith(subscript.value, index);
                  });
         });
}

// What comes next in the source shows whether the loop's values are wanted: scratch memory is next
// assigned to, or passed to a routine in another gang loop.
bool mayBeReadLater(const Scope &scope, const Region &region, Stmt *whole,
                    ArrayRef<Reference> inside, ArrayRef<Reference> all) {
  const auto *last = llvm::find_if(all, [&](auto &r) { return r.name == inside.back().name; });
  const Reference *next = last + 1;
  if (next == all.end() && isInLoop(*region.body, whole))
    next = all.begin();
  if (next == all.end())
    return false;
  bool isOnlyFilled = llvm::all_of(inside, [](auto &r) { return r.writes && !r.reads; });
  if (next->reads || region.clauses.oneGang || isOnlyFilled)
    return true;
  return next->escapes() && !isInLoop(*region.body, next->name, [&](Stmt *loop) {
           return isGangLoop(scope.directiveOf(dyn_cast<ForStmt>(loop)));
         });
}

} // namespace

std::string shareGangArray(const Scope &scope, const Region &region, Stmt *whole, Stmt *iteration,
                           VarDecl *variable, Launch &launch) {
  const NestLoop &loop = launch.loops[0];
  Variables seen;
  const VarDecl *array = arrayBehind(region, variable, seen);
  if (!array || loop.isAuto || !isGangLoop(scope.directiveOf(loop.canonical.statement)))
    return "";
  SmallVector<Reference> inside = referencesTo(iteration, variable);
  SmallVector<Reference> all = referencesTo(*region.body, variable);
  bool isUsedElsewhere = array != variable || all.size() > inside.size();
  if (isUsedElsewhere && eachWritesItsOwnPart(inside, loop.canonical.index))
    return "";
  if (array != variable ||
      (isUsedElsewhere && !inside.empty() && mayBeReadLater(scope, region, whole, inside, all)))
    return ("it writes a gang's copy of '" + array->getName() +
            "', which is used elsewhere; make that private to the loop, or reduce it")
        .str();
  const GangArray *own = gangArrayOf(region, variable);
  launch.privateArrays.push_back({own->section, own->hasValues || isUsedElsewhere});
  return "";
}

} // namespace acccluster
