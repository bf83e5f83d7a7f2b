#include "frontend/facts_scope.h"

#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace acccluster {
namespace {

// Characters and truth values are no sizes.
bool isCount(const ASTContext &context, QualType type) {
  return type->isIntegerType() && context.getTypeSize(type) > CHAR_BIT &&
         context.getTypeSize(type) <= 64;
}

// Not functions, nor handles such as FILE.
bool holdsData(const ASTContext &context, QualType element) {
  const RecordDecl *record = element->getAsRecordDecl();
  return element->isVoidType() ||
         (element->isObjectType() && !element->isIncompleteType() &&
          !(record && context.getSourceManager().isInSystemHeader(record->getLocation())));
}

// Such as a.b->c.
bool isMemberChain(const Expr *expression) {
  const auto *member = dyn_cast<MemberExpr>(expression->IgnoreParenImpCasts());
  return member ? isMemberChain(member->getBase())
                : isa<DeclRefExpr>(expression->IgnoreParenImpCasts());
}

} // namespace

int64_t VariableTable::numberOf(json::Object variable) {
  json::Value value(std::move(variable));
  std::string text;
  llvm::raw_string_ostream(text) << value;
  auto [entry, isNew] = numbers.try_emplace(text, all.size());
  if (isNew)
    all.push_back(std::move(value));
  return entry->second;
}

Scopes::Scopes(Unit &unit, FunctionDecl *function, const IntegerMacros &macros,
               VariableTable &table)
    : unit(unit), b(unit.builder), macros(macros), table(table), uses(usesOf(function->getBody())) {
  for (Decl *declaration : unit.context.getTranslationUnitDecl()->decls())
    if (isa<VarDecl, EnumDecl>(declaration) &&
        !unit.context.getSourceManager().isInSystemHeader(declaration->getLocation()))
      declare(declaration);
  llvm::append_range(declared, function->parameters());
  Stmt *body = function->getBody();
  visitSlots(body, [&](Stmt *&slot) {
    if (std::optional<Pragma> pragma = Pragma::of(slot))
      for (Expr *item : pragma->data())
        if (VarDecl *variable = variableOf(item))
          mapped.insert(variable);
    return true;
  });
}

void Scopes::declare(Decl *declaration) {
  if (auto *list = dyn_cast<EnumDecl>(declaration))
    llvm::append_range(declared, list->enumerators());
  else if (isa<VarDecl, TypedefNameDecl, FunctionDecl>(declaration))
    declared.push_back(cast<NamedDecl>(declaration));
}

Visible Scopes::at(SourceLocation location, const Pointers &valid,
                   const std::optional<Pragma> &own) {
  b.location = location;
  names.clear();
  for (const IntegerMacro &macro : macros.definedAt(location))
    addConstant(macro.name->getName(), macro.definition, macro.value);
  for (NamedDecl *declaration : llvm::reverse(declared)) {
    auto *variable = dyn_cast<VarDecl>(declaration);
    auto *enumerator = dyn_cast<EnumConstantDecl>(declaration);
    if (declaration->getName().empty() || names.contains(declaration->getName()))
      continue;
    if (variable)
      addVariable(variable, valid.contains(variable->getMostRecentDecl()));
    else if (enumerator && enumerator->isReferenced() &&
             enumerator->getInitVal().isRepresentableByInt64())
      addConstant(enumerator->getName(), enumerator->getLocation(),
                  enumerator->getInitVal().getExtValue());
    names.insert(declaration->getName());
  }
  if (own && llvm::none_of(own->clauses, llvm::IsaPred<OpenACCIfClause>) &&
      !(own->isCompute() && llvm::any_of(own->clauses, llvm::IsaPred<OpenACCSelfClause>)))
    for (Expr *item : own->data())
      addMembersIn(item);
  return std::exchange(visible, {});
}

bool Scopes::isFixed(const VarDecl *variable) const {
  if (variable->hasGlobalStorage())
    return variable->getType().isConstant(unit.context);
  return (isa<ParmVarDecl>(variable) || variable->hasInit() ||
          variable->getType()->isArrayType()) &&
         !uses.addressed.contains(variable) &&
         (!uses.written.contains(variable) || variable->getType()->isArrayType());
}

void Scopes::addVariable(VarDecl *variable, bool isValidPointer) {
  // If nothing uses an external variable, perhaps no file defines it.
  if ((variable->isFileVarDecl() && !variable->getMostRecentDecl()->isReferenced()) ||
      (variable->hasExternalStorage() && !variable->isUsed()) ||
      (variable->getStorageClass() == SC_Register && !isScalar(variable)))
    return;
  addValue(b.reference(variable), variable);
  if (variable->getType()->isRecordType() || isValidPointer)
    addMembers(variable);
}

void Scopes::addMembers(VarDecl *variable) {
  bool isPointer = variable->getType()->isPointerType();
  QualType type = isPointer ? variable->getType()->getPointeeType() : variable->getType();
  const RecordDecl *record = type->getAsRecordDecl();
  if (!record || !holdsData(unit.context, type) || type.isVolatileQualified())
    return;
  Expr *whole = isPointer ? b.value(b.reference(variable)) : b.reference(variable);
  for (FieldDecl *field : record->getDefinition()->fields())
    if (!field->getName().empty() && !field->isBitField())
      addValue(MemberExpr::CreateImplicit(unit.context, whole, isPointer, field, field->getType(),
                                          VK_LValue, OK_Ordinary),
               variable, isPointer ? whole : nullptr);
}

// The directive evaluates all of these itself, unless they are under a condition.
void Scopes::addMembersIn(Stmt *expression) {
  visitSlots(expression, [&](Stmt *&slot) {
    auto *member = dyn_cast<MemberExpr>(slot);
    if (member && isMemberChain(member) && rootOf(member) && !member->refersToBitField())
      addValue(member, rootOf(member));
    auto *binary = dyn_cast<BinaryOperator>(slot);
    return !isa<AbstractConditionalOperator, UnaryExprOrTypeTraitExpr>(slot) &&
           !(binary && binary->isLogicalOp());
  });
}

Expressions Scopes::wordsOf(Expr *value, const Layout &layout) {
  QualType type = value->getType();
  Expressions words{b.word(type->isPointerType() ? value : b.address(value)),
                    type->isPointerType() || type->isIncompleteType() ? b.integer(0)
                                                                      : b.sizeOf(type)};
  for (QualType element : layout.elements)
    words.push_back(element->isVoidType() ? b.integer(1) : b.sizeOf(element));
  return words;
}

void Scopes::addValue(Expr *value, VarDecl *root, Expr *guard) {
  QualType type = value->getType();
  Layout layout = layoutOf(unit, value);
  bool isInteger = isCount(unit.context, type), isMapped = mapped.contains(variableOf(value));
  bool isData =
      layout.elements.empty()
          ? isMapped && !type->isIncompleteType()
          : llvm::all_of(layout.elements, [&](QualType t) { return holdsData(unit.context, t); });
  std::string name = unit.spell(value);
  if (type.isVolatileQualified() || !names.insert(name).second)
    return;
  layout.facts["name"] = name;
  layout.facts["global"] = root->hasGlobalStorage();
  layout.facts["fixed"] = isFixed(root) && (variableOf(value) || type->isArrayType());
  auto addAs = [&](const char *kind, Expressions words) {
    for (Expr *&word : words)
      word = guard ? b.choose(guard, word, b.integer(0)) : word;
    layout.facts["kind"] = kind;
    add(layout.facts, root->getLocation(), words);
  };
  if (isInteger)
    addAs("integer", {b.word(value)});
  if (isData)
    addAs(type->isPointerType() ? "pointer"
          : type->isArrayType() ? "array"
                                : "object",
          wordsOf(value, layout));
}

void Scopes::addConstant(StringRef name, SourceLocation declaration, int64_t value) {
  names.insert(name);
  add(json::Object{{"name", name.str()},
                   {"kind", "constant"},
                   {"type", "long"},
                   {"shape", json::Array()},
                   {"indirect", false},
                   {"global", true},
                   {"fixed", true}},
      declaration, {b.integer(value)});
}

void Scopes::add(json::Object facts, SourceLocation declaration, const Expressions &words) {
  facts["line"] = unit.context.getSourceManager().getPresumedLineNumber(declaration);
  facts["words"] = words.size();
  visible.numbers.push_back(table.numberOf(std::move(facts)));
  visible.words.append(words);
}

} // namespace acccluster
