#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <limits>

namespace passlens {

/// Sequential and never reused, so a node has the same id on every machine.
using NodeId = std::uint32_t;
inline constexpr NodeId no_node = std::numeric_limits<NodeId>::max();

/// One result of a node. The default stands for an optional operand that is absent.
struct ValueId {
  NodeId node = no_node;
  std::uint32_t result = 0;

  explicit operator bool() const { return node != no_node; }
  auto operator<=>(const ValueId&) const = default;
};

/// One operand slot of a node.
struct Use {
  NodeId user = no_node;
  std::uint32_t slot = 0;

  auto operator<=>(const Use&) const = default;
};

/// The `index`th nested graph of the node `owner`. The default is the model's own graph.
struct RegionId {
  NodeId owner = no_node;
  std::uint32_t index = 0;

  auto operator<=>(const RegionId&) const = default;
};

}  // namespace passlens

template <>
struct std::hash<passlens::ValueId> {
  std::size_t operator()(const passlens::ValueId& id) const noexcept {
    return id.node + (std::size_t{id.result} << 24U);
  }
};
