#include "frontend/routines.h"

#include "markers.h"

#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace acccluster {
namespace {

// The one word or string in a clause's parentheses; empty if there is anything else.
StringRef argumentOf(Tokens clause) {
  if (clause.size() != 4 || clause[1].isNot(tok::l_paren))
    return "";
  if (clause[2].is(tok::string_literal))
    return StringRef(clause[2].getLiteralData(), clause[2].getLength()).trim('"');
  return wordOf(clause[2]);
}

// Functions' own declarations too, in the order of the file.
void collectDeclarations(const DeclContext *context, std::vector<NamedDecl *> &into) {
  for (Decl *declaration : context->decls()) {
    if (isa<FunctionDecl, VarDecl>(declaration) && !isa<ParmVarDecl>(declaration) &&
        !declaration->isImplicit())
      into.push_back(cast<NamedDecl>(declaration));
    if (auto *function = dyn_cast<FunctionDecl>(declaration))
      collectDeclarations(function, into);
  }
}

} // namespace

bool liftRoutine(Tokens tokens, Lifted &lifted) {
  if (tokens.empty() || wordOf(tokens[0]) != "routine")
    return false;
  RoutineDirective routine{tokens[0].getLocation(), "", ""};
  bool applies = true;
  for (size_t length = 0; !(tokens = tokens.drop_front(length)).empty();) {
    length = clauseLength(tokens);
    Tokens clause = tokens.take_front(length);
    StringRef word = wordOf(clause[0]), argument = argumentOf(clause);
    if (word == "routine" && (length == 1 || !argument.empty()))
      routine.name = argument;
    else if (word == "bind" && !argument.empty())
      routine.binding = applies ? argument.str() : routine.binding;
    else if (word == "device_type" || word == "dtype")
      applies = llvm::any_of(
          clause, [](const Token &t) { return t.is(tok::star) || wordOf(t).ends_with("nvidia"); });
    else if (clause[0].isNot(tok::comma) &&
             !llvm::is_contained({"gang", "worker", "vector", "seq", "nohost"}, word))
      return false;
  }
  lifted.routines.push_back(std::move(routine));
  return true;
}

Statements markRoutines(Unit &unit) {
  Builder &b = unit.builder;
  std::vector<NamedDecl *> declarations;
  collectDeclarations(unit.context.getTranslationUnitDecl(), declarations);
  llvm::StringMap<FunctionDecl *> functions;
  for (NamedDecl *declaration : declarations)
    if (auto *function = dyn_cast<FunctionDecl>(declaration))
      functions[function->getName()] = function;
  auto named = [&](const std::string &name) {
    if (!functions.contains(name))
      unit.error(b.location, "this file declares no function '" + name + "'");
    return functions.lookup(name);
  };
  auto next = [&] {
    auto found = llvm::partition_point(declarations, [&](NamedDecl *declaration) {
      return unit.context.getSourceManager().isBeforeInTranslationUnit(declaration->getLocation(),
                                                                       b.location);
    });
    auto *function = found == declarations.end() ? nullptr : dyn_cast<FunctionDecl>(*found);
    if (!function)
      unit.error(b.location,
                 "expected a function after this directive, or a name in it: 'routine(name)'");
    return function;
  };

  Statements code;
  for (const RoutineDirective &routine : unit.lifted.routines) {
    b.location = routine.location;
    FunctionDecl *function = routine.name.empty() ? next() : named(routine.name);
    FunctionDecl *bound = routine.binding.empty() ? nullptr : named(routine.binding);
    if (function)
      code.push_back(b.call(
          marker::routine, unit.context.VoidTy,
          {b.reference(function->getMostRecentDecl()), bound ? b.reference(bound) : b.record({})}));
  }
  return code;
}

} // namespace acccluster
