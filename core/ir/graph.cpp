#include "core/ir/graph.h"

#include <set>

#include "core/ir/regions.h"
#include "core/ir/text.h"
#include "core/ir/verifier.h"

namespace passlens {
namespace {

void sort_and_deduplicate(std::vector<NodeId>& ids) {
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
}

Step reversed(Step step) {
  for (Change& change : step.changes) std::swap(change.before, change.after);
  return step;
}

}  // namespace

Graph::Graph(Snapshot initial) : snapshot_(std::move(initial)), cycle_guard_(snapshot_) {}

const Lookalikes& Graph::lookalikes() { return lookalikes_ ? *lookalikes_ : lookalikes_.emplace(snapshot_); }

void Graph::begin(NodeId root) {
  require(!open_, "a rule is running already");
  open_ = true;
  first_new_ = snapshot_.id_limit();
  step_ = {};
  step_.root = root;
  // Clearing would keep the buckets of the largest step so far, and wipe them all at every step.
  if (!change_index_.empty()) change_index_ = decltype(change_index_)();
  superseded_.clear();
  reads_.definitions.clear();
  reads_.types.clear();
  reads_.uses.clear();
  if (root != no_node) reads_.definitions.push_back(root);
}

void Graph::rollback() {
  for (const Change& change : step_.changes) snapshot_.put(change.id, change.before);
  snapshot_.truncate(first_new_);
  open_ = false;
}

void Graph::undo(const Step& step) {
  step_ = step;
  rollback();
  cycle_guard_.verify(snapshot_, reversed(step));
}

void Graph::put(NodeId id, NodeVersion version) {
  require(open_, "a graph can be changed only by a rule");
  superseded_.push_back(snapshot_.version(id));
  const auto [entry, is_first] = change_index_.try_emplace(id, step_.changes.size());
  if (is_first) step_.changes.push_back({.id = id, .before = superseded_.back(), .after = nullptr});
  step_.changes[entry->second].after = version;
  snapshot_.put(id, std::move(version));
}

template <class Modify>
void Graph::edit(NodeId id, const Modify& modify) {
  NodeData node = snapshot_[id];
  modify(node);
  put(id, std::make_shared<const NodeData>(std::move(node)));
}

void Graph::infer_afresh(NodeData& node) const {
  try {
    std::vector<Type> types = infer_types(snapshot_, node);
    for (std::size_t i = 0; i < std::min(types.size(), node.results.size()); ++i) {
      if (types[i].dtype == node.results[i].dtype) types[i].quantization = node.results[i].quantization;
    }
    for (Type& type : types) {
      if (node.op->keeps_quantization && !type.quantization)
        type.quantization = snapshot_.type(node.operands.at(node.op->dtype_operand)).quantization;
    }
    node.results = std::move(types);
  } catch (const Error&) {
    // The rule may be midway between two edits. If the node is still wrong at the end, the commit says so.
    if (node.results.empty() && !node.is(Category::output)) node.results.resize(1);
  }
}

RegionId Graph::root_region() const {
  if (step_.root == no_node) return {};
  return snapshot_.contains(step_.root) ? snapshot_[step_.root].region
                                        : step_.changes[change_index_.at(step_.root)].before->region;
}

NodeId Graph::create(NodeData node, const Source& where) {
  const auto placed = std::ranges::find_if(node.operands, [&](ValueId value) { return snapshot_.contains(value); });
  const RegionId region = placed != node.operands.end() ? snapshot_[placed->node].region : root_region();
  return create_in(region, std::move(node), where);
}

NodeId Graph::create_in(RegionId region, NodeData node, const Source& where) {
  const NodeId id = node.id = snapshot_.id_limit();
  node.region = region;
  node.attributes = node.op->with_defaults(std::move(node.attributes));
  infer_afresh(node);
  put(id, std::make_shared<const NodeData>(std::move(node)));
  step_.edits.push_back({.kind = Edit::Kind::create, .subject = {id}, .source = where});
  return id;
}

NodeId Graph::copy(NodeData node, const Source& where) {
  const auto add = [&](NodeData copy) {
    copy.origins = is_new(copy.id) ? copy.origins : std::vector{copy.id};
    const NodeId id = copy.id = snapshot_.id_limit();
    put(id, std::make_shared<const NodeData>(std::move(copy)));
    step_.edits.push_back({.kind = Edit::Kind::create, .subject = {id}, .source = where});
    return id;
  };
  const NodeId original = node.id;
  const NodeId id = add(std::move(node));
  copy_regions(snapshot_, original, id, add);
  return id;
}

void Graph::move_regions(NodeId from, NodeId to) {
  for (const RegionId region : regions_of(snapshot_[from])) {
    for (const NodeId id : snapshot_.members(region)) edit(id, [&](NodeData& node) { node.region.owner = to; });
  }
}

void Graph::set_attribute(NodeId id, std::string_view name, Attribute value, const Source& where) {
  edit(id, [&](NodeData& node) {
    node.attributes.set(name, std::move(value));
    infer_afresh(node);
  });
  step_.edits.push_back({.kind = Edit::Kind::set, .subject = {id}, .detail = intern(name), .source = where});
}

void Graph::set_operand(NodeId id, std::size_t slot, ValueId value, const Source& where) {
  std::string_view operand_name;
  edit(id, [&](NodeData& node) {
    const std::size_t count = std::max(node.operands.size(), slot + 1);
    require(slot <= node.operands.size() && (slot < node.operands.size() || node.op->operands.accepts(count)),
            "{} has no such operand: it takes ({})", node.op->name, node.op->operands.spelling());
    node.operands.resize(count);
    node.operands[slot] = value;
    operand_name = intern(node.op->operands.name(slot, count));
    infer_afresh(node);
  });
  step_.edits.push_back({Edit::Kind::rewire, {id}, value, operand_name, where});
}

void Graph::set_types(NodeId id, std::vector<Type> types, std::string problem, const Source& where) {
  edit(id, [&](NodeData& node) {
    node.results = std::move(types);
    node.problem = std::move(problem);
  });
  step_.edits.push_back({.kind = Edit::Kind::retype, .subject = {id}, .source = where});
}

std::vector<NodeId> Graph::new_nodes_behind(NodeId id) const {
  std::vector<NodeId> found;
  std::set<NodeId> seen;
  const auto visit = [&](NodeId node) {
    if (node != no_node && is_new(node) && seen.insert(node).second) found.push_back(node);
  };
  visit(id);
  for (std::size_t next = 0; next < found.size();) {
    for (const ValueId operand : snapshot_[found[next++]].operands) visit(operand.node);
  }
  return found;
}

void Graph::replace(ValueId old, ValueId replacement, const Source& where) {
  if (old == replacement) return;
  step_.edits.push_back({.kind = Edit::Kind::replace, .subject = old, .other = replacement, .source = where});
  const std::vector<NodeId> exempt = new_nodes_behind(replacement.node);
  std::vector<Use> moving;
  std::ranges::copy_if(snapshot_.uses(old.node), std::back_inserter(moving), [&](Use use) {
    return snapshot_.operand(use) == old && std::ranges::count(exempt, use.user) == 0;
  });
  for (auto use = moving.begin(); use != moving.end();) {
    edit(use->user, [&](NodeData& user) {
      for (; use != moving.end() && use->user == user.id; ++use) user.operands[use->slot] = replacement;
    });
  }
  if (is_new(replacement.node)) hand_over(old, replacement);
}

void Graph::hand_over(ValueId old, ValueId replacement) {
  const NodeVersion giver = snapshot_.version(old.node);
  const bool takes_index = giver->is_boundary() && snapshot_[replacement.node].is(giver->op->category);
  edit(replacement.node, [&](NodeData& taker) {
    const bool may_take_name = takes_index || (!giver->is_boundary() && taker.name.empty());
    if (may_take_name && replacement.result == 0) taker.name = value_name(*giver, old.result);
    if (takes_index) taker.attributes.set("index", giver->index());
    if (old.result >= giver->results.size() || replacement.result >= taker.results.size()) return;
    Type& type = taker.results[replacement.result];
    type = merge(type, giver->results[old.result]).value_or(type);
  });
  if (takes_index) put(old.node, nullptr);
}

void Graph::erase(NodeId id, const Source& where) {
  const NodeData& node = snapshot_[id];
  require(snapshot_.uses(id).empty(), "{} cannot be erased: it is in use", describe(node));
  step_.edits.push_back({.kind = Edit::Kind::erase, .subject = {id}, .source = where});
  put(id, nullptr);
}

void Graph::sweep_dead_nodes() {
  std::vector<NodeId> suspects;
  for (const Edit& edit : step_.edits) {
    if (edit.kind == Edit::Kind::create || edit.kind == Edit::Kind::replace) suspects.push_back(edit.subject.node);
  }
  for (const NodeVersion& version : superseded_) {
    if (!version) continue;
    for_each_rewiring(version, snapshot_.version(version->id),
                      [&](std::uint32_t, ValueId from, ValueId) { suspects.push_back(from.node); });
  }
  while (!suspects.empty()) {
    const NodeId id = suspects.back();
    suspects.pop_back();
    if (!snapshot_.contains(id) || !snapshot_.uses(id).empty() || snapshot_[id].is_boundary()) continue;
    for (const ValueId operand : snapshot_[id].operands) suspects.push_back(operand.node);
    put(id, nullptr);
  }
  // The list grows on the way, so the regions of the nodes that die here are reached too.
  for (std::size_t next = 0; next < superseded_.size();) {
    const NodeVersion node = superseded_[next++];
    if (!node || snapshot_.contains(node->id)) continue;
    for (const RegionId region : regions_of(*node)) {
      for (const NodeId id : snapshot_.members(region)) put(id, nullptr);
    }
  }
}

void Graph::credit_new_nodes() {
  std::vector<NodeId> origins;
  std::string root_name;
  if (step_.root != no_node) origins.push_back(step_.root);
  for (const Change& change : step_.changes) {
    if (change.id == step_.root) root_name = change.before->name;
    if (change.before && !change.after && change.id != step_.root) origins.push_back(change.id);
  }
  if (snapshot_.contains(step_.root)) root_name = snapshot_[step_.root].name;
  for (NodeId id = first_new_; id < snapshot_.id_limit(); ++id) {
    if (!snapshot_.contains(id)) continue;
    edit(id, [&](NodeData& node) {
      if (node.origins.empty()) node.origins = origins;
      // A rule that keeps rewriting its own nodes must not grow their names too.
      if (node.name.empty()) node.name = fmt::format("{}~{}", root_name.substr(0, root_name.find('~')), label(node));
    });
  }
}

std::optional<Step> Graph::commit() {
  sweep_dead_nodes();
  credit_new_nodes();
  step_.read = reads_.definitions;
  sort_and_deduplicate(step_.read);
  std::erase_if(step_.read, [&](NodeId id) { return is_new(id); });
  try {
    cycle_guard_.verify(snapshot_, step_);
    for (const NodeData& node : verify_step(snapshot_, step_)) put(node.id, std::make_shared<const NodeData>(node));
  } catch (const Error& error) {
    step_.failure = error.what();
  }
  const auto is_void = [](const Change& change) {
    return change.before && change.after ? *change.before == *change.after : change.before == change.after;
  };
  if (std::ranges::all_of(step_.changes, is_void)) {
    rollback();
    return std::nullopt;
  }
  open_ = false;
  std::erase_if(step_.changes, is_void);
  std::ranges::sort(step_.changes, {}, &Change::id);
  if (lookalikes_) lookalikes_->notice(snapshot_, step_);
  return std::move(step_);
}

}  // namespace passlens
