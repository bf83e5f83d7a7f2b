#include "frontend/facts_directive.h"

#include "clang/AST/DeclOpenACC.h"
#include "clang/AST/StmtOpenACC.h"

using namespace clang;

namespace acccluster {
namespace {

template <typename Kind> std::string spell(Kind kind) {
  std::string text;
  llvm::raw_string_ostream(text) << kind;
  return text;
}

ArrayRef<Expr *> dataOf(const OpenACCClause *clause) {
  if (const auto *self = dyn_cast<OpenACCSelfClause>(clause); self && self->isVarListClause())
    return self->getVarList();
  if (!isa<OpenACCClauseWithVarList>(clause) ||
      isa<OpenACCPrivateClause, OpenACCFirstPrivateClause, OpenACCReductionClause,
          OpenACCUseDeviceClause, OpenACCDevicePtrClause, OpenACCLinkClause>(clause))
    return {};
  return cast<OpenACCClauseWithVarList>(clause)->getVarList();
}

template <typename Clause>
void nameCopying(const OpenACCClause *clause, const char *name, json::Object &facts) {
  if (const auto *copying = dyn_cast<Clause>(clause)) {
    facts["name"] = name;
    facts["modified"] = copying->getModifierList() != OpenACCModifierKind::Invalid;
  }
}

class Describer {
public:
  explicit Describer(const Unit &unit) : unit(unit), text(unit) {}

  json::Object clause(const OpenACCClause *clause) {
    SourceLocation begin = clause->getBeginLoc();
    json::Object facts = text.span({begin, clause->getEndLoc()});
    facts["name"] = isa<OpenACCHostClause>(clause) ? "self" : spell(clause->getClauseKind());
    facts["modified"] = false;
    nameCopying<OpenACCCopyClause>(clause, "copy", facts);
    nameCopying<OpenACCCopyInClause>(clause, "copyin", facts);
    nameCopying<OpenACCCopyOutClause>(clause, "copyout", facts);
    nameCopying<OpenACCCreateClause>(clause, "create", facts);
    json::Array items;
    if (auto shapes = unit.lifted.patterns.find(begin); shapes != unit.lifted.patterns.end()) {
      facts["name"] = "in_pattern";
      items = patterns(shapes->second, cast<OpenACCClauseWithVarList>(clause)->getVarList());
    } else {
      if (unit.lifted.reductions.contains(begin))
        facts["name"] = "reduction";
      for (Expr *subarray : dataOf(clause))
        items.push_back(dataItem(subarray));
    }
    facts["items"] = std::move(items);
    return facts;
  }

private:
  json::Object item(const Expr *array, SourceLocation end, json::Array dimensions) {
    json::Object facts = text.span({array->getBeginLoc(), end});
    for (auto &[key, value] : layoutOf(unit, array).facts)
      facts[key] = value;
    facts["name"] = unit.spell(array);
    facts["dimensions"] = std::move(dimensions);
    facts["index"] = nullptr;
    return facts;
  }

  json::Object dataItem(const Expr *whole) {
    json::Array dimensions;
    const Expr *array = whole->IgnoreParenImpCasts();
    while (const auto *subarray = dyn_cast<ArraySectionExpr>(array)) {
      dimensions.insert(dimensions.begin(), dimension(subarray));
      array = subarray->getBase()->IgnoreParenImpCasts();
    }
    json::Object facts = item(array, whole->getEndLoc(), std::move(dimensions));
    facts["index"] = dataCount++;
    return facts;
  }

  json::Object dimension(const ArraySectionExpr *subarray) {
    json::Object facts = text.span(
        {text.next(subarray->getBase()->getEndLoc(), tok::l_square), subarray->getRBracketLoc()});
    facts["lower"] = text.written(subarray->getLowerBound());
    facts["length"] = text.written(subarray->getLength());
    facts["is_index"] = subarray->getColonLocFirst().isInvalid();
    facts["hint"] = nullptr;
    if (acc_hint hint = unit.lifted.hints.lookup(subarray->getRBracketLoc()))
      facts["hint"] = hint == ACC_PARTITION ? "partition" : "broadcast";
    return facts;
  }

  // The list is as pragma.h describes for hintCarrier.
  json::Array patterns(ArrayRef<PatternShape> shapes, ArrayRef<Expr *> list) {
    json::Array items;
    for (const PatternShape &shape : shapes) {
      const auto *carrier = cast<ArraySubscriptExpr>(list.consume_front()->IgnoreParenImpCasts());
      json::Array dimensions;
      for (const BracketShape &bracket : shape.brackets) {
        dimensions.push_back(text.span(bracket.range));
        list = list.drop_front(bracket.offsetCount);
      }
      items.push_back(item(carrier->getIdx()->IgnoreParenCasts(),
                           shape.brackets.back().range.getEnd(), std::move(dimensions)));
    }
    return items;
  }

  const Unit &unit;
  SourceText text;
  int64_t dataCount = 0;
};

} // namespace

std::optional<Pragma> Pragma::of(const Stmt *statement) {
  if (const auto *construct = dyn_cast<OpenACCConstructStmt>(statement))
    return Pragma{construct->getDirectiveKind(), construct->getBeginLoc(), construct->getEndLoc(),
                  construct->clauses()};
  const auto *declarations = dyn_cast<DeclStmt>(statement);
  return declarations ? of(*declarations->decl_begin()) : std::nullopt;
}

std::optional<Pragma> Pragma::of(const Decl *declaration) {
  const auto *declare = dyn_cast<OpenACCDeclareDecl>(declaration);
  if (!declare)
    return std::nullopt;
  return Pragma{OpenACCDirectiveKind::Declare, declare->getBeginLoc(), declare->getEndLoc(),
                declare->clauses()};
}

bool Pragma::isCompute() const {
  return isOpenACCComputeDirectiveKind(kind) || isOpenACCCombinedDirectiveKind(kind);
}

bool Pragma::isForHost() const {
  return kind != OpenACCDirectiveKind::Loop && kind != OpenACCDirectiveKind::Atomic &&
         kind != OpenACCDirectiveKind::Cache;
}

SmallVector<Expr *> Pragma::data() const {
  SmallVector<Expr *> all;
  for (const OpenACCClause *clause : clauses)
    llvm::append_range(all, dataOf(clause));
  return all;
}

json::Object describeDirective(const Unit &unit, const Pragma &pragma) {
  Describer describer(unit);
  json::Array clauses;
  for (const OpenACCClause *clause : pragma.clauses)
    clauses.push_back(describer.clause(clause));
  json::Object facts = SourceText(unit).span(pragma.begin, pragma.end);
  facts["name"] = spell(pragma.kind);
  facts["compute"] = pragma.isCompute();
  facts["clauses"] = std::move(clauses);
  return facts;
}

} // namespace acccluster
