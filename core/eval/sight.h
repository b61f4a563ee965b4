#pragma once

#include "core/eval/storage.h"

namespace passlens::coco {

/// What a read finds in its bag: whatever was last written to each element of its object, and poison where nothing was.
class Sight {
 public:
  Sight(const Storage& storage, const Read& read);

  /// The instructions of which something still shows there, in the order in which they ran.
  const std::vector<NodeId>& writers() const { return writers_; }
  /// Whether it finds just what its object's own instructions wrote.
  bool is_intact() const;
  /// If it is not intact: who overwrote what, or what was not written yet.
  std::string fault() const;

  /// The objects that `term` asks for, as they were written.
  std::vector<NodeId> needs() const;
  Term term(const std::function<Term(NodeId)>& written) const;

 private:
  bool is_safe_in_place(const NodeData& instruction) const;

  const Snapshot& graph_;
  Read read_;
  const NodeData& object_;
  std::vector<NodeId> writers_;
  /// The reader's own instruction, if it writes over these elements while it still needs them. They read as poison.
  const NodeData* clash_ = nullptr;
};

}  // namespace passlens::coco
