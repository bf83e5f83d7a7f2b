// Expresses a kernel's integers and pointers as footprint nodes.
#pragma once

#include "kernel.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"

namespace acccluster {

// An integer's node is congruent to it modulo 2^bits: what reads it as signed or unsigned wraps it.
// A pointer's node is its offset in its array. `at` is the block that uses the value, which decides
// how far the loops round it have counted. The control flow must not change while this lives.
class Translator {
public:
  Translator(Kernel &kernel, llvm::LoopInfo &loops, llvm::DominatorTree &dominators,
             llvm::ScalarEvolution &evolution)
      : kernel(kernel), nodes(kernel.nodes), loops(loops), dominators(dominators),
        evolution(evolution) {}

  Node translate(llvm::Value *value, llvm::BasicBlock *at);
  bool isKnown(llvm::Value *value, llvm::BasicBlock *at) {
    return !nodes.isUnknown(translate(value, at));
  }

  // Whether it may take several values in one launch.
  bool varies(Node node) const;

  // The node, but only where the conditions that lead to the block hold.
  Node guard(Node node, llvm::BasicBlock *block);

  // From now on this subscript marker has that value, because the kernel checks it.
  void assume(llvm::CallInst *subscript, Node node) {
    assumed[subscript] = node;
    promises.insert(node);
  }

  // Whether every iteration runs the block, in every round of the loops round it.
  bool isUnconditional(llvm::BasicBlock *block) const;
  // Whether it also runs for every value of the counters in `offset`.
  bool alwaysRuns(llvm::BasicBlock *block, Node offset);

  Kernel &kernel;
  Nodes &nodes;
  llvm::LoopInfo &loops;
  llvm::DominatorTree &dominators;

private:
  // The loop ends when its test has passed `count` times, or earlier if it has other exits.
  struct Trips {
    llvm::BasicBlock *test;
    Node count;
    // If the test compares this with a limit: its first value, and the last that can pass.
    llvm::PHINode *variable = nullptr;
    Node first = -1, last = -1;
  };

  Node wrapped(llvm::Value *value, llvm::BasicBlock *at, bool isSigned);
  Node instruction(llvm::Instruction *instruction, llvm::BasicBlock *at);
  Node arithmetic(llvm::BinaryOperator *operation, llvm::BasicBlock *at);
  Node address(llvm::GEPOperator *step, llvm::BasicBlock *at);
  Node call(llvm::CallInst *call, llvm::BasicBlock *at);
  Node choice(llvm::SelectInst *select, llvm::BasicBlock *at);
  Node merge(llvm::PHINode *phi, llvm::BasicBlock *at);

  // The value of a floating-point number, if it is sure to be an integer.
  std::optional<Node> wholeNumber(llvm::Value *real, llvm::BasicBlock *at, int depth = 0);

  Node load(llvm::LoadInst *load, llvm::BasicBlock *at);
  std::optional<Node> loadedScalar(llvm::LoadInst *load, size_t array, Node offset);
  std::optional<Node> tableEntry(llvm::LoadInst *load, llvm::GlobalVariable *table);

  Node guardWithin(Node node, llvm::BasicBlock *block, llvm::BasicBlock *outermost,
                   llvm::BasicBlock *at);
  Node guardByEdge(Node node, llvm::BasicBlock *from, llvm::BasicBlock *to, llvm::BasicBlock *at);
  Node under(Node node, llvm::Value *condition, bool holds, llvm::BasicBlock *at, int depth = 0);
  Node underComparison(Node node, llvm::ICmpInst *comparison, bool holds, llvm::BasicBlock *at);

  Node recurrence(llvm::PHINode *phi, llvm::BasicBlock *at);
  Node fromEvolution(const llvm::SCEV *expression, llvm::BasicBlock *at);
  Node counter(const llvm::Loop *loop, llvm::BasicBlock *at);
  std::optional<Trips> tripsOf(const llvm::Loop *loop, llvm::BasicBlock *at);
  std::optional<Trips> comparedTrips(const llvm::Loop *loop, llvm::BasicBlock *test,
                                     llvm::BasicBlock *at);
  bool isSteady(llvm::Value *value, const llvm::Loop *loop, llvm::BasicBlock *at, int depth = 0);
  bool isPastTest(const llvm::Loop *loop, const Trips &trips, llvm::BasicBlock *at) const;

  llvm::ScalarEvolution &evolution;
  llvm::DenseMap<std::pair<llvm::Value *, llvm::BasicBlock *>, Node> translated;
  llvm::DenseMap<llvm::CallInst *, Node> assumed;
  llvm::DenseSet<Node> promises;
};

} // namespace acccluster
