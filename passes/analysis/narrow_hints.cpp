// Compares each constant in_pattern with the reads that analysis can work out.
#include "analysis/hints.h"
#include "analysis/subscript.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;

namespace acccluster {
namespace {

constexpr size_t longestList = 9;

// Rows of a flat array plus a constant: a[(i - 1) * n + j + 2] is at -n+2.
struct Offset {
  int64_t sample; // its value for large scalars, which orders offsets
  std::string text;
  bool isConstant;
  bool operator<(const Offset &other) const { return sample < other.sample; }
};

struct Needs {
  Subscript example;
  std::set<Offset> offsets;
};

class Measurer {
public:
  explicit Measurer(Translator &translator) : translator(translator), kernel(translator.kernel) {}

  // Adds nothing unless the offsets are the same for every iteration.
  void measure(const Subscript &subscript, std::set<Offset> &into) {
    Value *index = subscript.ownIndex(kernel);
    if (!index)
      return;
    block = subscript.block();
    Polynomial whole = Polynomial::of(subscript.value()), own = Polynomial::of(index), rows;
    Polynomial scale = whole.coefficientOf(index);
    if (!scale.isZero() && subscript.has(marker::OnlyDimension)) {
      own = whole.termsWith([&](Value *factor) {
        return kernel.numberOf(factor, Parameter::Index) ||
               (isa<PHINode>(factor) && scale.asConstant() != 1);
      });
      // Only a scalar that also scales an index is surely large.
      rows = (whole - own).termsWith([&](Value *factor) {
        return kernel.numberOf(factor, Parameter::Scalar) && !own.coefficientOf(factor).isZero();
      });
    }
    Probe small{1000}, large{5000};
    std::fill_n(small.indices, ACC_MAX_LOOPS, 100);
    std::fill_n(large.indices, ACC_MAX_LOOPS, 371);
    std::optional<Interval> rest = evaluate(whole - own - rows, small),
                            sample = evaluate(rows, large);
    std::optional<std::string> text = spell(rows);
    if (!rest || !sample || !text || !(rest == evaluate(whole - own - rows, large)) ||
        rest->high - rest->low > 1000)
      return;
    for (int64_t constant = rest->low; constant <= rest->high; constant++)
      into.insert({sample->low + constant, join(*text, constant), rows.isZero()});
  }

private:
  std::optional<Interval> evaluate(const Polynomial &polynomial, const Probe &probe) {
    Nodes &nodes = translator.nodes;
    Node sum = nodes.constant(0);
    for (const Term &term : polynomial.terms()) {
      Node product = nodes.constant(term.coefficient);
      for (Value *factor : term.factors)
        product = nodes.multiply(product, translator.translate(factor, block));
      sum = nodes.add(sum, product);
    }
    return nodes.evaluate(sum, probe);
  }

  std::optional<std::string> spell(const Polynomial &polynomial) const {
    std::string text;
    for (const Term &term : polynomial.terms()) {
      SmallVector<std::string> factors;
      if (std::abs(term.coefficient) != 1)
        factors.push_back(std::to_string(std::abs(term.coefficient)));
      for (Value *factor : term.factors) {
        auto *scalar = dyn_cast<Argument>(factor);
        if (!scalar || kernel.parameters[scalar->getArgNo()].name.empty())
          return std::nullopt;
        factors.push_back(kernel.parameters[scalar->getArgNo()].name);
      }
      text += (term.coefficient < 0 ? "-" : text.empty() ? "" : "+") + llvm::join(factors, "*");
    }
    return text;
  }

  static std::string join(const std::string &rows, int64_t constant) {
    if (rows.empty() || constant < 0)
      return rows + std::to_string(constant);
    return constant == 0 ? rows : rows + "+" + std::to_string(constant);
  }

  Translator &translator;
  Kernel &kernel;
  BasicBlock *block = nullptr;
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
  std::string replacement = needs.offsets.begin()->text + ":" + needs.offsets.rbegin()->text;
  if (isList && needs.offsets.size() <= longestList)
    replacement =
        llvm::join(map_range(needs.offsets, [](const Offset &offset) { return offset.text; }), ",");
  return NarrowHint{uint64_t(subscript.number(marker::SubscriptHintBegin)),
                    uint64_t(subscript.number(marker::SubscriptHintEnd)),
                    message + "; write [" + replacement + "]", "[" + replacement + "]"};
}

} // namespace

void findNarrowHints(Translator &translator, const NarrowHintHandler &report) {
  MapVector<int64_t, Needs> brackets;
  for (const Subscript &subscript : subscriptsOf(translator.kernel)) {
    if (!subscript.has(marker::Reads) || subscript.has(marker::Writes) ||
        subscript.offsets().empty() || !translator.isKnown(subscript.value(), subscript.block()))
      continue;
    Needs &needs =
        brackets.try_emplace(subscript.number(marker::SubscriptHintBegin), Needs{subscript, {}})
            .first->second;
    Measurer(translator).measure(subscript, needs.offsets);
  }
  for (auto &[location, needs] : brackets)
    if (std::optional<NarrowHint> narrow = compare(needs); narrow && report)
      report(*narrow);
}

} // namespace acccluster
