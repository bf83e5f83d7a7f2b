#include "frontend/subscripts.h"

#include "markers.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acccluster {
namespace {

// a[i][j], from its first subscript to its last.
using Chain = SmallVector<ArraySubscriptExpr *, 3>;

// The subscripts nearest to the variable at the root of a place.
Chain chainOf(Expr *place) {
  Chain chain;
  while (true) {
    place = place->IgnoreParenImpCasts();
    auto *member = dyn_cast<MemberExpr>(place);
    if (auto *element = dyn_cast<ArraySubscriptExpr>(place)) {
      chain.insert(chain.begin(), element);
      place = element->getBase();
    } else if (member && !chainOf(member->getBase()).empty()) {
      chain.clear();
      place = member->getBase();
    } else {
      return chain;
    }
  }
}

class Marker {
public:
  Marker(Unit &unit, const Region &region, ArrayRef<Pattern> given, const Launch &launch,
         const Clauses *directive, Statements &before)
      : unit(unit), b(unit.builder), region(region), patterns(given), launch(launch),
        directive(directive) {
    for (Pattern &pattern : patterns)
      for (Bracket &bracket : pattern.brackets)
        for (Expr *&offset : bracket.offsets)
          if (!offset->isIntegerConstantExpr(unit.context))
            offset = b.reference(b.declare(before, "acc.offset", unit.context.LongTy, offset));
  }

  void mark(const Chain &chain, int64_t access) {
    Expr *array = chain[0]->getBase();
    const Pattern *pattern = patternOf(array);
    std::optional<size_t> partitioned = partitionOf(array);
    std::string name = unit.spell(array);
    bool writes = access & marker::Writes;
    if (writes ? partitioned.has_value() : pattern != nullptr)
      access |= marker::HintBoundsIt;
    if (dimensionsOf(array->getType()) == 1)
      access |= marker::OnlyDimension;
    for (auto [dimension, element] : llvm::enumerate(chain)) {
      const Bracket *bracket = pattern ? bracketFor(*pattern, dimension, partitioned) : nullptr;
      int64_t flags = access | (dimension == partitioned ? marker::Partitioned : 0) |
                      (bracket && bracket->isList ? marker::OffsetsAreList : 0);
      SourceRange range = bracket ? bracket->range : SourceRange();
      auto [editStart, editEnd] = editFor(array, writes, pattern, bracket);
      llvm::SaveAndRestore place(b.location, element->getExprLoc());
      Expressions operands{element->getIdx(),
                           b.string(name),
                           b.integer(dimension),
                           b.integer(flags),
                           b.integer(loopFor(dimension, partitioned.value_or(0))),
                           extentOf(element),
                           b.string(pattern && !writes ? pattern->text : "{partition}"),
                           b.integer(range.getBegin().getRawEncoding()),
                           b.integer(range.getEnd().getRawEncoding()),
                           b.integer(editStart),
                           b.integer(editEnd)};
      if (bracket)
        operands.append(bracket->offsets);
      Expr *marked = b.call(marker::subscript, unit.context.LongTy, operands);
      element->getIdx() == element->getRHS() ? element->setRHS(marked) : element->setLHS(marked);
    }
  }

  bool isHinted(Expr *array) const { return patternOf(array) || partitionOf(array); }

private:
  bool isSame(Expr *one, Expr *other) const { return unit.spell(one) == unit.spell(other); }

  const Pattern *patternOf(Expr *array) const {
    for (const Pattern &pattern : llvm::reverse(patterns))
      if (isSame(pattern.array, array))
        return &pattern;
    return nullptr;
  }

  std::optional<size_t> partitionOf(Expr *array) const {
    for (const DataClause &clause : llvm::reverse(region.visible))
      for (auto [number, dimension] : llvm::enumerate(clause.section.dimensions))
        if (dimension.hint != ACC_NO_HINT && isSame(clause.section.base, array))
          return dimension.hint == ACC_PARTITION ? std::optional(number) : std::nullopt;
    return std::nullopt;
  }

  int64_t offsetOf(SourceLocation location) const {
    const SourceManager &sources = unit.context.getSourceManager();
    bool isInFile = location.isValid() && location.isFileID() &&
                    sources.getFileID(location) == sources.getFileID(launch.location);
    return isInFile ? int64_t(sources.getFileOffset(location)) : -1;
  }

  // Before the first `]` of the innermost clause that names the array.
  SourceLocation placeForPartition(Expr *array) const {
    for (const DataClause &clause : llvm::reverse(region.visible))
      if (!clause.section.dimensions.empty() && isSame(clause.section.base, array))
        return clause.section.dimensions[0].length ? clause.section.dimensions[0].close
                                                   : SourceLocation();
    return {};
  }

  std::pair<int64_t, int64_t> editFor(Expr *array, bool writes, const Pattern *pattern,
                                      const Bracket *bracket) const {
    if (!writes && bracket) {
      int64_t start = offsetOf(bracket->range.getBegin()), end = offsetOf(bracket->range.getEnd());
      return start < 0 || end < 0 ? std::pair<int64_t, int64_t>(-1, -1) : std::pair(start, end + 1);
    }
    SourceLocation place;
    if (writes)
      place = placeForPartition(array);
    // Few clauses may follow a device_type.
    else if (!pattern && directive && directive->deviceTypes.empty())
      place = unit.lifted.ends.lookup(directive->location);
    return {offsetOf(place), offsetOf(place)};
  }

  // A lone bracket is about the partitioned dimension.
  static const Bracket *bracketFor(const Pattern &pattern, size_t dimension,
                                   std::optional<size_t> partitioned) {
    if (pattern.brackets.size() == 1)
      return dimension == partitioned.value_or(0) ? pattern.brackets.data() : nullptr;
    return dimension < pattern.brackets.size() ? &pattern.brackets[dimension] : nullptr;
  }

  // The outermost loop goes with the partitioned dimension, and the others with the rest in order.
  int64_t loopFor(size_t dimension, size_t partitioned) const {
    size_t loop = dimension == partitioned ? 0 : dimension + (dimension < partitioned);
    return loop < launch.loops.size() ? int64_t(loop) : -1;
  }

  Expr *extentOf(ArraySubscriptExpr *element) {
    const ArrayType *type =
        unit.context.getAsArrayType(element->getBase()->IgnoreParenImpCasts()->getType());
    if (const auto *fixed = dyn_cast_or_null<ConstantArrayType>(type))
      return b.integer(fixed->getSExtSize());
    // Only sizeof gives the size that the array was declared with, whatever its variables hold now.
    if (const auto *variable = dyn_cast_or_null<VariableArrayType>(type))
      return b.sizeOf(unit.context.getVariableArrayType(
          unit.context.CharTy, variable->getSizeExpr(), ArraySizeModifier::Normal, 0));
    return b.integer(0);
  }

  Unit &unit;
  Builder &b;
  const Region &region;
  std::vector<Pattern> patterns;
  const Launch &launch;
  const Clauses *directive;
};

} // namespace

void markSubscripts(Unit &unit, const Region &region, ArrayRef<Pattern> patterns,
                    const Launch &launch, const Clauses *directive, Stmt *iteration,
                    Statements &before) {
  Uses uses = usesOf(iteration);
  llvm::MapVector<ArraySubscriptExpr *, std::pair<Chain, int64_t>> accesses;
  auto collect = [&](ArrayRef<Expr *> places, int64_t flag) {
    for (Expr *place : places) {
      Chain chain = chainOf(place);
      if (chain.empty() || place->getType()->isPointerType() || !uses.has(rootOf(place)))
        continue;
      auto &[known, flags] = accesses[chain[0]];
      known = chain;
      flags |= flag;
    }
  };
  collect(uses.loads, marker::Reads);
  collect(uses.stores, marker::Writes);

  Marker marker(unit, region, patterns, launch, directive, before);
  if (unit.options.instrument ||
      llvm::any_of(accesses, [&](auto &entry) { return marker.isHinted(entry.first->getBase()); }))
    for (auto &[first, access] : accesses)
      marker.mark(access.first, access.second);
}

} // namespace acccluster
