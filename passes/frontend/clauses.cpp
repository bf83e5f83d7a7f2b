#include "frontend/clauses.h"

#include "frontend/uses.h"

#include "clang/AST/OpenACCClause.h"

using namespace clang;

namespace acccluster {

VarDecl *Section::variable() const { return variableOf(base); }

QualType Section::type() const {
  const auto *parameter = dyn_cast_or_null<ParmVarDecl>(variable());
  if (parameter && parameter->getOriginalType()->isArrayType() &&
      !parameter->getOriginalType()->isIncompleteArrayType())
    return parameter->getOriginalType();
  return base->getType();
}

const ReductionClause *Clauses::reductionOf(const VarDecl *variable) const {
  for (const ReductionClause &reduction : reductions)
    if (reduction.section.variable() == variable)
      return &reduction;
  return nullptr;
}

unsigned dimensionsOf(QualType type) {
  const Type *element = type->getPointeeOrArrayElementType();
  if (type->isArrayType())
    element = type->getAsArrayTypeUnsafe()->getElementType().getTypePtr();
  return type->isArrayType() || type->isPointerType() ? 1 + dimensionsOf(QualType(element, 0)) : 0;
}

namespace {

acc_reducer reducerFor(OpenACCReductionOperator operation) {
  switch (operation) {
  case OpenACCReductionOperator::Multiplication:
    return ACC_PRODUCT;
  case OpenACCReductionOperator::Max:
    return ACC_MAX;
  case OpenACCReductionOperator::Min:
    return ACC_MIN;
  case OpenACCReductionOperator::BitwiseAnd:
    return ACC_BIT_AND;
  case OpenACCReductionOperator::BitwiseOr:
    return ACC_BIT_OR;
  case OpenACCReductionOperator::BitwiseXOr:
    return ACC_BIT_XOR;
  case OpenACCReductionOperator::And:
    return ACC_AND;
  case OpenACCReductionOperator::Or:
    return ACC_OR;
  default:
    return ACC_SUM;
  }
}

int64_t flagsFor(OpenACCModifierKind modifiers) {
  auto has = [&](OpenACCModifierKind kind) { return isOpenACCModifierBitSet(modifiers, kind); };
  bool always = has(OpenACCModifierKind::Always);
  return (has(OpenACCModifierKind::Zero) ? ACC_ZERO : 0) |
         (always || has(OpenACCModifierKind::AlwaysIn) ? ACC_ALWAYS_IN : 0) |
         (always || has(OpenACCModifierKind::AlwaysOut) ? ACC_ALWAYS_OUT : 0);
}

Expr *mutableExpr(const Expr *expression) { return const_cast<Expr *>(expression); }

class Reader {
public:
  Reader(Unit &unit, Clauses &result) : unit(unit), result(result) {}

  void read(const OpenACCClause *clause) {
    if (const auto *types = dyn_cast<OpenACCDeviceTypeClause>(clause))
      return deviceTypes(types);
    if (const auto *condition = dyn_cast<OpenACCIfClause>(clause))
      result.condition = mutableExpr(condition->getConditionExpr());
    else if (const auto *number = dyn_cast<OpenACCDeviceNumClause>(clause))
      result.deviceNumber = mutableExpr(number->getIntExpr());
    else if (const auto *queue = dyn_cast<OpenACCDefaultAsyncClause>(clause))
      result.defaultQueue = mutableExpr(queue->getIntExpr());
    else if (!applies)
      return;
    else if (const auto *list = dyn_cast<OpenACCClauseWithVarList>(clause))
      variables(list);
    else
      setting(clause);
  }

private:
  // Clauses after a device_type are for that type alone. Kernels here are for any accelerator,
  // and take the settings written for the one that most programs name.
  void deviceTypes(const OpenACCDeviceTypeClause *clause) {
    applies = false;
    for (const DeviceTypeArgument &type : clause->getArchitectures()) {
      StringRef name = type.getIdentifierInfo() ? type.getIdentifierInfo()->getName() : "*";
      name.consume_front("acc_device_");
      result.deviceTypes.push_back(name.lower());
      applies |= name == "*" || name.equals_insensitive("nvidia");
    }
  }

  void variables(const OpenACCClauseWithVarList *clause) {
    ArrayRef<Expr *> list = clause->getVarList();
    SourceLocation start = clause->getBeginLoc();
    if (unit.lifted.patterns.contains(start))
      patterns(unit.lifted.patterns[start], list);
    else if (unit.lifted.reductions.contains(start))
      reductions(unit.lifted.reductions[start], list);
    else if (const auto *reduction = dyn_cast<OpenACCReductionClause>(clause))
      reductions(reducerFor(reduction->getReductionOp()), list);
    else if (const auto *copy = dyn_cast<OpenACCCopyClause>(clause))
      data(ACC_COPY, list, flagsFor(copy->getModifierList()));
    else if (const auto *in = dyn_cast<OpenACCCopyInClause>(clause))
      data(ACC_COPYIN, list, flagsFor(in->getModifierList()));
    else if (const auto *out = dyn_cast<OpenACCCopyOutClause>(clause))
      data(ACC_COPYOUT, list, flagsFor(out->getModifierList()));
    else if (const auto *create = dyn_cast<OpenACCCreateClause>(clause))
      data(ACC_CREATE, list, flagsFor(create->getModifierList()));
    else
      plainVariables(clause->getClauseKind(), list);
  }

  void plainVariables(OpenACCClauseKind kind, ArrayRef<Expr *> list) {
    switch (kind) {
    case OpenACCClauseKind::Present:
      return data(ACC_PRESENT, list);
    case OpenACCClauseKind::NoCreate:
      return data(ACC_NO_CREATE, list);
    case OpenACCClauseKind::DeviceResident:
      return data(ACC_CREATE, list);
    case OpenACCClauseKind::Delete:
      return data(ACC_DELETE, list);
    case OpenACCClauseKind::Attach:
      return data(ACC_ATTACH, list);
    case OpenACCClauseKind::Detach:
      return data(ACC_DETACH, list);
    case OpenACCClauseKind::Host:
      return data(ACC_UPDATE_SELF, list);
    case OpenACCClauseKind::Device:
      return data(ACC_UPDATE_DEVICE, list);
    case OpenACCClauseKind::Private:
      return sections(list, result.privates);
    case OpenACCClauseKind::FirstPrivate:
      return sections(list, result.firstprivates);
    case OpenACCClauseKind::UseDevice:
      return sections(list, result.useDevice);
    default: // deviceptr and link: a kernel finds such a variable's data by its address
      return sections(list, result.devicePointers);
    }
  }

  void setting(const OpenACCClause *clause) {
    switch (clause->getClauseKind()) {
    case OpenACCClauseKind::Self:
      return self(cast<OpenACCSelfClause>(clause));
    case OpenACCClauseKind::Async: {
      const Expr *queue = cast<OpenACCAsyncClause>(clause)->getIntExpr();
      result.queue = queue ? mutableExpr(queue) : unit.builder.integer(ACC_DEFAULT_QUEUE);
      return;
    }
    case OpenACCClauseKind::Wait: {
      const auto *wait = cast<OpenACCWaitClause>(clause);
      result.waitsForAll |= !wait->hasExprs() || wait->getQueueIdExprs().empty();
      if (wait->hasExprs())
        llvm::append_range(result.waits, wait->getQueueIdExprs());
      return;
    }
    case OpenACCClauseKind::Default: {
      OpenACCDefaultClauseKind kind = cast<OpenACCDefaultClause>(clause)->getDefaultClauseKind();
      (kind == OpenACCDefaultClauseKind::None ? result.defaultNone : result.defaultPresent) = true;
      return;
    }
    case OpenACCClauseKind::Finalize:
      result.flags |= ACC_FINALIZE;
      return;
    case OpenACCClauseKind::IfPresent:
      result.flags |= ACC_IF_PRESENT;
      return;
    default:
      return loopSetting(clause);
    }
  }

  void loopSetting(const OpenACCClause *clause) {
    if (isa<OpenACCIndependentClause>(clause))
      result.order = Order::Independent;
    else if (isa<OpenACCAutoClause>(clause))
      result.order = Order::Auto;
    else if (isa<OpenACCSeqClause>(clause))
      result.order = Order::Sequential;
    else if (const auto *collapse = dyn_cast<OpenACCCollapseClause>(clause))
      result.loopCount = std::max<int64_t>(result.loopCount, constant(collapse->getLoopCount()));
    else if (const auto *tile = dyn_cast<OpenACCTileClause>(clause))
      result.loopCount = std::max<size_t>(result.loopCount, tile->getSizeExprs().size());
    else if (const auto *gangs = dyn_cast<OpenACCNumGangsClause>(clause))
      result.oneGang =
          llvm::all_of(gangs->getIntExprs(), [&](Expr *size) { return constant(size) == 1; });
  }

  int64_t constant(const Expr *expression) const {
    std::optional<llvm::APSInt> value = expression->getIntegerConstantExpr(unit.context);
    return value ? value->tryExtValue().value_or(0) : 0;
  }

  void self(const OpenACCSelfClause *clause) {
    if (clause->isVarListClause())
      data(ACC_UPDATE_SELF, clause->getVarList());
    else if (clause->hasConditionExpr())
      result.onHost = mutableExpr(clause->getConditionExpr());
    else
      result.onHost = unit.builder.integer(1);
  }

  Section section(Expr *expression) const {
    Section section;
    expression = expression->IgnoreParenImpCasts();
    while (auto *subarray = dyn_cast<ArraySectionExpr>(expression)) {
      section.dimensions.insert(section.dimensions.begin(),
                                {subarray->getLowerBound(), subarray->getLength(),
                                 subarray->getColonLocFirst().isInvalid(),
                                 unit.lifted.hints.lookup(subarray->getRBracketLoc()),
                                 subarray->getRBracketLoc()});
      expression = subarray->getBase()->IgnoreParenImpCasts();
    }
    section.base = expression;
    if (section.dimensions.size() > ACC_MAX_DIMENSIONS)
      unit.error(section.location(),
                 "a subarray has at most " + Twine(int{ACC_MAX_DIMENSIONS}) + " dimensions");
    if (expression->refersToBitField())
      unit.error(section.location(), "a bit-field has no address; name its structure instead");
    return section;
  }

  void sections(ArrayRef<Expr *> list, std::vector<Section> &into) {
    for (Expr *expression : list)
      into.push_back(ofVariable(section(expression)));
  }

  // A private or reduced element, a[i], is a subarray of its variable.
  static Section ofVariable(Section section) {
    while (auto *element = dyn_cast<ArraySubscriptExpr>(section.base)) {
      section.dimensions.insert(section.dimensions.begin(), {element->getIdx(), nullptr, true});
      section.base = element->getBase()->IgnoreParenImpCasts();
    }
    return section;
  }

  void data(acc_clause_kind kind, ArrayRef<Expr *> list, int64_t flags = 0) {
    for (Expr *expression : list)
      result.data.push_back({kind, flags, section(expression)});
  }

  void reductions(acc_reducer reducer, ArrayRef<Expr *> list) {
    for (Expr *expression : list)
      result.reductions.push_back({reducer, ofVariable(section(expression))});
  }

  void patterns(ArrayRef<PatternShape> shapes, ArrayRef<Expr *> list) {
    auto next = [&] {
      return cast<ArraySubscriptExpr>(list.consume_front()->IgnoreParenImpCasts())->getIdx();
    };
    for (const PatternShape &shape : shapes) {
      Pattern &pattern = result.patterns.emplace_back();
      pattern.array = next()->IgnoreParenCasts();
      pattern.text = "in_pattern(" + shape.text + ")";
      for (const BracketShape &bracket : shape.brackets) {
        pattern.brackets.push_back({bracket.range, bracket.isList, {}});
        for (unsigned i = 0; i < bracket.offsetCount; i++)
          pattern.brackets.back().offsets.push_back(next());
      }
      check(pattern);
    }
  }

  void check(const Pattern &pattern) {
    unsigned dimensions = dimensionsOf(pattern.array->getType());
    std::string name = "'" + unit.spell(pattern.array) + "'";
    if (dimensions == 0)
      return unit.error(pattern.array->getBeginLoc(), name + " is not an array or a pointer");
    if (pattern.brackets.size() > dimensions)
      return unit.error(pattern.brackets[dimensions].range.getBegin(),
                        name + " has only " + Twine(dimensions) +
                            (dimensions == 1 ? " dimension" : " dimensions"));
    for (const Bracket &bracket : pattern.brackets) {
      if (bracket.isList)
        continue;
      std::optional<llvm::APSInt> low = bracket.offsets[0]->getIntegerConstantExpr(unit.context);
      std::optional<llvm::APSInt> high = bracket.offsets[1]->getIntegerConstantExpr(unit.context);
      if (low && high && llvm::APSInt::compareValues(*low, *high) > 0)
        unit.error(bracket.offsets[0]->getBeginLoc(),
                   "this range is empty: in_pattern takes the lowest and the highest offset");
    }
  }

  Unit &unit;
  Clauses &result;
  bool applies = true;
};

} // namespace

Clauses readClauses(Unit &unit, ArrayRef<const OpenACCClause *> clauses, SourceLocation directive) {
  Clauses result;
  Reader reader(unit, result);
  for (const OpenACCClause *clause : clauses)
    reader.read(clause);
  result.location = directive;
  result.levels = unit.lifted.levels.lookup(directive);
  return result;
}

} // namespace acccluster
