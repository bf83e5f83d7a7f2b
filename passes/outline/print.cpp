// Turns printf into a record in a log that the host formats. The drivers' own printf rounds
// doubles, lacks formats, and prints in no order.
#include "outline/outline.h"

#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace acccluster {
namespace {

// The conversion letter for each argument that a format takes.
std::string conversionsOf(StringRef format) {
  std::string conversions;
  while (!(format = format.drop_until([](char c) { return c == '%'; })).empty()) {
    format = format.drop_front();
    StringRef options = format.take_front(format.find_first_not_of("-+ #0123456789.*'hlLjzt"));
    format = format.drop_front(options.size());
    conversions.append(options.count('*'), 'd');
    if (!format.empty() && !format.consume_front("%"))
      conversions += format.front();
  }
  return conversions;
}

size_t logArray(Kernel &kernel) {
  for (auto [number, array] : enumerate(kernel.arrays))
    if (array.flags & ACC_PRINT_LOG)
      return number;
  return kernel.addArray("printf", {0, nullptr, nullptr, ACC_PRINT_LOG});
}

class PrintLowering {
public:
  PrintLowering(Kernel &kernel, CallInst *call) : kernel(kernel), call(call), b(call) {}

  void lower(StringRef format, ArrayRef<Value *> arguments) {
    std::string conversions = conversionsOf(format);
    if (conversions.size() > arguments.size() ||
        StringRef(conversions).find_first_not_of("diouxXcfFeEgGaAsp") != StringRef::npos)
      return kernel.error(call, "a device cannot print this format with these arguments");
    if (!call->use_empty())
      return kernel.error(call, "a device prints later, so it cannot tell what printf returns");
    SmallVector<Value *> words{kernel.array(logArray(kernel)),
                               formatNumber(format, conversions.size())};
    for (size_t loop = 0; loop < kernel.loops.size(); loop++)
      words.push_back(b.CreateSExt(kernel.index(loop), b.getInt64Ty()));
    for (auto [conversion, argument] : zip(conversions, arguments))
      words.push_back(conversion == 's' ? text(argument) : word(argument));
    if (!kernel.failed)
      callIntrinsic(b, intrinsic::print, b.getVoidTy(), words);
    call->eraseFromParent();
  }

private:
  Value *formatNumber(StringRef text, size_t argumentCount) {
    kernel.formats.push_back({text.str(), int64_t(argumentCount)});
    return b.getInt64(kernel.formats.size() - 1);
  }

  Value *word(Value *value) {
    if (value->getType()->isIntegerTy())
      return b.CreateSExtOrTrunc(value, b.getInt64Ty());
    return b.CreateBitOrPointerCast(value, b.getInt64Ty());
  }

  Value *text(Value *pointer) {
    if (Value *known = texts.lookup(pointer))
      return known;
    StringRef literal;
    if (getConstantStringInfo(pointer, literal))
      return formatNumber(literal, 0);
    if (auto *choice = dyn_cast<SelectInst>(pointer))
      return IRBuilder<>(choice).CreateSelect(choice->getCondition(), text(choice->getTrueValue()),
                                              text(choice->getFalseValue()));
    auto *merge = dyn_cast<PHINode>(pointer);
    if (!merge) {
      kernel.error(call, "a device prints only string literals with %s");
      return b.getInt64(0);
    }
    PHINode *number = IRBuilder<>(merge).CreatePHI(b.getInt64Ty(), merge->getNumIncomingValues());
    texts[pointer] = number;
    for (auto [value, block] : zip(merge->incoming_values(), merge->blocks()))
      number->addIncoming(text(value), block);
    return number;
  }

  Kernel &kernel;
  CallInst *call;
  IRBuilder<> b;
  DenseMap<Value *, Value *> texts;
};

// The kernel's own text passes it as an argument, and a called function loads it.
bool isStandardOutput(const Kernel &kernel, Value *stream) {
  if (std::optional<size_t> array = kernel.numberOf(stream, Parameter::Array))
    return kernel.arrayName(*array) == "stdout";
  auto *load = dyn_cast<LoadInst>(stream);
  return load && load->getPointerOperand()->getName() == "stdout";
}

} // namespace

bool lowerPrintCall(Kernel &kernel, CallInst *call, StringRef name) {
  if (!is_contained({"printf", "fprintf", "puts", "putchar"}, name) || call->arg_empty())
    return false;
  logArray(kernel); // Adding it replaces the kernel's arguments, which may be among the operands.
  SmallVector<Value *> operands(call->args());
  ArrayRef<Value *> arguments = operands;
  if (name == "puts" || name == "putchar") {
    PrintLowering(kernel, call).lower(name == "puts" ? "%s\n" : "%c", arguments);
    return true;
  }
  if (name == "fprintf" && !isStandardOutput(kernel, arguments.consume_front())) {
    kernel.error(call, "a device prints only to stdout");
    return true;
  }
  if (call->getCalledOperand()->getName().ends_with("_chk"))
    arguments = arguments.drop_front();
  StringRef format;
  if (getConstantStringInfo(arguments.consume_front(), format))
    PrintLowering(kernel, call).lower(format, arguments);
  else
    kernel.error(call, "on a device, printf's format must be a string literal");
  return true;
}

} // namespace acccluster
