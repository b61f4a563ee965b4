#include "core/ir/moment.h"

#include "core/ir/chronicle.h"

namespace passlens {

Moment::Moment(const History& history, int position)
    : history_(&history), chronicle_(&history.chronicle()), position_(position) {
  const int last = history.size();
  require(position >= 0 && position <= last, "there is no step {}: the last is {}", position, last);
  chronicle_->read_up_to(position);
}

NodeVersion Moment::version(NodeId id) const { return chronicle_->version(id, position_); }

std::span<const Use> Moment::uses(NodeId id) const {
  const auto [entry, is_new] = uses_.try_emplace(id);
  if (is_new && id != no_node) entry->second = chronicle_->uses(id, position_);
  return entry->second;
}

std::vector<NodeId> Moment::members(RegionId region) const { return chronicle_->members(region, position_); }

Snapshot Moment::excerpt(const std::vector<NodeId>& ids) const {
  Snapshot part;
  for (const NodeId id : ids) {
    if (NodeVersion node = version(id)) part.put(id, std::move(node));
  }
  return part;
}

}  // namespace passlens
