// The expressions of a kernel's footprints, as abi.h describes them.
#pragma once

#include "acccluster/abi.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace acccluster {

using Node = int64_t;

struct Interval {
  int64_t low, high;
  bool operator==(const Interval &other) const { return low == other.low && high == other.high; }
};

// Sample values for evaluating a node at compile time, to describe it and to choose schedules.
// Nothing that must be right depends on the result.
struct Probe {
  int64_t scalarBase; // scalars are distinct numbers a little above this
  int64_t indices[ACC_MAX_LOOPS] = {};
  bool ignoresGuards = false;
};

// Equal expressions are one node. An operation that may take several values needs an `identity`,
// because two of them with equal operands need not agree.
class Nodes {
public:
  Node constant(int64_t value) { return intern({ACC_OP_CONSTANT, value, 0}); }
  Node scalar(size_t number) { return intern({ACC_OP_SCALAR, int64_t(number), 0}); }
  Node index(size_t loop) { return intern({ACC_OP_INDEX, int64_t(loop), 0}); }
  Node counter(Node count, const void *identity) {
    return intern({ACC_OP_COUNTER, count, 0}, identity);
  }
  Node unknown(const void *identity) { return intern({ACC_OP_UNKNOWN, 0, 0}, identity); }
  Node element(Node offset, size_t array, const void *identity) {
    return intern({ACC_OP_ELEMENT, offset, int64_t(array)}, identity);
  }
  Node between(Node low, Node high, const void *identity);
  Node either(Node one, Node other, const void *identity);
  Node binary(acc_operation operation, Node a, Node b);
  Node add(Node a, Node b) { return binary(ACC_OP_ADD, a, b); }
  Node multiply(Node a, Node b) { return binary(ACC_OP_MULTIPLY, a, b); }
  Node negate(Node a) { return multiply(a, constant(-1)); }
  Node subtract(Node a, Node b) { return add(a, negate(b)); }
  Node magnitude(Node a) { return binary(ACC_OP_MAXIMUM, a, negate(a)); }
  Node when(Node condition, Node value) { return intern({ACC_OP_WHEN, condition, value}); }
  Node wrap(Node value, unsigned bits, bool isSigned);

  std::optional<int64_t> valueOf(Node node) const;
  bool contains(Node node, llvm::function_ref<bool(Node, const acc_node &)> test) const;
  bool contains(Node node, acc_operation operation) const;
  // Whether it depends on data, even if the runtime may bound that.
  bool isUnknown(Node node) const;
  bool usesIndex(Node node, size_t loop) const;

  // A short constant loop takes all its values; any other counter stays at 0.
  std::optional<Interval> evaluate(Node node, const Probe &probe) const;
  std::string spell(Node node, llvm::function_ref<std::string(const acc_node &)> leaf) const;

  // Drops what no root uses, and renumbers the roots. No node can be added afterwards.
  void keepOnly(llvm::ArrayRef<Node *> roots);
  llvm::ArrayRef<acc_node> all() const { return nodes; }

private:
  Node intern(acc_node node, const void *identity = nullptr);
  std::vector<bool> reachableFrom(llvm::ArrayRef<Node> roots) const;

  std::vector<acc_node> nodes;
  std::map<std::tuple<int64_t, int64_t, int64_t, const void *>, Node> known;
};

} // namespace acccluster
