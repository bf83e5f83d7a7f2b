// Compares each constant in_pattern with the reads that analysis can work out.
#include "analysis/hints.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace acccluster {
namespace {

struct Needs {
  Subscript example;
  std::set<Offset> offsets;
};

std::optional<NarrowHint> compare(Needs needs) {
  const Subscript &subscript = needs.example;
  SmallVector<int64_t> given;
  for (Value *offset : subscript.offsets()) {
    if (!isa<ConstantInt>(offset))
      return std::nullopt;
    given.push_back(cast<ConstantInt>(offset)->getSExtValue());
  }
  bool isList = subscript.has(marker::OffsetsAreList);
  auto missing = find_if(needs.offsets, [&](const Offset &offset) {
    return !offset.isConstant || (isList ? !is_contained(given, offset.sample)
                                         : offset.sample < given[0] || offset.sample > given[1]);
  });
  if (missing == needs.offsets.end())
    return std::nullopt;
  std::string message = (subscript.text(marker::SubscriptHint) +
                         " is too narrow: the loop also reads offset " + missing->text)
                            .str();
  // What it already names may be needed by reads that only the hint bounds.
  for (int64_t offset : given)
    needs.offsets.insert({offset, std::to_string(offset), true});
  std::string replacement = spellBracket(needs.offsets, isList);
  return NarrowHint{uint64_t(subscript.number(marker::SubscriptHintBegin)),
                    uint64_t(subscript.number(marker::SubscriptHintEnd)),
                    message + "; write " + replacement, replacement};
}

} // namespace

std::optional<Reach> orderedReach(Translator &translator, const Subscript &subscript) {
  std::optional<Reach> reach =
      measureReach(translator, Polynomial::of(subscript.value()),
                   subscript.number(marker::SubscriptLoop), subscript.block());
  return reach && reach->isOrdered ? reach : std::nullopt;
}

void findNarrowHints(Translator &translator, const NarrowHintHandler &report) {
  MapVector<int64_t, Needs> brackets;
  for (const Subscript &subscript : subscriptsOf(translator.kernel)) {
    if (!subscript.has(marker::Reads) || subscript.has(marker::Writes) ||
        subscript.offsets().empty() || !subscript.ownIndex(translator.kernel) ||
        !translator.isKnown(subscript.value(), subscript.block()))
      continue;
    Needs &needs =
        brackets.try_emplace(subscript.number(marker::SubscriptHintBegin), Needs{subscript, {}})
            .first->second;
    if (std::optional<Reach> reach = orderedReach(translator, subscript))
      needs.offsets.merge(reach->offsets);
  }
  for (auto &[location, needs] : brackets)
    if (std::optional<NarrowHint> narrow = compare(needs); narrow && report)
      report(*narrow);
}

} // namespace acccluster
