#include "core/debugger/step_diff.h"

#include <unordered_map>
#include <unordered_set>

#include "core/ir/text.h"

namespace passlens {
namespace {

using enum DiffLine::Kind;

/// The nodes that the step touched on one side of it, and those that the new or dead ones read, each after its
/// operands.
std::vector<DiffLine> lines_of(const Moment& moment, const Step& step, DiffLine::Kind kind) {
  std::vector<NodeId> changed;
  std::unordered_set<NodeId> shown;
  std::unordered_set<NodeId> named;
  const auto show = [&](const NodeData& node) {
    shown.insert(node.id);
    named.insert(node.id);
    for (const ValueId operand : node.operands) named.insert(operand.node);
  };
  for (const Change& change : step.changes) {
    const NodeVersion node = moment.version(change.id);
    if (!node) continue;
    changed.push_back(change.id);
    show(*node);
    if (change.before && change.after) continue;
    for (const ValueId operand : node->operands) {
      if (const NodeVersion producer = moment.version(operand.node); producer && !shown.contains(operand.node))
        show(*producer);
    }
  }
  const Snapshot graph = moment.excerpt({named.begin(), named.end()});
  std::vector<DiffLine> lines;
  const auto is_hidden = [&](NodeId id) { return !shown.contains(id); };
  for (const NodeId id : graph.post_order(changed, is_hidden)) {
    const Change* change = step.change(id);
    const bool is_same = change == nullptr || (change->before && change->after && *change->before == *change->after);
    lines.push_back({is_same ? context : kind, id, to_text(graph, graph[id])});
  }
  return lines;
}

/// For each node after the step, the node before it whose line goes above its own.
std::unordered_map<NodeId, NodeId> counterparts(const Step& step) {
  std::unordered_map<NodeId, NodeId> older;
  for (const Change& change : step.changes) {
    if (change.before && change.after) older.emplace(change.id, change.id);
  }
  for (const Edit& edit : step.edits) {
    const Change* old = edit.kind == Edit::Kind::replace ? step.change(edit.subject.node) : nullptr;
    const Change* heir = step.change(edit.other.node);
    if (old != nullptr && !old->after && heir != nullptr && !heir->before) older.emplace(heir->id, old->id);
  }
  return older;
}

}  // namespace

std::vector<DiffLine> diff_of(const Moment& now) {
  if (now.step() == nullptr) return {};
  const Step& step = *now.step();
  std::vector<DiffLine> was = lines_of(now.earlier(), step, removed);
  std::vector<DiffLine> is = lines_of(now, step, added);

  std::unordered_map<NodeId, NodeId> older = counterparts(step);
  std::unordered_set<NodeId> paired;
  for (const auto& [heir, old] : older) paired.insert(old);
  std::unordered_map<NodeId, std::size_t> position;
  for (std::size_t i = 0; i < was.size(); ++i) position[was[i].node] = i;

  std::vector<DiffLine> lines;
  std::unordered_set<NodeId> written;  // Of the lines before the step, and the unchanged ones.
  const auto write_once = [&](DiffLine& line) {
    const bool is_first = written.insert(line.node).second;
    if (is_first) lines.push_back(std::move(line));
    return is_first;
  };
  std::size_t next = 0;
  const auto write_unpaired_up_to = [&](std::size_t end) {
    for (; next < end; ++next) {
      if (was[next].kind == context || !paired.contains(was[next].node)) write_once(was[next]);
    }
  };
  // What a replacement was built from goes after what it made dead, as in any diff.
  std::vector<DiffLine> pending;
  const auto write_up_to = [&](std::size_t end) {
    write_unpaired_up_to(end);
    std::ranges::move(pending, std::back_inserter(lines));
    pending.clear();
  };
  for (DiffLine& line : is) {
    if (line.kind == context) {
      write_once(line);
    } else if (const auto old = older.find(line.node); old != older.end()) {
      write_up_to(position.at(old->second));
      if (write_once(was[position.at(old->second)])) lines.back().pairs_with_next = true;
      lines.push_back(std::move(line));
    } else {
      pending.push_back(std::move(line));
    }
  }
  write_up_to(was.size());
  return lines;
}

}  // namespace passlens
