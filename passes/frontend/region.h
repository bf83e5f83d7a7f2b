// A compute construct on its way from directives to launches. Its body is cut into parallel loop
// nests, which become launches, and the rest: the host runs control flow and arithmetic on the
// region's own scalars, and every other run of statements becomes a launch of one iteration. That
// is the behaviour of a single gang, apart from the loops.
#pragma once

#include "frontend/canonical.h"
#include "frontend/clauses.h"
#include "frontend/uses.h"

namespace acccluster {

using Variables = llvm::SmallPtrSet<const clang::VarDecl *, 8>;

// What is known about the function being rewritten.
struct Scope {
  clang::FunctionDecl *function;
  llvm::DenseMap<const clang::ForStmt *, Clauses> directives;
  // A loop with private variables is in a block that declares them first.
  llvm::SmallPtrSet<const clang::Stmt *, 8> privateBlocks;
  Variables mapped;    // in some data clause
  Variables addressed; // their address is taken

  const Clauses *directiveOf(const clang::ForStmt *loop) const {
    auto found = directives.find(loop);
    return found == directives.end() ? nullptr : &found->second;
  }
};

// What becomes of an outer scalar that a launch writes.
enum class Sharing {
  Private, // each iteration has a copy
  Last,    // likewise, and the last iteration's value is kept
  Shared,
};

struct NestLoop {
  CanonicalLoop canonical;
  bool isAuto;
};

// An array of which each gang has a copy.
struct GangArray {
  Section section;
  bool hasValues; // before the launch
};

struct Launch {
  clang::Stmt **slot = nullptr;
  clang::SourceLocation location;
  llvm::SmallVector<NestLoop, 3> loops; // outermost first; none in a serial launch
  Statements prefix;                    // declarations from between the loops
  clang::Stmt *body = nullptr;
  llvm::MapVector<clang::VarDecl *, Sharing> written;
  std::vector<ReductionClause> reductions;
  std::vector<clang::VarDecl *> inferred; // reductions that no clause names
  std::vector<GangArray> privateArrays;
};

enum class Construct { Parallel, Serial, Kernels };

struct Region {
  clang::Stmt **slot; // holds the construct
  clang::Stmt **body;
  Construct construct;
  clang::SourceLocation location;
  Clauses clauses;
  std::vector<DataClause> visible; // its own data clauses and those round it, innermost last
  Statements prologue;             // declares its private variables
  Variables locals;                // those, and what its body declares
  std::vector<GangArray> gangArrays;
  Variables atomics; // scalars that an atomic construct names

  // Planning fills in the rest.
  Variables results; // outer scalars that keep their value, though they are firstprivate by default
  std::vector<Launch> launches;
  std::vector<clang::Stmt **> hostCode;
};

// Where a region's scalars live.
class Scalars {
public:
  Scalars(const Unit &unit, const Scope &scope, const Region &region)
      : unit(unit), scope(scope), region(region) {}

  bool isInDataClause(const clang::VarDecl *variable) const;
  // The current value may be on the device and not in the variable.
  bool isResident(const clang::VarDecl *variable) const;
  // It is firstprivate, although it may be on the device.
  bool hidesDeviceCopy(const clang::VarDecl *variable) const;
  // What the region writes to it is seen afterwards.
  bool outlivesRegion(const clang::VarDecl *variable) const;
  // A function that the statement calls may use the variable itself.
  bool isSharedWithCalls(clang::Stmt *statement, const clang::VarDecl *variable) const;
  bool isNeededAfter(clang::Stmt *writer, const clang::VarDecl *variable) const;

private:
  bool isCopied(const clang::VarDecl *variable) const;

  const Unit &unit;
  const Scope &scope;
  const Region &region;
};

// Planning reads the whole function, so every region of it is planned before any is emitted.
void planRegion(Unit &unit, Scope &scope, Region &region);
void emitRegion(Unit &unit, const Scope &scope, Region &region);

} // namespace acccluster
