#include "nodes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/MathExtras.h"

#include <string>

namespace acccluster {
namespace {

constexpr int64_t shortLoop = 33;
constexpr Interval nothing{INT64_MAX, INT64_MIN};

int operandCount(int64_t operation) {
  switch (operation) {
  case ACC_OP_CONSTANT:
  case ACC_OP_SCALAR:
  case ACC_OP_INDEX:
  case ACC_OP_UNKNOWN:
    return 0;
  case ACC_OP_COUNTER:
  case ACC_OP_SIGNED:
  case ACC_OP_UNSIGNED:
  case ACC_OP_ELEMENT:
    return 1;
  default:
    return 2;
  }
}

std::optional<int64_t> compute(int64_t operation, int64_t a, int64_t b) {
  switch (operation) {
  case ACC_OP_ADD:
    return llvm::checkedAdd(a, b);
  case ACC_OP_MULTIPLY:
    return llvm::checkedMul(a, b);
  case ACC_OP_DIVIDE:
    return b > 0 ? std::optional(a / b) : std::nullopt;
  case ACC_OP_REMAINDER:
    return b > 0 ? std::optional(a % b) : std::nullopt;
  case ACC_OP_MINIMUM:
    return std::min(a, b);
  default:
    return std::max(a, b);
  }
}

std::optional<Interval> computeCorners(int64_t operation, Interval a, Interval b) {
  bool isInOnePeriod =
      b.low > 0 && b.low == b.high && a.low >= 0 && a.low / b.low == a.high / b.low;
  if (operation == ACC_OP_REMAINDER && a.low != a.high && !isInOnePeriod)
    return Interval{0, b.high - 1};
  Interval hull{INT64_MAX, INT64_MIN};
  for (int64_t x : {a.low, a.high})
    for (int64_t y : {b.low, b.high}) {
      std::optional<int64_t> value = compute(operation, x, y);
      if (!value)
        return std::nullopt;
      hull = {std::min(hull.low, *value), std::max(hull.high, *value)};
    }
  return hull;
}

} // namespace

Node Nodes::intern(acc_node node, const void *identity) {
  auto [entry, isNew] = known.try_emplace({node.operation, node.a, node.b, identity}, nodes.size());
  if (isNew)
    nodes.push_back(node);
  return entry->second;
}

Node Nodes::between(Node low, Node high, const void *identity) {
  return intern({ACC_OP_BETWEEN, low, high}, identity);
}

Node Nodes::either(Node one, Node other, const void *identity) {
  return one == other ? one : intern({ACC_OP_EITHER, one, other}, identity);
}

Node Nodes::binary(acc_operation operation, Node a, Node b) {
  std::optional<int64_t> left = valueOf(a), right = valueOf(b);
  if (std::optional<int64_t> folded =
          left && right ? compute(operation, *left, *right) : std::nullopt)
    return constant(*folded);
  int64_t neutral = operation == ACC_OP_ADD ? 0 : 1;
  bool commutes = operation == ACC_OP_ADD || operation == ACC_OP_MULTIPLY;
  if ((commutes || operation == ACC_OP_DIVIDE) && right == neutral)
    return a;
  return commutes && left == neutral ? b : intern({operation, a, b});
}

Node Nodes::wrap(Node value, unsigned bits, bool isSigned) {
  acc_node inner = nodes[value];
  if (isSigned && bits >= 64)
    return value;
  if (std::optional<int64_t> fixed = valueOf(value); fixed && (bits < 64 || *fixed >= 0))
    return constant(isSigned ? llvm::SignExtend64(*fixed, bits)
                             : int64_t(*fixed & llvm::maskTrailingOnes<uint64_t>(bits)));
  int64_t operation = isSigned ? ACC_OP_SIGNED : ACC_OP_UNSIGNED;
  return inner.operation == operation && inner.b <= bits ? value : intern({operation, value, bits});
}

std::optional<int64_t> Nodes::valueOf(Node node) const {
  return nodes[node].operation == ACC_OP_CONSTANT ? std::optional(nodes[node].a) : std::nullopt;
}

std::vector<bool> Nodes::reachableFrom(llvm::ArrayRef<Node> roots) const {
  std::vector<bool> reached(roots.empty() ? 0 : *llvm::max_element(roots) + 1);
  for (Node root : roots)
    reached[root] = true;
  for (size_t n = reached.size(); n-- > 0;) {
    int operands = reached[n] ? operandCount(nodes[n].operation) : 0;
    if (operands > 0)
      reached[nodes[n].a] = true;
    if (operands > 1)
      reached[nodes[n].b] = true;
  }
  return reached;
}

bool Nodes::contains(Node node, llvm::function_ref<bool(Node, const acc_node &)> test) const {
  std::vector<bool> reached = reachableFrom(node);
  for (Node n = 0; n <= node; n++)
    if (reached[n] && test(n, nodes[n]))
      return true;
  return false;
}

bool Nodes::contains(Node node, acc_operation operation) const {
  return contains(node, [&](Node, const acc_node &part) { return part.operation == operation; });
}

bool Nodes::isUnknown(Node node) const {
  return contains(node, [](Node, const acc_node &part) {
    return part.operation == ACC_OP_UNKNOWN || part.operation == ACC_OP_ELEMENT;
  });
}

bool Nodes::usesIndex(Node node, size_t loop) const {
  return contains(node, [&](Node, const acc_node &part) {
    return part.operation == ACC_OP_INDEX && part.a == int64_t(loop);
  });
}

std::optional<Interval> Nodes::evaluate(Node node, const Probe &probe) const {
  std::vector<bool> reached = reachableFrom(node);
  std::vector<std::optional<Interval>> values(node + 1);
  auto point = [](int64_t value) { return Interval{value, value}; };
  auto step = [&](const acc_node &n) -> std::optional<Interval> {
    switch (n.operation) {
    case ACC_OP_CONSTANT:
      return point(n.a);
    case ACC_OP_SCALAR:
      return point(probe.scalarBase + 2 * n.a);
    case ACC_OP_INDEX:
      return point(probe.indices[n.a]);
    case ACC_OP_UNKNOWN:
    case ACC_OP_ELEMENT:
      return std::nullopt;
    case ACC_OP_COUNTER: {
      int64_t count = valueOf(n.a).value_or(1);
      return Interval{0, count <= shortLoop ? std::max<int64_t>(count - 1, 0) : 0};
    }
    case ACC_OP_SIGNED:
    case ACC_OP_UNSIGNED:
      return values[n.a];
    case ACC_OP_WHEN:
      return values[n.a] && values[n.a]->high < 0 && !probe.ignoresGuards ? nothing : values[n.b];
    default:
      if (!values[n.a] || !values[n.b])
        return std::nullopt;
      if (n.operation != ACC_OP_EITHER && (values[n.a] == nothing || values[n.b] == nothing))
        return nothing;
      if (n.operation != ACC_OP_BETWEEN && n.operation != ACC_OP_EITHER)
        return computeCorners(n.operation, *values[n.a], *values[n.b]);
      return Interval{std::min(values[n.a]->low, values[n.b]->low),
                      std::max(values[n.a]->high, values[n.b]->high)};
    }
  };
  for (Node n = 0; n <= node; n++)
    if (reached[n])
      values[n] = step(nodes[n]);
  if (values[node] == nothing) {
    Probe unguarded = probe;
    unguarded.ignoresGuards = true;
    return evaluate(node, unguarded);
  }
  return values[node];
}

std::string Nodes::spell(Node node, llvm::function_ref<std::string(const acc_node &)> leaf) const {
  static const char *const names[] = {"",       "",       "",         "below", "unknown", "between",
                                      "either", "+",      "*",        "/",     "%",       "min",
                                      "max",    "signed", "unsigned", "when"};
  const acc_node &n = nodes[node];
  if (n.operation == ACC_OP_ELEMENT)
    return "element(" + leaf(n) + ", " + spell(n.a, leaf) + ")";
  std::string name = names[n.operation];
  if (n.operation == ACC_OP_CONSTANT)
    return std::to_string(n.a);
  if (operandCount(n.operation) == 0)
    return name.empty() ? leaf(n) : name;
  if (operandCount(n.operation) == 1)
    return name + (n.b ? std::to_string(n.b) : "") + "(" + spell(n.a, leaf) + ")";
  if (name.size() == 1)
    return "(" + spell(n.a, leaf) + " " + name + " " + spell(n.b, leaf) + ")";
  return name + "(" + spell(n.a, leaf) + ", " + spell(n.b, leaf) + ")";
}

void Nodes::keepOnly(llvm::ArrayRef<Node *> roots) {
  std::vector<bool> reached =
      reachableFrom(llvm::to_vector(llvm::map_range(roots, [](Node *root) { return *root; })));
  std::vector<Node> renumbered(reached.size());
  std::vector<acc_node> kept;
  for (size_t n = 0; n < reached.size(); n++) {
    if (!reached[n])
      continue;
    acc_node node = nodes[n];
    if (operandCount(node.operation) > 0)
      node.a = renumbered[node.a];
    if (operandCount(node.operation) > 1)
      node.b = renumbered[node.b];
    renumbered[n] = Node(kept.size());
    kept.push_back(node);
  }
  for (Node *root : roots)
    *root = renumbered[*root];
  nodes = std::move(kept);
  known.clear();
}

} // namespace acccluster
