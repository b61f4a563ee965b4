#pragma once

#include "core/ir/node.h"
#include "core/ir/regions.h"

namespace passlens {

/// A rule's handle on one region of a node.
class Subgraph {
 public:
  Subgraph(Node owner, std::uint32_t index);

  RegionId id() const { return {owner_.id(), index_}; }
  std::vector<Value> arguments() const;
  std::vector<Value> results() const;
  /// Each after its operands, and without the inputs, the outputs and what is nested deeper.
  std::vector<Node> nodes() const;

  /// Copies the nodes that `wanted` depend on to the owner's own region, where they read `arguments` instead of the
  /// region's. Returns the copies of `wanted`. The names of the copies end in `suffix`.
  std::vector<Value> copy_out(const std::vector<Value>& wanted, const std::vector<Value>& arguments,
                              std::string_view suffix = {}, Source where = Here::current()) const;

  /// A copy, inside the region, of a constant from anywhere.
  Value copy_in(Value constant, Source where = Here::current()) const;

  /// Only the regions of a new node may grow these. The region must have an argument and a result already.
  Value add_argument(const Type& type, std::string name, Source where = Here::current()) const;
  void add_result(Value value, std::string name, Source where = Here::current()) const;

 private:
  Node owner_;
  std::uint32_t index_;
};

/// A new node that takes over the regions of `owner`, with only the `kept` arguments, whose indices must ascend.
/// Nothing may read the others, but for a loop's body that passes them on; that loop loses those results too.
Node with_only_arguments(Node owner, const std::vector<std::size_t>& kept, Source where = Here::current());

/// The node in whose region `node` is. No node for one of the model's own graph.
Node owner_of(Node node);

}  // namespace passlens
