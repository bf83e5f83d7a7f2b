// What printf and scanf do with their pointers, going by the format.
#include "instrument/library.h"

#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace acccluster {
namespace {

struct Conversion {
  StringRef options; // flags, width and precision
  StringRef length;
  char letter;
};

// Nothing if the format is not a literal, or numbers its arguments, or has wide or allocated text.
std::optional<SmallVector<Conversion>> parseFormat(const Value *operand, bool scans) {
  StringRef format;
  if (!getConstantStringInfo(operand, format))
    return std::nullopt;
  auto take = [&](StringRef characters) {
    StringRef taken = format.take_front(format.find_first_not_of(characters));
    format = format.drop_front(taken.size());
    return taken;
  };
  SmallVector<Conversion> conversions;
  while ((format = format.substr(format.find('%'))).consume_front("%")) {
    Conversion next{take("-+ #0123456789.*'"), take("hlLqjzt"), format.empty() ? '?' : format[0]};
    format = format.substr(1);
    if (!StringRef("diouxXfFeEgGaApn%").contains(next.letter) &&
        !(StringRef(scans ? "cs[" : "cs").contains(next.letter) && next.length.empty()))
      return std::nullopt;
    if (next.letter == '[')
      format = format.substr(format.find(']', format.starts_with("^") ? 2 : 1));
    if (next.letter != '%')
      conversions.push_back(next);
  }
  return conversions;
}

// What a conversion other than a string's stores.
uint64_t storedBytes(const Conversion &conversion) {
  StringRef length = conversion.length;
  if (uint64_t width = 1; conversion.letter == 'c')
    return conversion.options.getAsInteger(10, width) ? 1 : width;
  if (StringRef("fFeEgGaA").contains(conversion.letter))
    return length.empty() ? sizeof(float) : length == "l" ? sizeof(double) : sizeof(long double);
  if (length.starts_with("h"))
    return length == "h" ? sizeof(short) : sizeof(char);
  return length.empty() && conversion.letter != 'p' ? sizeof(int) : sizeof(long);
}

// Hooks the format itself, and returns the number of the operand after it. If the format cannot be
// understood, the pointers from there on escape, and there are no conversions.
unsigned begin(LibraryCall &c, bool scans, SmallVector<Conversion> &conversions) {
  unsigned next = c.call->getFunctionType()->getNumParams();
  std::optional<SmallVector<Conversion>> parsed;
  if (next > 0) {
    c.readsString(next - 1);
    parsed = parseFormat(c.operand(next - 1), scans);
  }
  if (parsed)
    conversions = *parsed;
  else
    for (unsigned pointer = next; pointer < c.call->arg_size(); pointer++)
      c.escapes(pointer, ACC_READS | (scans ? ACC_WRITES : 0));
  return next;
}

// A negative precision is none, and as a word it is large enough.
Value *precisionOf(LibraryCall &c, const Conversion &conversion, unsigned operand) {
  if (!conversion.options.contains('.'))
    return nullptr;
  StringRef text = conversion.options.split('.').second;
  if (text == "*" && c.operand(operand - 1)->getType()->isIntegerTy())
    return c.size(operand - 1);
  uint64_t digits = 0;
  return c.word(text.getAsInteger(10, digits) ? 0 : digits);
}

} // namespace

void hookPrintFormat(LibraryCall &c) {
  SmallVector<Conversion> conversions;
  unsigned operand = begin(c, /*scans=*/false, conversions);
  for (const Conversion &conversion : conversions) {
    operand += conversion.options.count('*');
    if (conversion.letter == 's' && operand < c.call->arg_size())
      c.readsString(operand, precisionOf(c, conversion, operand));
    else if (conversion.letter == 'n')
      c.writes(operand, storedBytes(conversion));
    operand++;
  }
}

void hookScanFormat(LibraryCall &c) {
  SmallVector<Conversion> conversions;
  unsigned operand = begin(c, /*scans=*/true, conversions), earlier = 0;
  for (const Conversion &conversion : conversions) {
    if (conversion.options.contains('*'))
      continue;
    if (operand >= c.call->arg_size() || !c.operand(operand)->getType()->isPointerTy())
      return;
    // The result counts what was assigned, but not %n, which follows the conversion before it.
    earlier += conversion.letter != 'n';
    Value *happened = c.b.CreateICmpUGE(c.result(), c.word(earlier));
    if (conversion.letter == 's' || conversion.letter == '[')
      c.writesString(operand, c.b.CreateSelect(happened, c.operand(operand),
                                               Constant::getNullValue(c.b.getPtrTy())));
    else
      c.writes(operand, c.b.CreateSelect(happened, c.word(storedBytes(conversion)), c.word(0)));
    operand++;
  }
}

} // namespace acccluster
