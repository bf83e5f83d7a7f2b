#include "instrument/places.h"

#include "llvm/IR/Function.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace acccluster {

static SmallVector<const json::Object *> listed(const json::Object &facts, StringRef key) {
  SmallVector<const json::Object *> objects;
  if (const json::Array *list = facts.getArray(key))
    for (const json::Value &value : *list)
      objects.push_back(value.getAsObject());
  return objects;
}

Places::Places(const json::Object &facts) {
  for (const json::Object *file : listed(facts, "files"))
    namesByPath[*file->getString("path")] = *file->getString("name");
  int64_t number = 0;
  for (const json::Object *statement : listed(facts, "statements")) {
    const json::Object *directive = statement->getObject("directive");
    statements[statement->getString("function").value_or("")].push_back(
        {number++,
         {*statement->getInteger("line"), *statement->getInteger("column")},
         {*statement->getInteger("end_line"), *statement->getInteger("end_column")},
         directive && *directive->getBoolean("compute")});
  }
}

// Debug information shortens a name where it can, and messages do not.
const std::string &Places::nameOf(const DIFile *file) {
  auto [entry, isNew] = names.try_emplace(file);
  if (isNew && file) {
    SmallString<128> path(file->getFilename()), real;
    sys::path::make_absolute(file->getDirectory(), path);
    bool isListed = !sys::fs::real_path(path, real) && namesByPath.contains(real);
    entry->second = isListed ? namesByPath[real] : json::fixUTF8(file->getFilename());
  }
  return entry->second;
}

void Places::describe(Place place, const Function *function, json::Object &site) {
  site["file"] = nameOf(place.file);
  site["line"] = place.line;
  site["column"] = place.column;
  site["function"] = nullptr;
  site["statement"] = nullptr;
  site["fallback"] = false;
  if (!function)
    return;
  StringRef name =
      function->getSubprogram() ? function->getSubprogram()->getName() : function->getName();
  site["function"] = json::fixUTF8(name);
  Position position{place.line, place.column};
  for (const Statement &statement : statements[name])
    if (statement.first <= position && position <= statement.last) {
      site["statement"] = statement.number;
      if (statement.isCompute)
        site["fallback"] = true;
    }
}

} // namespace acccluster
