#include "frontend/elements.h"

#include "frontend/references.h"

using namespace clang;

namespace acccluster {
namespace {

// A null subscript is 0, as a subarray's missing lower bound and in *p.
std::optional<int64_t> constantOf(ASTContext &context, Expr *subscript) {
  if (!subscript)
    return 0;
  std::optional<llvm::APSInt> value = subscript->getIntegerConstantExpr(context);
  return value ? value->tryExtValue() : std::nullopt;
}

bool isTo(ASTContext &context, const Reference &reference, const Section &element) {
  return reference.dimensions >= element.dimensions.size() &&
         llvm::all_of(llvm::zip(element.dimensions, reference.subscripts), [&](auto pair) {
           Expr *own = std::get<0>(pair).lower, *other = std::get<1>(pair).value;
           std::optional<int64_t> value = constantOf(context, own);
           return value ? value == constantOf(context, other)
                        : other && isSame(context, own, other);
         });
}

// A subscript that grows with a parallel loop's index is taken to miss the element.
bool keepsClear(ASTContext &context, const Launch &launch, const Reference &reference,
                const Section &element) {
  return llvm::any_of(llvm::zip(element.dimensions, reference.subscripts), [&](auto pair) {
    Expr *subscript = std::get<1>(pair).value;
    std::optional<int64_t> own = constantOf(context, std::get<0>(pair).lower);
    std::optional<int64_t> other = constantOf(context, subscript);
    return (own && other && own != other) || llvm::any_of(launch.loops, [&](const NestLoop &loop) {
             return growsWith(subscript, loop.canonical.index);
           });
  });
}

} // namespace

bool isElement(ASTContext &context, const Section &section) {
  return !section.dimensions.empty() && llvm::all_of(section.dimensions, [&](const Dimension &d) {
    return d.isIndex || (d.length && constantOf(context, d.length) == 1);
  });
}

bool findElementAccesses(ASTContext &context, const Launch &launch, Stmt *iteration,
                         MutableArrayRef<ReductionClause> reductions) {
  SmallVector<Reference> references = referencesTo(iteration, reductions[0].section.variable());
  // An address could lead to any element, unless the loop has no use for the others.
  bool isOnlyPassed = reductions.size() == 1 && llvm::all_of(references, [&](const Reference &r) {
                        return r.escapes() && isTo(context, r, reductions[0].section);
                      });
  for (const Reference &reference : references) {
    if (reference.escapes() && !isOnlyPassed)
      return false;
    auto *own = llvm::find_if(reductions, [&](const ReductionClause &reduction) {
      return isTo(context, reference, reduction.section);
    });
    if (own != reductions.end())
      own->accesses.push_back(reference.subscripts[own->section.dimensions.size() - 1].slot);
    else if (reference.writes && !llvm::all_of(reductions, [&](const ReductionClause &reduction) {
               return keepsClear(context, launch, reference, reduction.section);
             }))
      return false;
  }
  return true;
}

} // namespace acccluster
