#pragma once

#include <variant>
#include <vector>

#include "core/ir/graph.h"

namespace passlens {

class Node;

/// A rule's handle on one result of a node.
class Value {
 public:
  /// An optional operand that is absent.
  Value() = default;
  Value(Graph& graph, ValueId id) : graph_(&graph), id_(id) {}

  explicit operator bool() const { return static_cast<bool>(id_); }
  bool operator==(const Value& other) const { return id_ == other.id_; }
  ValueId id() const { return id_; }
  Graph& graph() const;

  Node producer() const;
  const Type& type() const;
  bool is_constant() const;
  /// A constant's contents.
  const Tensor& constant() const;
  /// Whether this is a constant with `value` in every element.
  bool is_all(double value) const { return is_constant() && constant().is_all(value); }

  /// Being an output of the model is a use like any other. A node that reads the value twice counts twice.
  std::size_t use_count() const;
  std::vector<Use> uses() const;
  /// Each node that reads the value, once.
  std::vector<Node> users() const;

 private:
  Graph* graph_ = nullptr;
  ValueId id_;
};

/// Where a value is expected, a rule may give a value, a node with one result, or a tensor for a new constant.
class Operand {
 public:
  Operand(Value value) : content_(value) {}
  Operand(Node node);
  Operand(Tensor tensor) : content_(std::move(tensor)) {}
  Operand(const Term& term) : content_(term.value()) {}

  /// Null for a tensor, which belongs to no graph yet.
  Graph* graph() const;
  /// A tensor becomes a constant in the region of the node `beside`, or without one in that of the rule's root.
  ValueId resolve(Graph& graph, const Source& where, NodeId beside = no_node) const;

 private:
  std::variant<Value, Tensor> content_;
};

using Operands = std::vector<Operand>;

/// A rule's handle on a node. It notes all that the rule reads, and edits only through the open transaction.
class Node {
 public:
  Node() = default;
  Node(Graph& graph, NodeId id) : graph_(&graph), id_(id) {}

  explicit operator bool() const { return id_ != no_node; }
  bool operator==(const Node& other) const { return id_ == other.id_; }
  NodeId id() const { return id_; }
  Graph& graph() const;
  const NodeData& data() const;

  const Op& op() const { return *data().op; }
  /// False for a node that contradicts its op, so that no rule builds on one.
  bool is(const Op& wanted) const { return *this && data().op == &wanted && data().problem.empty(); }
  const std::string& name() const { return data().name; }
  const Attribute& get(std::string_view attribute) const { return data().attributes.get(attribute); }
  const Attributes& attributes() const { return data().attributes; }

  std::size_t input_count() const { return data().operands.size(); }
  /// An absent value past the last operand.
  Value input(std::size_t slot) const;
  Operands inputs() const;
  std::size_t output_count() const { return data().results.size(); }
  Value output(std::size_t index = 0) const;
  const Type& type() const { return output().type(); }

  void set(std::string_view attribute, Attribute value, Source where = Here::current()) const;
  void set_input(std::size_t slot, const Operand& value, Source where = Here::current()) const;
  /// Says what the integers of a result stand for, or with null that they stand for themselves.
  void set_quantization(std::shared_ptr<const Quantization> quantization, std::size_t result = 0,
                        Source where = Here::current()) const;
  /// A new node with the same op, operands and attributes, and a copy of its regions. Editing it cannot surprise
  /// another user.
  Node clone(Source where = Here::current()) const;
  /// A new node with the same operands, and another op. It takes this node's regions away, if the op has as many.
  Node as(const Op& other, Attributes with = {}, Source where = Here::current()) const;

 private:
  Graph* graph_ = nullptr;
  NodeId id_ = no_node;
};

/// A new node. One of the operands must be in a graph already.
Node create(const Op& op, const Operands& operands, Attributes attributes = {}, Source where = Here::current());
Node create(Graph& graph, const Op& op, const Operands& operands, Attributes attributes, const Source& where);

/// The first half of `replace(old).with(replacement)`.
class [[nodiscard]] Replacement {
 public:
  Replacement(Node node, std::optional<std::uint32_t> result, Source where)
      : node_(node), result_(result), where_(where) {}

  /// Result by result. An input's or output's index and name go to the new node.
  void with(Node replacement) const;
  void with(const Operand& replacement) const { with_each({replacement}); }
  /// One value for each result. Those that nothing reads may be left off the end.
  void with_each(const Operands& replacements) const;

 private:
  Node node_;
  std::optional<std::uint32_t> result_;
  Source where_;
};

inline Replacement replace(Node old, Source where = Here::current()) { return {old, std::nullopt, where}; }
inline Replacement replace(Value old, Source where = Here::current()) {
  return {old.producer(), old.id().result, where};
}

/// Removes a node that nothing reads.
inline void erase(Node node, Source where = Here::current()) { node.graph().erase(node.id(), where); }

}  // namespace passlens
