// Writes a kernel as the constants of abi.h, and its launch as a call of the runtime.
#include "markers.h"
#include "outline/outline.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace acccluster {
namespace {

class DescriptorWriter {
public:
  explicit DescriptorWriter(Kernel &kernel)
      : kernel(kernel), module(*kernel.launch->getModule()), b(kernel.launch) {}

  Constant *write(StringRef source, StringRef sourceForOverlap, int64_t privateBytes,
                  const acc_specialties &specialties) {
    Constant *usual = text(source);
    Fields fields{text(kernel.file), word(kernel.line), usual,
                  source == sourceForOverlap ? usual : text(sourceForOverlap), word(privateBytes)};
    list<acc_loop>(fields, kernel.loops, [&](const KernelLoop &loop) -> Fields {
      return {nameOf(loop.parameter), word(loop.axis), word(loop.flags)};
    });
    list<acc_array>(fields, kernel.arrays, [&](const KernelArray &a) -> Fields {
      return {nameOf(a.parameter), word(a.flags),  word(a.elementBytes), word(a.parent),
              word(a.node),        word(a.scalar), word(a.reducer),      word(a.type)};
    });
    fields.push_back(word(kernel.scalars.size()));
    list<acc_reduction>(fields, kernel.reductions, [&](const KernelReduction &r) -> Fields {
      return {nameOf(r.parameter), word(r.reducer), word(r.type)};
    });
    list<acc_node>(fields, kernel.nodes.all(), [&](const acc_node &node) -> Fields {
      return {word(node.operation), word(node.a), word(node.b)};
    });
    list<acc_access>(fields, kernel.accesses, [&](const acc_access &a) -> Fields {
      return {word(a.array), word(a.offset), word(a.bytes), word(a.flags), word(a.line)};
    });
    list<acc_check>(fields, kernel.checks, [&](const KernelCheck &check) -> Fields {
      return {check.array.empty() ? null() : text(check.array), text(check.hint), word(check.line),
              word(check.isWrite)};
    });
    list<acc_format>(fields, kernel.formats, [&](const KernelFormat &format) -> Fields {
      return {text(format.text), word(format.argumentCount)};
    });
    list<acc_load>(fields, kernel.loads, [&](const acc_load &load) -> Fields {
      return {word(load.array), word(load.node), word(load.bytes), word(load.scalar)};
    });
    fields.append({b.getInt64(specialties.sizes), word(specialties.tile_axes)});
    for (acc_tile tile : {specialties.gpu_tile, specialties.cpu_tile, specialties.strips})
      fields.append({word(tile.x), word(tile.y)});
    fields.append({word(specialties.teams), word(specialties.lane_axes), word(specialties.cost)});
    list<acc_message>(fields, kernel.messages, [&](const acc_message &message) -> Fields {
      return {word(message.kind), word(message.line)};
    });
    fields.push_back(word(kernel.frameBytes));
    assert(fields.size() * sizeof(int64_t) == sizeof(acc_kernel));
    return constant(ConstantStruct::getAnon(fields));
  }

private:
  using Fields = SmallVector<Constant *, 8>;

  Constant *word(int64_t value) { return b.getInt64(value); }
  Constant *null() { return Constant::getNullValue(b.getPtrTy()); }
  Constant *text(StringRef value) { return b.CreateGlobalString(value, "acc.text"); }
  Constant *nameOf(unsigned parameter) { return text(kernel.parameters[parameter].name); }

  Constant *constant(Constant *value) {
    auto *global = new GlobalVariable(module, value->getType(), true, GlobalValue::PrivateLinkage,
                                      value, "acc.kernel");
    global->setAlignment(Align(alignof(int64_t)));
    return global;
  }

  // Appends a count and a pointer to that many structures.
  template <typename Structure, typename Items, typename Describe>
  void list(Fields &into, const Items &items, Describe describe) {
    Fields fields;
    for (const auto &item : items)
      fields.append(describe(item));
    assert(fields.size() * sizeof(int64_t) == items.size() * sizeof(Structure));
    into.append(
        {word(items.size()), fields.empty() ? null() : constant(ConstantStruct::getAnon(fields))});
  }

  Kernel &kernel;
  Module &module;
  IRBuilder<> b;
};

Value *asWord(IRBuilder<> &b, Value *value) {
  if (!value || value->getType()->isIntegerTy())
    return value ? b.CreateSExt(value, b.getInt64Ty()) : nullptr;
  Type *bits = b.getIntNTy(value->getType()->getPrimitiveSizeInBits());
  return b.CreateZExt(b.CreateBitCast(value, bits), b.getInt64Ty());
}

} // namespace

Value *storeWords(IRBuilder<> &b, ArrayRef<Value *> words) {
  if (words.empty())
    return Constant::getNullValue(b.getPtrTy());
  BasicBlock &entry = b.GetInsertBlock()->getParent()->getEntryBlock();
  Value *record =
      IRBuilder<>(&entry, entry.begin()).CreateAlloca(ArrayType::get(b.getInt64Ty(), words.size()));
  for (auto [i, value] : enumerate(words))
    b.CreateStore(value ? value : b.getInt64(0), b.CreateConstGEP1_64(b.getInt64Ty(), record, i));
  return record;
}

void emitLaunchCall(Kernel &kernel, StringRef source, StringRef sourceForOverlap,
                    int64_t privateBytes, const acc_specialties &specialties) {
  IRBuilder<> b(kernel.launch);
  SmallVector<Value *> arrays, scalars, results;
  for (const KernelArray &array : kernel.arrays)
    arrays.append({array.host, array.hostBytes});
  for (const KernelScalar &scalar : kernel.scalars)
    scalars.push_back(asWord(b, scalar.host));
  for (const KernelReduction &reduction : kernel.reductions)
    results.push_back(reduction.host);
  SmallVector<Value *> operands{
      DescriptorWriter(kernel).write(source, sourceForOverlap, privateBytes, specialties),
      kernel.launch->getArgOperand(marker::LaunchBounds), storeWords(b, arrays),
      storeWords(b, scalars), storeWords(b, results)};
  Value *queue = kernel.launch->getArgOperand(marker::LaunchQueue);
  bool isAsync = queue != b.getInt64(ACC_NO_QUEUE);
  if (isAsync || kernel.callsMpi)
    operands.push_back(queue);
  const char *entry = kernel.callsMpi ? ACC_ABI_PREFIX "launch_resumable"
                      : isAsync       ? ACC_ABI_PREFIX "launch_async"
                                      : ACC_ABI_PREFIX "launch";
  SmallVector<Type *> types(map_range(operands, [](Value *operand) { return operand->getType(); }));
  b.CreateCall(kernel.launch->getModule()->getOrInsertFunction(
                   entry, FunctionType::get(b.getVoidTy(), types, false)),
               operands);
}

} // namespace acccluster
