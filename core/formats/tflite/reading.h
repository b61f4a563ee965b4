#pragma once

#include <unordered_map>

#include "core/formats/flat_file.h"
#include "core/formats/tflite/options.h"
#include "core/formats/tflite/tflite.h"

// Between the parts of the reader: read.cpp has the file as a whole, read_tensors.cpp the tensors of a subgraph, and
// read_operators.cpp its operators.
namespace passlens::tflite {

template <class T>
const T& item_at(const flatbuffers::Vector<flatbuffers::Offset<T>>* items, Int index, std::string_view kind) {
  if (items == nullptr || index < 0 || index >= Int{items->size()})
    fail("it is damaged: it names {} {}, and has only {}", kind, index, count_of(items));
  return *items->Get(index);
}

/// A verified file, and what has been made of it so far.
struct Reading {
  Reading(FlatFile contents, Format format);

  bool is_circle() const { return envelope.format == Format::circle; }
  const SubGraph& subgraph_at(Int index) const { return item_at(model.subgraphs(), index, "subgraph"); }
  Bytes buffer_at(std::uint32_t index) const;
  const Op& op_of(const Operator& source);
  void cannot_keep(std::string what);
  /// For what passlens can neither evaluate nor write back.
  void give_up(NodeData& node, std::string_view what);

  FlatFile file;
  const Model& model;
  Snapshot graph;
  Envelope envelope;

 private:
  std::vector<const Op*> ops_;  ///< By operator code, from its first use on.
};

/// One subgraph while it is read, into a region or as the model's own graph. It knows tensors by their indices.
class Scope {
 public:
  Scope(Reading& reading, const SubGraph& source, RegionId region);

  const SubGraph& source() const { return source_; }
  bool is_main() const { return region_ == RegionId(); }
  NodeId append(NodeData node);

  std::string name_of(Int index);
  Int index_of(std::string_view name) const;
  /// Whether the tensor is a variable that an operator has read already.
  bool is_used_variable(Int index) const { return tensor_at(index).is_variable() && values_[index]; }

  /// Gives the node a result of the tensor's type. Older files spell a scalar and an unknown rank alike, and unless
  /// `is_ranked`, inference tells them apart.
  void add_result(NodeData& node, Int index, bool is_ranked);
  void bind(Int index, ValueId value);
  /// A tensor that nothing has computed becomes a node when it is first read.
  ValueId value_of(Int index);

 private:
  const Tensor& tensor_at(Int index) const { return item_at(source_.tensors(), index, "tensor"); }
  void name_tensors();
  void count_readers();
  void read_quantization(NodeData& node, Int index, Type& type);

  Reading& reading_;
  const SubGraph& source_;
  RegionId region_;
  std::vector<ValueId> values_;
  std::vector<std::string> names_;
  std::unordered_map<Int, Int> readers_;
};

/// The subgraphs that an IF or a WHILE holds, in the order of its regions. None for any other operator.
Ints subgraphs_of(Reading& reading, const Operator& source);

/// Adds the subgraph's nodes and their regions. Any `chosen_outputs` take the place of its own.
void read_subgraph(Reading& reading, Scope& scope, const std::vector<std::string>& chosen_outputs = {});

}  // namespace passlens::tflite
