#pragma once

#include "core/eval/storage.h"
#include "core/ir/node.h"

namespace passlens {

/// While it lasts, the rules that this thread runs on a graph can ask about its bags, without a walk over it.
class StorageWatch {
 public:
  explicit StorageWatch(const Graph& graph);
  StorageWatch(const StorageWatch&) = delete;
  StorageWatch& operator=(const StorageWatch&) = delete;
  ~StorageWatch();

  void notice(const Step& step);

 private:
  friend const coco::Storage& storage_of(const Graph& graph);

  coco::Storage storage_;
  const StorageWatch* outer_;
};

/// The bags as they were when the running rule began.
const coco::Storage& storage_of(const Graph& graph);

}  // namespace passlens
