#include "frontend/data.h"

#include "frontend/uses.h"

using namespace clang;

namespace acccluster {
namespace {

QualType elementOf(ASTContext &context, QualType type) {
  return type->isArrayType() ? context.getAsArrayType(type)->getElementType()
                             : type->getPointeeType();
}

Expr *bytesOf(Builder &b, QualType type) {
  return type->isVoidType() ? b.integer(1) : b.sizeOf(type);
}

// `type` is that of what the dimension subscripts.
Expr *lengthOf(Builder &b, const Dimension &dimension, QualType type) {
  if (dimension.length)
    return b.word(dimension.length);
  if (dimension.isIndex)
    return b.integer(1);
  Expr *all;
  if (const ConstantArrayType *fixed = b.context.getAsConstantArrayType(type)) {
    all = b.integer(fixed->getSExtSize());
  } else {
    Expr *element = b.sizeOf(elementOf(b.context, type));
    all = b.choose(element, b.binary(b.sizeOf(type), BO_Div, element), b.integer(0));
  }
  return dimension.lower ? b.binary(all, BO_Sub, b.word(dimension.lower)) : all;
}

class ClauseWriter {
public:
  explicit ClauseWriter(Unit &unit) : unit(unit), b(unit.builder) {}

  Expressions words(const DataClause &clause) {
    const Section &section = clause.section;
    Expr *name = b.string(unit.spell(section.base)), *none = b.integer(0);
    if (clause.kind == ACC_ATTACH || clause.kind == ACC_DETACH)
      return {b.integer(clause.kind), name, none, none, none, none, none, b.address(section.base)};

    SmallVector<Dimension, 2> dimensions = section.dimensions;
    QualType type = section.type();
    // Other compilers take present(p) to be about what p points to. A kernel will look for that.
    if (dimensions.empty() && type->isPointerType() && clause.kind == ACC_PRESENT)
      dimensions.push_back({nullptr, none});
    bool isWhole = dimensions.empty() && !type->isArrayType();
    Expressions shape;
    size_t count = 0;
    for (; count < dimensions.size() || (type->isArrayType() && count < ACC_MAX_DIMENSIONS);
         count++) {
      Dimension dimension = count < dimensions.size() ? dimensions[count] : Dimension();
      if (!hasLength(section, dimension, type))
        return {};
      shape.append({dimension.lower ? dimension.lower : none, lengthOf(b, dimension, type),
                    bytesOf(b, elementOf(b.context, type)), b.integer(dimension.hint),
                    b.integer(count > 0 && type->isPointerType())});
      type = elementOf(b.context, type);
    }
    if (!hasLength(section, {}, type))
      return {};
    return {b.integer(clause.kind),
            name,
            isWhole ? b.address(section.base) : section.base,
            bytesOf(b, type),
            b.integer(count),
            b.record(shape),
            b.integer(clause.flags),
            !isWhole && mayBeAttached(section) ? b.address(section.base) : none};
  }

private:
  bool hasLength(const Section &section, const Dimension &dimension, QualType type) {
    if (dimension.length || dimension.isIndex || !type->isIncompleteType() || type->isVoidType())
      return true;
    std::string name = unit.spell(section.base);
    unit.error(section.location(), "the size of '" + name +
                                       "' is not known here; give a subarray: '" + name + "[0:n]'");
    return false;
  }

  // A local pointer is passed to kernels by value, and taking its address would slow the host.
  static bool mayBeAttached(const Section &section) {
    VarDecl *variable = section.variable();
    return section.base->getType()->isPointerType() && section.base->isLValue() &&
           (!variable || variable->hasGlobalStorage());
  }

  Unit &unit;
  Builder &b;
};

Stmt *onlyIf(Builder &b, Expr *condition, const Statements &statements) {
  return condition ? b.ifThen(condition, b.block(statements)) : b.block(statements);
}

} // namespace

Extent extentOf(Builder &b, const Section &section) {
  QualType type = section.type();
  if (section.dimensions.empty() && !type->isArrayType())
    return {b.address(section.base), type, b.integer(0), b.integer(1)};
  Dimension outermost = section.dimensions.empty() ? Dimension() : section.dimensions[0];
  return {b.value(section.base), elementOf(b.context, type),
          outermost.lower ? b.word(outermost.lower) : b.integer(0), lengthOf(b, outermost, type)};
}

VarDecl *declareDirective(Unit &unit, ArrayRef<DataClause> data, int64_t flags, Expr *condition,
                          Expr *queue, Statements &into) {
  Builder &b = unit.builder;
  Expressions clauseWords;
  for (const DataClause &clause : data)
    clauseWords.append(ClauseWriter(unit).words(clause));
  Expr *clauses = b.cast(unit.context.VoidPtrTy, b.record(clauseWords));
  flags |= queue ? ACC_ASYNC : 0;
  Expr *allFlags = b.integer(flags);
  if (condition) {
    Expr *wanted = b.reference(b.declare(into, "acc.wanted", unit.context.BoolTy, condition));
    clauses = b.choose(wanted, clauses, b.record({}));
    allFlags = b.choose(wanted, allFlags, b.integer(flags | ACC_SKIP));
  }
  Expressions words = b.site();
  words.append(
      {allFlags, b.integer(data.size()), clauses, queue ? queue : b.integer(ACC_NO_QUEUE)});
  return b.declareRecord(into, "acc.directive", words);
}

void beginData(Unit &unit, ArrayRef<DataClause> data, int64_t flags, Expr *condition, Expr *queue,
               Statements &into) {
  if (data.empty())
    return;
  Builder &b = unit.builder;
  VarDecl *directive = declareDirective(unit, data, flags, condition, queue, into);
  b.atScopeEnd(directive, "data_end");
  into.push_back(b.runtime("data_begin", unit.context.VoidTy, b.reference(directive)));
}

Expr *emitQueue(Unit &unit, const Clauses &clauses, Statements &into) {
  Builder &b = unit.builder;
  Expr *queue = nullptr;
  if (clauses.queue)
    queue = b.reference(b.declare(into, "acc.queue", unit.context.LongTy, clauses.queue));
  if (clauses.waitsForAll || !clauses.waits.empty())
    into.push_back(b.runtime("wait", unit.context.VoidTy,
                             {b.record(b.site()),
                              b.integer(clauses.waitsForAll ? -1 : int64_t(clauses.waits.size())),
                              b.record(clauses.waits), queue ? queue : b.integer(ACC_NO_QUEUE)}));
  return queue;
}

Stmt *lowerTransfer(Unit &unit, const Clauses &clauses, StringRef entryPoint) {
  Builder &b = unit.builder;
  Statements code;
  Expr *queue = emitQueue(unit, clauses, code);
  VarDecl *directive = declareDirective(unit, clauses.data, clauses.flags, nullptr, queue, code);
  code.push_back(b.runtime(entryPoint, unit.context.VoidTy, b.reference(directive)));
  return onlyIf(b, clauses.condition, code);
}

Stmt *lowerWait(Unit &unit, const Clauses &clauses) {
  Statements code;
  emitQueue(unit, clauses, code);
  return onlyIf(unit.builder, clauses.condition, code);
}

Stmt *lowerControl(Unit &unit, const Clauses &clauses, acc_control control) {
  Builder &b = unit.builder;
  Statements code;
  Expressions types;
  for (const std::string &type : clauses.deviceTypes)
    types.push_back(b.string(type));
  if (types.empty() && (control != ACC_SET || clauses.deviceNumber))
    types.push_back(b.record({}));
  for (Expr *type : types)
    code.push_back(
        b.runtime("control", unit.context.VoidTy,
                  {b.record(b.site()), b.integer(control), type,
                   clauses.deviceNumber ? b.record(clauses.deviceNumber) : b.record({})}));
  if (clauses.defaultQueue)
    code.push_back(b.runtime("set_default_queue", unit.context.VoidTy,
                             {b.record(b.site()), clauses.defaultQueue}));
  return onlyIf(b, clauses.condition, code);
}

} // namespace acccluster
