#include "analysis/survey.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace acccluster {
namespace {

constexpr char surveyHook[] = ACC_ABI_PREFIX "survey";

void announce(IRBuilder<> &b, GlobalVariable *survey) {
  b.CreateCall(survey->getParent()->getOrInsertFunction(surveyHook, b.getVoidTy(), b.getPtrTy()),
               survey);
}

std::string validText(StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

bool isGiven(const Subscript &subscript) {
  return subscript.has(marker::Writes) ? subscript.has(marker::Partitioned)
                                       : !subscript.offsets().empty();
}

// A new hint is about the dimension that goes with the outermost loop.
bool takesHint(const Subscript &subscript) {
  return isGiven(subscript) ||
         (!subscript.has(marker::HintBoundsIt) && subscript.number(marker::SubscriptLoop) == 0);
}

// Null unless the program's bracket has only constants.
json::Value givenOffsets(const Subscript &subscript) {
  json::Array given;
  for (Value *offset : subscript.offsets()) {
    if (!isa<ConstantInt>(offset))
      return nullptr;
    given.push_back(cast<ConstantInt>(offset)->getSExtValue());
  }
  return given;
}

template <typename Items, typename Describe> json::Array listOf(const Items &items, Describe one) {
  json::Array list;
  for (const auto &item : items)
    list.push_back(one(item));
  return list;
}

json::Array accessesOf(ArrayRef<acc_access> accesses) {
  return listOf(accesses, [](const acc_access &a) {
    return json::Array{a.array, a.offset, a.bytes, a.flags};
  });
}

} // namespace

Survey::Survey(Kernel &kernel) : kernel(kernel) {
  IRBuilder<> b(kernel.launch);
  Type *type = StructType::get(b.getPtrTy(), b.getInt64Ty(), b.getPtrTy());
  descriptor = new GlobalVariable(*kernel.launch->getModule(), type, false,
                                  GlobalValue::PrivateLinkage, nullptr, "acc.survey");
}

Survey::Halo &Survey::haloOf(const Subscript &subscript) {
  std::string array = validText(subscript.text(marker::SubscriptArray));
  int64_t dimension = subscript.number(marker::SubscriptDimension);
  bool writes = subscript.has(marker::Writes);
  auto [entry, isNew] = halos.try_emplace({array, dimension, writes});
  Halo &halo = entry->second;
  if (!isNew)
    return halo;
  Node zero = kernel.nodes.constant(0);
  halo.low = kernel.nodes.between(zero, zero, &halo.low);
  halo.high = kernel.nodes.between(zero, zero, &halo.high);
  halo.facts = json::Object{
      {"array", array},
      {"dimension", dimension},
      {"writes", writes},
      {"hint", isGiven(subscript) ? validText(subscript.text(marker::SubscriptHint)) : ""},
      {"given", givenOffsets(subscript)},
      {"is_list", subscript.has(marker::OffsetsAreList)},
      {"edit", json::Array{subscript.number(marker::SubscriptEditStart),
                           subscript.number(marker::SubscriptEditEnd)}},
      {"known", json::Array()},
      {"is_irregular", false}};
  return halo;
}

// Returns the subscript's value under a hint that is yet to be chosen.
Node Survey::gauge(Translator &translator, const Subscript &subscript, const OwnPart &own,
                   const SubscriptCheck *check) {
  Halo &halo = haloOf(subscript);
  IRBuilder<> b(subscript.call);
  Value *first = own.first.emit(b), *more = own.more.emit(b);
  Value *outside = check ? b.CreateZExt(isOutside(b, *check), b.getInt64Ty()) : b.getInt64(0);
  halo.gauges.push_back(json::Array{gaugeCount, kernel.lineOf(subscript.call)});
  // All of a long own part is at offset 0.
  Value *fromFirst = b.CreateSub(subscript.value(), first), *zero = b.getInt64(0);
  Value *within = b.CreateBinaryIntrinsic(
      Intrinsic::smax, b.CreateBinaryIntrinsic(Intrinsic::smin, fromFirst, more), zero);
  callIntrinsic(b, gaugeHook, b.getVoidTy(),
                {descriptor, b.getInt64(gaugeCount++), b.CreateSub(fromFirst, within), outside});
  Nodes &nodes = kernel.nodes;
  Node last = nodes.add(halo.high, translator.translate(more, subscript.block()));
  return nodes.add(translator.translate(first, subscript.block()),
                   nodes.between(halo.low, last, subscript.call));
}

// A hint must cover these too, though they do not depend on it.
void Survey::noteKnownReads(Translator &translator) {
  for (const Subscript &subscript : subscriptsOf(kernel)) {
    if (subscript.has(marker::Writes) || !takesHint(subscript) || !subscript.ownIndex(kernel) ||
        !translator.isKnown(subscript.value(), subscript.block()))
      continue;
    json::Object &facts = haloOf(subscript).facts;
    std::optional<Reach> reach = orderedReach(translator, subscript);
    if (!reach) {
      facts["is_irregular"] = true;
      continue;
    }
    for (const Offset &offset : reach->offsets)
      facts.getArray("known")->push_back(json::Array{
          offset.sample, validText(offset.text), offset.isConstant, kernel.lineOf(subscript.call)});
  }
}

void Survey::assumeHints(Translator &translator, ArrayRef<SubscriptCheck> checks) {
  noteKnownReads(translator);
  SmallVector<std::pair<CallInst *, Node>> promises;
  for (const Subscript &subscript : subscriptsOf(kernel)) {
    if (translator.isKnown(subscript.value(), subscript.block()))
      continue;
    const SubscriptCheck *check =
        find_if(checks, [&](const SubscriptCheck &c) { return c.subscript == subscript.call; });
    if (std::optional<OwnPart> own =
            takesHint(subscript) ? ownPartOf(translator, subscript) : std::nullopt)
      promises.push_back({subscript.call, gauge(translator, subscript, *own,
                                                check == checks.end() ? nullptr : check)});
    else if (std::optional<SubscriptCheck> extent = extentCheck(subscript))
      promises.push_back({subscript.call, promiseOf(translator, *extent)});
  }
  for (auto [subscript, node] : promises)
    translator.assume(subscript, node);
}

SmallVector<Node *> Survey::roots() {
  SmallVector<Node *> found;
  for (acc_access &access : hintedAccesses)
    found.push_back(&access.offset);
  for (auto &[key, halo] : halos)
    found.append({&halo.low, &halo.high});
  return found;
}

void Survey::emit() {
  json::Value facts = json::Object{
      {"file", validText(kernel.file)},
      {"line", kernel.line},
      {"scalars", int64_t(kernel.scalars.size())},
      {"loops", listOf(kernel.loops, [](const KernelLoop &loop) { return loop.flags; })},
      {"arrays", listOf(kernel.arrays,
                        [&](const KernelArray &a) {
                          return json::Array{validText(kernel.parameters[a.parameter].name),
                                             a.flags, a.elementBytes, a.reducer, a.type};
                        })},
      {"nodes", listOf(kernel.nodes.all(),
                       [](const acc_node &n) { return json::Array{n.operation, n.a, n.b}; })},
      {"accesses", accessesOf(kernel.accesses)},
      {"hinted_accesses", accessesOf(hintedAccesses)},
      {"remarks", listOf(remarks,
                         [](const ArrayRemark &r) {
                           return json::Array{int64_t(r.array),       validText(r.name),
                                              validText(r.text),      r.dimension,
                                              validText(r.partition), validText(r.pattern)};
                         })},
      {"halos", listOf(halos, [](const auto &entry) {
         json::Object halo = entry.second.facts;
         halo["gauges"] = json::Array(entry.second.gauges);
         halo["ends"] = json::Array{entry.second.low, entry.second.high};
         return halo;
       })}};
  IRBuilder<> b(kernel.launch);
  descriptor->setInitializer(
      ConstantStruct::getAnon({b.CreateGlobalString(formatv("{0}", facts).str(), "acc.text"),
                               b.getInt64(gaugeCount), Constant::getNullValue(b.getPtrTy())}));
  announce(b, descriptor);

  Module &module = *descriptor->getParent();
  Function *constructor =
      Function::Create(FunctionType::get(b.getVoidTy(), false), GlobalValue::InternalLinkage,
                       "acccluster.survey", module);
  IRBuilder<> early(BasicBlock::Create(module.getContext(), "", constructor));
  announce(early, descriptor);
  early.CreateRetVoid();
  appendToGlobalCtors(module, constructor, /*Priority=*/101);
}

} // namespace acccluster
