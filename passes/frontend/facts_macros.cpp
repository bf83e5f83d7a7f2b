#include "frontend/facts_macros.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace acccluster {

void IntegerMacros::learnFrom(Decl *declaration) {
  struct Visitor : DynamicRecursiveASTVisitor {
    explicit Visitor(IntegerMacros &macros) : macros(macros) {}
    // Only these can be an operand whatever is round them.
    bool VisitIntegerLiteral(IntegerLiteral *literal) override {
      return macros.learn(literal), true;
    }
    bool VisitParenExpr(ParenExpr *group) override { return macros.learn(group), true; }
    IntegerMacros &macros;
  };
  Visitor(*this).TraverseDecl(declaration);
}

const MacroInfo *IntegerMacros::definitionOf(StringRef name, SourceLocation location) const {
  auto found = context.Idents.find(name);
  if (found == context.Idents.end())
    return nullptr;
  return preprocessor
      .getMacroDefinitionAtLoc(found->second, context.getSourceManager().getExpansionLoc(location))
      .getMacroInfo();
}

// The expression may be all of one macro, which is all of another, and so on.
void IntegerMacros::learn(const Expr *expression) {
  const SourceManager &sources = context.getSourceManager();
  SourceLocation begin = expression->getBeginLoc(), end = expression->getEndLoc();
  if (!begin.isMacroID() || !expression->getType()->isIntegerType())
    return;
  std::optional<llvm::APSInt> value = expression->getIntegerConstantExpr(context);
  while (value && value->isRepresentableByInt64() && begin.isMacroID() && end.isMacroID()) {
    if (sources.isMacroArgExpansion(begin)) {
      begin = sources.getImmediateSpellingLoc(begin);
      end = sources.getImmediateSpellingLoc(end);
      continue;
    }
    StringRef name = Lexer::getImmediateMacroName(begin, sources, context.getLangOpts());
    const MacroInfo *macro = definitionOf(name, begin);
    if (!macro || !macro->isObjectLike() || macro->tokens_empty() ||
        macro->tokens().front().getLocation() != sources.getImmediateSpellingLoc(begin) ||
        macro->tokens().back().getLocation() != sources.getImmediateSpellingLoc(end))
      return;
    if (!sources.isInSystemHeader(macro->getDefinitionLoc()))
      known.try_emplace(macro, IntegerMacro{&context.Idents.get(name), macro->getDefinitionLoc(),
                                            value->getExtValue()});
    begin = end = sources.getImmediateExpansionRange(begin).getBegin();
  }
}

SmallVector<IntegerMacro> IntegerMacros::definedAt(SourceLocation location) const {
  SmallVector<IntegerMacro> defined;
  for (const auto &[definition, macro] : known)
    if (definitionOf(macro.name->getName(), location) == definition)
      defined.push_back(macro);
  return defined;
}

} // namespace acccluster
