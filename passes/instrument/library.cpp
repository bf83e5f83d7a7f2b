#include "instrument/library.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace acccluster {
namespace {

using Call = LibraryCall;

struct Entry {
  const char *names;
  // A letter for the result and then for each of the first operands: pointer, integer or any.
  const char *signature;
  void (*hook)(Call &);
};

Value *plusOne(Call &c, Value *length) { return c.b.CreateAdd(length, c.word(1)); }
Value *product(Call &c, unsigned one, unsigned other) {
  return c.b.CreateMul(c.size(one), c.size(other));
}

void copy(Call &c) {
  c.reads(1, c.size(2));
  c.writes(0, c.size(2));
}

void append(Call &c, Value *most) {
  c.readsString(0);
  c.readsString(1, most);
  c.writesString(0, c.b.CreatePtrAdd(c.operand(0), c.lengthOf(c.operand(0))));
}

void duplicate(Call &c, Value *most) {
  c.readsString(0, most);
  Value *copy = c.result();
  Value *string = c.b.CreateSelect(c.b.CreateIsNull(copy), c.b.CreateGlobalString(""), copy);
  c.allocates(plusOne(c, c.lengthOf(string)), ACC_WRITES);
}

void readStrings(Call &c) {
  for (unsigned operand : {0, 1})
    c.readsString(operand);
}

// With _FORTIFY_SOURCE, the buffer's size may come before an item's.
void readItems(Call &c) {
  unsigned item = c.call->arg_size() == 5 ? 2 : 1;
  c.writes(0, c.b.CreateMul(c.result(), c.size(item)));
}

void readLine(Call &c) {
  Value *length = c.result();
  Value *bytes = c.b.CreateSelect(c.b.CreateIsNull(length), length, plusOne(c, length));
  c.writes(0, sizeof(char *));
  c.writes(1, sizeof(size_t));
  c.writes(0, bytes, loadPointer(c.b, c.operand(0), 0));
}

void allocateAligned(Call &c) {
  Value *failed = c.b.CreateIsNotNull(c.result());
  c.writes(0, sizeof(void *));
  c.allocates(c.size(2), 0,
              c.b.CreateSelect(failed, Constant::getNullValue(c.b.getPtrTy()),
                               loadPointer(c.b, c.operand(0), 0)));
}

void map(Call &c) {
  Value *address = c.result();
  Value *failed = c.b.CreateICmpEQ(c.b.CreatePtrToInt(address, c.b.getInt64Ty()), c.word(-1));
  c.allocates(c.size(1), ACC_WRITES,
              c.b.CreateSelect(failed, Constant::getNullValue(c.b.getPtrTy()), address));
}

void findByte(Call &c) {
  Value *found = c.result();
  Value *before = c.b.CreatePtrDiff(c.b.getInt8Ty(), found, c.operand(0));
  c.reads(0, c.b.CreateSelect(c.b.CreateIsNull(found), c.size(2), plusOne(c, before)));
}

// The arguments of vprintf and the like count at the call that they came from.
void printList(Call &c) { c.readsString(c.call->arg_size() - 2); }

void printTo(Call &c, bool isBounded) {
  calleeName(c.call).starts_with("v") ? printList(c) : hookPrintFormat(c);
  Value *bytes = plusOne(c, c.result());
  c.writes(0, isBounded ? c.least(bytes, c.size(1)) : bytes);
}

const Entry entries[] = {
    {"malloc valloc", "pi", [](Call &c) { c.allocates(c.size(0)); }},
    {"aligned_alloc memalign", "pii", [](Call &c) { c.allocates(c.size(1)); }},
    {"calloc", "pii", [](Call &c) { c.allocates(product(c, 0, 1), ACC_WRITES); }},
    {"posix_memalign", "ipii", allocateAligned},
    {"realloc", "ppi", [](Call &c) { c.reallocates(c.size(1)); }},
    {"reallocarray", "ppii", [](Call &c) { c.reallocates(product(c, 1, 2)); }},
    {"mmap", "ppi", map},
    {"strdup", "pp", [](Call &c) { duplicate(c, nullptr); }},
    {"strndup", "ppi", [](Call &c) { duplicate(c, c.size(1)); }},
    {"free munmap", "-p", [](Call &c) { c.releases(); }},

    {"memcpy memmove mempcpy", "-ppi", copy},
    {"memset", "-pii", [](Call &c) { c.writes(0, c.size(2)); }},
    {"bzero explicit_bzero", "-pi", [](Call &c) { c.writes(0, c.size(1)); }},
    {"bcopy", "-ppi", [](Call &c) { c.reads(0, c.size(2)), c.writes(1, c.size(2)); }},
    {"memcmp bcmp", "-ppi", [](Call &c) { c.reads(0, c.size(2)), c.reads(1, c.size(2)); }},
    {"memchr", "ppii", findByte},
    {"qsort qsort_r", "-pii",
     [](Call &c) { c.reads(0, product(c, 1, 2)), c.writes(0, product(c, 1, 2)); }},
    // It touches nothing itself, and the comparison has its own hooks.
    {"bsearch", "ppp", [](Call &) {}},

    {"strlen strchr strrchr strcmp strcasecmp strcoll strstr strspn strcspn strpbrk atoi atol "
     "atoll "
     "atof puts perror fopen getenv system remove rename",
     "-p", readStrings},
    {"strnlen", "-pi", [](Call &c) { c.readsString(0, c.size(1)); }},
    {"strncmp strncasecmp", "-ppi",
     [](Call &c) { c.readsString(0, c.size(2)), c.readsString(1, c.size(2)); }},
    {"strcpy stpcpy", "-pp", [](Call &c) { c.readsString(1), c.writesString(0); }},
    {"strncpy stpncpy", "-ppi",
     [](Call &c) { c.readsString(1, c.size(2)), c.writes(0, c.size(2)); }},
    {"strcat", "-pp", [](Call &c) { append(c, nullptr); }},
    {"strncat", "-ppi", [](Call &c) { append(c, c.size(2)); }},
    {"strtol strtoll strtoul strtoull strtod strtof strtold", "-pp",
     [](Call &c) { c.readsString(0), c.writes(1, sizeof(char *)); }},

    {"frexp frexpf", "--p", [](Call &c) { c.writes(1, sizeof(int)); }},
    {"modf", "--p", [](Call &c) { c.writes(1, sizeof(double)); }},
    {"modff", "--p", [](Call &c) { c.writes(1, sizeof(float)); }},
    {"sincos", "--pp", [](Call &c) { c.writes(1, sizeof(double)), c.writes(2, sizeof(double)); }},
    {"sincosf", "--pp", [](Call &c) { c.writes(1, sizeof(float)), c.writes(2, sizeof(float)); }},

    {"fwrite", "ipii", [](Call &c) { c.reads(0, product(c, 1, 2)); }},
    {"fread", "ipii", readItems},
    {"write pwrite send", "iipi", [](Call &c) { c.reads(1, c.size(2)); }},
    {"read pread recv", "iipi", [](Call &c) { c.writes(1, c.least(c.result(), c.size(2))); }},
    {"fputs", "-pp", [](Call &c) { c.readsString(0); }},
    {"fgets", "ppi", [](Call &c) { c.writesString(0, c.result()); }},
    {"getline getdelim", "ipp", readLine},
    {"printf fprintf dprintf", "i-", hookPrintFormat},
    {"vprintf vfprintf vdprintf", "i--", printList},
    {"sprintf vsprintf", "ip-", [](Call &c) { printTo(c, false); }},
    {"snprintf vsnprintf", "ipi-", [](Call &c) { printTo(c, true); }},
    {"scanf fscanf", "ip", hookScanFormat},
    {"sscanf", "ipp", [](Call &c) { c.readsString(0), hookScanFormat(c); }},
    {"fclose fflush feof ferror fseek fseeko ftell ftello rewind fgetc getc fputc putc ungetc "
     "fileno",
     "-", [](Call &) {}},
};

StringRef sourceName(StringRef name) {
  name.consume_front("\1");
  name.consume_back(".inline");
  if (name.consume_back("_chk") || name == "__getdelim")
    name.consume_front("__");
  if (!name.consume_front("__isoc99_"))
    name.consume_front("__isoc23_");
  name.consume_back("_unlocked");
  if (is_contained({"fopen64", "mmap64", "pread64", "pwrite64", "fseeko64", "ftello64"}, name))
    name.consume_back("64");
  return name;
}

const Entry *entryFor(StringRef name) {
  static const StringMap<const Entry *> byName = [] {
    StringMap<const Entry *> all;
    for (const Entry &entry : entries)
      for (StringRef name : split(entry.names, ' '))
        all[name] = &entry;
    return all;
  }();
  return byName.lookup(name);
}

// A program may have a function of its own with one of these names.
bool fits(const CallBase *call, StringRef signature) {
  auto is = [](const Type *type, char letter) {
    return letter == '-' || (letter == 'p' ? type->isPointerTy() : type->isIntegerTy());
  };
  return call->arg_size() + 1 >= signature.size() && is(call->getType(), signature[0]) &&
         all_of(zip(call->args(), signature.drop_front()),
                [&](auto pair) { return is(std::get<0>(pair)->getType(), std::get<1>(pair)); });
}

} // namespace

StringRef calleeName(const CallBase *call) {
  if (isa<MemIntrinsic>(call))
    return isa<MemSetInst>(call) ? "memset" : isa<MemMoveInst>(call) ? "memmove" : "memcpy";
  return isa<Function>(call->getCalledOperand()) ? sourceName(call->getCalledOperand()->getName())
                                                 : "";
}

bool isLibraryWrapper(const Function &function) {
  return (function.hasAvailableExternallyLinkage() || function.getName().ends_with(".inline")) &&
         entryFor(sourceName(function.getName()));
}

bool hookLibraryCall(Host &host, CallBase *call) {
  const Entry *entry = entryFor(calleeName(call));
  if (!entry || !fits(call, entry->signature) || call->isMustTailCall())
    return false;
  if (auto *callee = cast<Function>(call->getCalledOperand());
      !callee->isDeclaration() && !isLibraryWrapper(*callee))
    return false;
  LibraryCall effects(host, call);
  entry->hook(effects);
  return true;
}

} // namespace acccluster
