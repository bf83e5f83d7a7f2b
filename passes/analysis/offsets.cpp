#include "analysis/offsets.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace acccluster {
namespace {

constexpr size_t longestList = 9;
constexpr int64_t mostValues = 33; // of one factor; a wider one is taken at its two ends
constexpr int mostCases = 4096;    // of one subscript
constexpr int64_t shortestRow = 9; // a smaller constant scale is a step along a row

Probe probeAt(int64_t scalarBase, int64_t index) {
  Probe probe{scalarBase};
  std::fill_n(probe.indices, ACC_MAX_LOOPS, index);
  return probe;
}

// Indices this small are away from the ends of all but tiny arrays.
const Probe small = probeAt(1000, 11), large = probeAt(5000, 20);

using Choices = SmallVector<Polynomial, 3>;

// Replaces each factor that stays near an index, or in a fixed range, by the values that it takes.
// What is then left of a subscript is its own part plus an offset.
class Measurer {
public:
  Measurer(Translator &translator, size_t loop, BasicBlock *block)
      : translator(translator), kernel(translator.kernel), nodes(translator.nodes), loop(loop),
        block(block) {}

  bool measure(const Polynomial &subscript) {
    if (++cases > mostCases)
      return false;
    for (const Term &term : subscript.terms())
      for (Value *factor : term.factors) {
        Choices choices = choicesFor(factor, subscript);
        Polynomial scale = subscript.coefficientOf(factor);
        if (!choices.empty())
          return all_of(choices, [&](const Polynomial &choice) {
            return measure(subscript + scale * (choice - Polynomial({1, {factor}})));
          });
      }
    return record(subscript);
  }

  Reach reach;

private:
  Node nodeOf(Value *factor) { return translator.translate(factor, block); }
  bool isIndex(Value *factor) const {
    return kernel.numberOf(factor, Parameter::Index).has_value();
  }
  bool isCounter(Value *factor) const {
    auto *phi = dyn_cast<PHINode>(factor);
    return phi && translator.loops.isLoopHeader(phi->getParent());
  }

  Choices choicesFor(Value *factor, const Polynomial &subscript) {
    if (isa<Argument>(factor))
      return {};
    if (!isCounter(factor))
      return nearIndex(factor);
    if (!isOffsetCounter(factor, subscript))
      return {};
    Choices values = valuesOfCounter(cast<PHINode>(factor));
    failed |= values.empty();
    return values;
  }

  // k is an offset in a[(i + k) * n], but part of row i in a[i * n + k].
  bool isOffsetCounter(Value *counter, const Polynomial &subscript) {
    if (!subscript.hasFactor([&](Value *factor) {
          return !isCounter(factor) && nodes.usesIndex(nodeOf(factor), loop);
        }))
      return nodes.usesIndex(nodeOf(counter), loop);
    Polynomial scale = subscript.coefficientOf(counter);
    bool isShort = std::abs(scale.asConstant().value_or(shortestRow)) < shortestRow;
    return subscript.hasFactor([&](Value *factor) {
      Polynomial other = subscript.coefficientOf(factor);
      return isIndex(factor) &&
             (other == scale || (other + scale).isZero() || (isShort && other.asConstant() == 1));
    });
  }

  Choices valuesOfCounter(PHINode *counter) {
    const Loop *inner = translator.loops.getLoopFor(counter->getParent());
    auto *branch = dyn_cast<BranchInst>(counter->getParent()->getTerminator());
    auto *test =
        branch && branch->isConditional() ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
    Polynomial self = Polynomial::of(counter);
    if (!test || test->isEquality() || !inner->getLoopPreheader() || !inner->getLoopLatch() ||
        !inner->contains(branch->getSuccessor(0)) || !(Polynomial::of(test->getOperand(0)) == self))
      return {};
    auto from = [&](BasicBlock *edge) {
      return Polynomial::of(counter->getIncomingValueForBlock(edge));
    };
    int64_t step = (from(inner->getLoopLatch()) - self).asConstant().value_or(0);
    Polynomial last = Polynomial::of(test->getOperand(1));
    if (step == 0 || !last.coefficientOf(counter).isZero())
      return {};
    if (CmpInst::isStrictPredicate(test->getPredicate()))
      last = last - Polynomial::constant(step > 0 ? 1 : -1);
    return between(from(inner->getLoopPreheader()), last, step);
  }

  // Periodic and clamped neighbours, and entries of constant tables.
  Choices nearIndex(Value *factor) {
    Node node = nodeOf(factor);
    std::optional<size_t> near;
    for (size_t other = 0; other < kernel.loops.size(); other++)
      if (nodes.usesIndex(node, other)) {
        if (near)
          return {};
        near = other;
      }
    if (!near && nodes.contains(node, ACC_OP_SCALAR))
      return {};
    Node distance = near ? nodes.subtract(node, nodes.index(*near)) : node;
    std::optional<Interval> range = nodes.evaluate(distance, small);
    if (!range || !(range == nodes.evaluate(distance, large)))
      return {};
    if (near == loop && range->low < 0)
      reach.wrapsRound |= nodes.evaluate(node, probeAt(1000, 0)).value_or(*range).high > 20;
    if (near == loop && range->high > 0)
      reach.wrapsRound |= nodes.contains(node, ACC_OP_REMAINDER);
    Polynomial index = near ? Polynomial::of(kernel.index(*near)) : Polynomial();
    return between(index + Polynomial::constant(range->low),
                   index + Polynomial::constant(range->high), 1);
  }

  Choices between(const Polynomial &first, const Polynomial &last, int64_t step) {
    std::optional<int64_t> span = (last - first).asConstant();
    if (!span || *span < -INT32_MAX || *span / step < 0 || *span / step >= mostValues) {
      reach.hasSpans = true;
      return {first, last};
    }
    Choices values;
    for (int64_t n = 0; n <= *span / step; n++)
      values.push_back(first + Polynomial::constant(n * step));
    return values;
  }

  bool record(const Polynomial &subscript) {
    auto varies = [&](Value *factor) { return translator.varies(nodeOf(factor)); };
    Polynomial own = subscript.termsWith(varies), offset = subscript - own;
    Polynomial moving = own.termsWith(
        [&](Value *factor) { return !isCounter(factor) && nodes.usesIndex(nodeOf(factor), loop); });
    auto scalesOwn = [&](Value *factor) { return !own.coefficientOf(factor).isZero(); };
    // a[i * n + k] is in row i, whatever the scalar k.
    if (own == moving && !own.coefficientOf(kernel.index(loop)).asConstant())
      offset =
          offset.termsWith(scalesOwn) + offset - offset.termsWith([](Value *) { return true; });
    std::optional<int64_t> first = sample(moving, small), second = sample(moving, large),
                           size = sample(offset, large);
    std::optional<std::string> text = spell(offset);
    if (failed || moving.isZero() || !first || !second || !size || !text || !sample(own, large) ||
        (!reach.offsets.empty() && !(reach.own == Interval{*first, *second})))
      return false;
    reach.own = {*first, *second};
    reach.offsets.insert({*size, *text, offset.asConstant().has_value()});
    for (const Term &term : offset.terms())
      reach.isOrdered &= term.factors.empty() || any_of(term.factors, scalesOwn);
    auto strideOf = [&](Value *factor) {
      return std::abs(sample(own.coefficientOf(factor), large).value_or(0));
    };
    int64_t stride = strideOf(kernel.index(loop));
    reach.isStrided |= stride != 0 && (own - moving).hasFactor([&](Value *factor) {
      return varies(factor) && strideOf(factor) > stride;
    });
    return true;
  }

  std::optional<int64_t> sample(const Polynomial &polynomial, const Probe &probe) {
    Node sum = nodes.constant(0);
    for (const Term &term : polynomial.terms()) {
      Node product = nodes.constant(term.coefficient);
      for (Value *factor : term.factors)
        product = nodes.multiply(product, nodeOf(factor));
      sum = nodes.add(sum, product);
    }
    std::optional<Interval> range = nodes.evaluate(sum, probe);
    return range ? std::optional(range->low) : std::nullopt;
  }

  std::optional<std::string> spell(const Polynomial &offset) const {
    Polynomial symbolic = offset.termsWith([](Value *) { return true; });
    std::string text;
    for (const Term &term : symbolic.terms()) {
      SmallVector<std::string> factors;
      if (std::abs(term.coefficient) != 1)
        factors.push_back(std::to_string(std::abs(term.coefficient)));
      for (Value *factor : term.factors) {
        auto *scalar = dyn_cast<Argument>(factor);
        StringRef name =
            scalar ? StringRef(kernel.parameters[scalar->getArgNo()].name) : StringRef();
        // The front end's own variables have a dot in their names.
        if (name.empty() || name.contains('.'))
          return std::nullopt;
        factors.push_back(name.str());
      }
      text += (term.coefficient < 0 ? "-" : text.empty() ? "" : "+") + join(factors, "*");
    }
    int64_t constant = (offset - symbolic).asConstant().value_or(0);
    if (text.empty() || constant < 0)
      return text + std::to_string(constant);
    return constant == 0 ? text : text + "+" + std::to_string(constant);
  }

  Translator &translator;
  Kernel &kernel;
  Nodes &nodes;
  size_t loop;
  BasicBlock *block;
  int cases = 0;
  bool failed = false;
};

} // namespace

std::optional<Reach> measureReach(Translator &translator, const Polynomial &subscript, size_t loop,
                                  BasicBlock *block) {
  Measurer measurer(translator, loop, block);
  return measurer.measure(subscript) ? std::optional(measurer.reach) : std::nullopt;
}

bool follows(const Nodes &nodes, Node node, size_t loop) {
  constexpr int64_t everyShortPeriod = 720720; // a multiple of 1 to 16, and of no sample scalar
  Probe here = probeAt(7000, 11), far = here;
  far.indices[loop] += everyShortPeriod;
  return !(nodes.evaluate(node, here) == nodes.evaluate(node, far));
}

std::string spellBracket(const std::set<Offset> &offsets, bool asList) {
  if (!asList || offsets.size() > longestList)
    return "[" + offsets.begin()->text + ":" + offsets.rbegin()->text + "]";
  return "[" + join(map_range(offsets, [](const Offset &offset) { return offset.text; }), ",") +
         "]";
}

} // namespace acccluster
