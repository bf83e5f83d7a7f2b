#include "analysis/hints.h"

#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace acccluster {
namespace {

class HintApplier {
public:
  explicit HintApplier(Translator &translator)
      : translator(translator), kernel(translator.kernel), all(subscriptsOf(kernel)) {}

  std::vector<SubscriptCheck> apply() {
    std::vector<SubscriptCheck> checks;
    for (const Subscript &subscript : all)
      if (subscript.has(marker::HintBoundsIt) && !isKnown(subscript))
        if (std::optional<SubscriptCheck> check = checkFor(subscript))
          checks.push_back(std::move(*check));
    for (const SubscriptCheck &check : checks)
      translator.assume(check.subscript, promiseOf(translator, check));
    return checks;
  }

  std::optional<OwnPart> ownPartOf(const Subscript &subscript) {
    Value *index = subscript.ownIndex(kernel);
    if (!index)
      return std::nullopt;
    Polynomial whole = Polynomial::of(subscript.value());
    Polynomial unknown = whole.termsWith(
        [&](Value *factor) { return !translator.isKnown(factor, subscript.block()); });
    Polynomial known = varyingPart(whole - unknown, subscript);
    // a[i * n + column[j]] is somewhere in row i.
    if (Polynomial scale = known.coefficientOf(index); !scale.isZero())
      return OwnPart{known, known == scale * Polynomial::of(index) ? scale - Polynomial::constant(1)
                                                                   : Polynomial()};
    // a[north[i] * n + j] stands for a[i * n + j].
    if (unknown.terms().size() == 1 && !known.isZero())
      for (Value *factor : unknown.terms()[0].factors)
        if (!translator.isKnown(factor, subscript.block()) &&
            !unknown.coefficientOf(factor).hasFactor(
                [&](Value *other) { return !kernel.numberOf(other, Parameter::Scalar); }))
          return OwnPart{known + unknown.coefficientOf(factor) * Polynomial::of(index), {}};
    if (std::optional<Polynomial> model = fromOtherSubscripts(subscript, index))
      return OwnPart{*model, {}};
    return OwnPart{Polynomial::of(index), {}};
  }

private:
  bool isKnown(const Subscript &subscript) {
    return translator.isKnown(subscript.value(), subscript.block());
  }
  bool isIndex(Value *factor) const {
    return kernel.numberOf(factor, Parameter::Index).has_value();
  }

  std::optional<SubscriptCheck> checkFor(const Subscript &subscript) {
    IRBuilder<> b(subscript.call);
    bool writes = subscript.has(marker::Writes);
    SmallVector<Value *, 2> offsets = subscript.offsets();
    if (writes)
      offsets.assign(subscript.has(marker::Partitioned) ? 1 : 0, b.getInt64(0));
    std::optional<OwnPart> own = offsets.empty() ? std::nullopt : ownPartOf(subscript);
    if (own) {
      SubscriptCheck check{subscript.call, own->first.emit(b), offsets,
                           writes || subscript.has(marker::OffsetsAreList),
                           subscript.text(marker::SubscriptHint).str()};
      if (!own->more.isZero())
        widen(b, check, own->more.emit(b));
      return check;
    }
    return extentCheck(subscript);
  }

  static void widen(IRBuilder<> &b, SubscriptCheck &check, Value *more) {
    Value *low = check.offsets[0], *high = check.offsets[0];
    for (Value *offset : check.offsets) {
      low = b.CreateBinaryIntrinsic(Intrinsic::smin, low, offset);
      high = b.CreateBinaryIntrinsic(Intrinsic::smax, high, offset);
    }
    check.offsets = {low, b.CreateAdd(high, more)};
    check.isList = false;
  }

  // How this array is subscripted where that is known; or for a flat array under several loops,
  // how the written one is.
  std::optional<Polynomial> fromOtherSubscripts(const Subscript &subscript, Value *index) {
    std::optional<Polynomial> written;
    for (const Subscript &other : all) {
      if (!isKnown(other))
        continue;
      Polynomial shape = varyingPart(Polynomial::of(other.value()), subscript);
      if (shape.coefficientOf(index).isZero())
        continue;
      if (other.sharesDimensionWith(subscript) && subscript.has(marker::OnlyDimension))
        return shape;
      if (!written && other.has(marker::Writes) && other.has(marker::OnlyDimension) &&
          subscript.has(marker::OnlyDimension) && shape.terms().size() > 1)
        written = shape;
    }
    return written;
  }

  // Without the loop-invariant offset, and without what is not available at `where`. A loop inside
  // the iteration is part of a flat subscript, but only an offset in a dimension of its own.
  Polynomial varyingPart(const Polynomial &whole, const Subscript &where) {
    auto isCounter = [&](Value *factor) {
      auto *phi = dyn_cast<PHINode>(factor);
      return phi && where.has(marker::OnlyDimension) &&
             translator.loops.isLoopHeader(phi->getParent()) &&
             translator.loops.getLoopFor(phi->getParent())->contains(where.block());
    };
    Polynomial varying =
        whole.termsWith([&](Value *factor) { return isIndex(factor) || isCounter(factor); });
    return varying - varying.termsWith([&](Value *factor) {
      return !isa<Argument>(factor) && !isCounter(factor);
    });
  }

  Translator &translator;
  Kernel &kernel;
  SmallVector<Subscript> all;
};

} // namespace

std::optional<OwnPart> ownPartOf(Translator &translator, const Subscript &subscript) {
  return HintApplier(translator).ownPartOf(subscript);
}

std::optional<SubscriptCheck> extentCheck(const Subscript &subscript) {
  IRBuilder<> b(subscript.call);
  Value *extent = subscript.call->getArgOperand(marker::SubscriptExtent);
  if (extent == b.getInt64(0))
    return std::nullopt;
  return SubscriptCheck{subscript.call,
                        b.getInt64(0),
                        {b.getInt64(0), b.CreateSub(extent, b.getInt64(1))},
                        false,
                        "the bounds of its dimension"};
}

Node promiseOf(Translator &translator, const SubscriptCheck &check) {
  Nodes &nodes = translator.nodes;
  auto of = [&](Value *value) { return translator.translate(value, check.subscript->getParent()); };
  Node low = of(check.offsets[0]), high = check.isList ? low : of(check.offsets[1]);
  if (check.isList)
    for (Value *offset : drop_begin(check.offsets)) {
      low = nodes.binary(ACC_OP_MINIMUM, low, of(offset));
      high = nodes.binary(ACC_OP_MAXIMUM, high, of(offset));
    }
  Node own = of(check.own);
  return nodes.add(own, nodes.between(low, high, check.subscript));
}

Value *isOutside(IRBuilderBase &b, const SubscriptCheck &check) {
  Value *offset = b.CreateSub(Subscript{check.subscript}.value(), check.own);
  if (!check.isList)
    return b.CreateOr(b.CreateICmpSLT(offset, check.offsets[0]),
                      b.CreateICmpSGT(offset, check.offsets[1]));
  Value *outside = b.getTrue();
  for (Value *allowed : check.offsets)
    outside = b.CreateAnd(outside, b.CreateICmpNE(offset, allowed));
  return outside;
}

std::vector<SubscriptCheck> applyHints(Translator &translator) {
  return HintApplier(translator).apply();
}

void insertChecks(Kernel &kernel, ArrayRef<SubscriptCheck> checks) {
  for (const SubscriptCheck &check : checks) {
    Subscript subscript{check.subscript};
    IRBuilder<> b(check.subscript);
    Value *outside = isOutside(b, check);
    b.SetInsertPoint(SplitBlockAndInsertIfThen(outside, check.subscript, /*Unreachable=*/true));
    kernel.fail(b,
                {subscript.text(marker::SubscriptArray).str(), check.hint,
                 kernel.lineOf(check.subscript), subscript.has(marker::Writes)},
                subscript.value(), check.own);
  }
}

} // namespace acccluster
