#include "opencl/reducers.h"

#include "acccluster/abi.h"

#include "llvm/ADT/StringRef.h"

using namespace llvm;

namespace acccluster {

std::string spellReducedType(int64_t type) {
  static const char *const names[] = {"uchar",  "char",   "uchar",  "short", "ushort",
                                      "int",    "uint",   "long",   "ulong", "float",
                                      "double", "float2", "double2"};
  return names[type];
}

std::string spellIdentity(int64_t reducer, int64_t type) {
  std::string name = spellReducedType(type), upper = StringRef(name).upper();
  if (name == "short" || name == "ushort")
    upper.erase(upper.find('O'), 1);
  if (type >= ACC_COMPLEX_FLOAT)
    return "(" + name + (reducer == ACC_PRODUCT ? ")(1, 0)" : ")(0, 0)");
  switch (reducer) {
  case ACC_PRODUCT:
  case ACC_AND:
    return "1";
  case ACC_BIT_AND:
    return type == ACC_BOOL ? "1" : "-1";
  case ACC_MAX:
    return type >= ACC_FLOAT ? "-INFINITY" : name[0] == 'u' ? "0" : upper + "_MIN";
  case ACC_MIN:
    return type >= ACC_FLOAT ? "INFINITY" : type == ACC_BOOL ? "1" : upper + "_MAX";
  default:
    return reducer == ACC_SUM && type >= ACC_FLOAT ? "-0.0f" : "0";
  }
}

std::string spellCombination(int64_t reducer, int64_t type, const std::string &a,
                             const std::string &b) {
  static const char *const signs[] = {" + ", " * ", "max",  "min", " & ",
                                      " | ", " ^ ", " && ", " || "};
  std::string sign = signs[reducer];
  if (reducer == ACC_MAX || reducer == ACC_MIN)
    return (type >= ACC_FLOAT ? "f" : "") + sign + "(" + a + ", " + b + ")";
  // Parts may overflow where the serial order does not, and wrap back.
  std::string cast = type < ACC_FLOAT ? "(ulong)" : "";
  return (type == ACC_BOOL ? "0 != (" : "(") + cast + a + sign + cast + b + ")";
}

std::string spellTree(ArrayRef<Parts> arrays) {
  std::string text = "#if ACC_GROUP_SIZE > 1\n"
                     "  for (size_t others = ACC_GROUP_SIZE / 2; others > 0; others /= 2) {\n"
                     "    barrier(CLK_LOCAL_MEM_FENCE);\n    if (item < others) {\n";
  for (const Parts &parts : arrays)
    text += "      " + parts.name + "[item] = " +
            spellCombination(parts.reducer, parts.type, parts.name + "[item]",
                             parts.name + "[item + others]") +
            ";\n";
  return text + "    }\n  }\n#endif\n";
}

} // namespace acccluster
