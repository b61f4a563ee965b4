#pragma once

#include <map>

#include "core/debugger/trail.h"

namespace passlens {

/// Where a node came from and what became of it.
struct NodeHistory {
  /// Something that a step did. Step 0 is the reading of the file.
  struct Event {
    int step = 0;
    NodeId node = no_node;  ///< The one to look at.
    std::string text = {};
    std::vector<NodeId> origins = {};  ///< If the step made the node: what from.
  };

  std::vector<Event> events;
  /// How each node that an event names as an origin was made, and so on back to the file.
  std::map<NodeId, Event> ancestors;
  /// The nodes of the file that went into the chosen node.
  std::vector<NodeId> from_file;
};

NodeHistory history_of(const History& history, ValueId value);

}  // namespace passlens
