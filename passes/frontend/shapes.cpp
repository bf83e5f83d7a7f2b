#include "frontend/shapes.h"

using namespace clang;

namespace acccluster {
namespace {

class ShapeDescriber {
public:
  ShapeDescriber(const Unit &unit, const Region &region)
      : unit(unit), context(unit.context), region(region) {}

  std::string describe(const std::string &name, QualType type, int64_t slot) const {
    ArrayRef<Dimension> given = dimensionsInClause(name);
    std::string dimensions;
    for (unsigned left = dimensionsOf(type); left > 0; left--) {
      const ArrayType *array = context.getAsArrayType(type);
      const auto *fixed = dyn_cast_or_null<ConstantArrayType>(array);
      dimensions += "\t" + std::to_string(fixed ? fixed->getSExtSize() : 0) + "\t" +
                    boundsOf(given.empty() ? Dimension() : given.consume_front(), array);
      type = array ? array->getElementType() : type->getPointeeType();
    }
    if (dimensions.empty() || type->isIncompleteType() || !type->isObjectType())
      return "";
    return name + "\t" + std::to_string(slot) + "\t" +
           std::to_string(context.getTypeSizeInChars(type).getQuantity()) + dimensions + "\n";
  }

  std::string describeMembers(const std::string &name, QualType type) const {
    bool isPointer = type->isPointerType();
    const RecordDecl *record = (isPointer ? type->getPointeeType() : type)->getAsRecordDecl();
    if (!record || !record->isCompleteDefinition() || record->isInvalidDecl())
      return "";
    std::string lines;
    for (const FieldDecl *field : record->fields())
      if (field->getType()->isPointerType())
        lines += describe(name + (isPointer ? "->" : ".") + field->getNameAsString(),
                          field->getType(), int64_t(context.getFieldOffset(field) / CHAR_BIT));
    return lines;
  }

private:
  ArrayRef<Dimension> dimensionsInClause(const std::string &name) const {
    for (const DataClause &clause : llvm::reverse(region.visible))
      if (!clause.section.dimensions.empty() && unit.spell(clause.section.base) == name)
        return clause.section.dimensions;
    return {};
  }

  std::string boundsOf(const Dimension &given, const ArrayType *type) const {
    std::string lower = given.lower ? unit.spell(given.lower) : "0";
    if (given.length || given.isIndex)
      return lower + ":" + (given.length ? unit.spell(given.length) : "1");
    if (const auto *fixed = dyn_cast_or_null<ConstantArrayType>(type))
      return "0:" + std::to_string(fixed->getSExtSize());
    if (const auto *variable = dyn_cast_or_null<VariableArrayType>(type);
        variable && variable->getSizeExpr())
      return "0:" + unit.spell(variable->getSizeExpr());
    return "0:<length>";
  }

  const Unit &unit;
  ASTContext &context;
  const Region &region;
};

} // namespace

std::string describeShapes(const Unit &unit, const Region &region, const VarDecl *variable) {
  const auto *parameter = dyn_cast<ParmVarDecl>(variable);
  ShapeDescriber describer(unit, region);
  std::string name = variable->getNameAsString();
  return describer.describe(name, parameter ? parameter->getOriginalType() : variable->getType(),
                            -1) +
         describer.describeMembers(name, variable->getType());
}

} // namespace acccluster
