#pragma once

#include "core/eval/storage.h"

namespace passlens {

/// Bags over time. Time is in columns: one for each instruction, and a last one in which the outputs are read.
struct StorageMap {
  struct Object {
    NodeVersion node;
    coco::Extent extent;
    std::size_t first = 0;
    std::size_t last = 0;  ///< It lives until the last read of it, or of a View of it.
    std::vector<std::size_t> reads = {};
    bool is_overwritten = false;  ///< Some read finds another instruction's elements, or poison.
  };

  struct Bag {
    Int number = 0;
    Int bytes = 0;
    std::vector<Object> objects = {};
  };

  /// Sizes count each unknown dimension as 1.
  explicit StorageMap(const coco::Storage& storage);
  /// The peak in a sentence or two. There must be a bag.
  std::string summary(const std::function<std::string(Int bytes)>& size_text) const;

  std::vector<Bag> bags;
  Ints positions;      ///< By column.
  Ints bytes_in_use;   ///< By column: the elements of the objects that live then.
  Int peak_bytes = 0;  ///< All the bags together, which is what running the model takes.
  bool has_unknown_sizes = false;
};

/// An object's definition and its uses, as an outline.
struct ObjectOutline {
  struct Line {
    int depth = 0;
    std::string text;
    std::string detail = {};
    NodeId node = no_node;
    bool is_fault = false;
  };

  /// Of the object that `selected` is, or loads, or is computed for. Empty if there is none.
  ObjectOutline(const coco::Storage& storage, NodeId selected);

  NodeId object = no_node;
  std::vector<Line> lines;
  std::vector<NodeId> nodes;  ///< Its instruction, its tree and its readers.
};

}  // namespace passlens
