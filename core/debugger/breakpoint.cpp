#include "core/debugger/breakpoint.h"

#include <set>
#include <unordered_set>

#include "core/debugger/rewrites.h"

namespace passlens {
namespace {

using Kind = Breakpoint::Kind;

template <class Predicate>
bool rewrites_any(const Step& step, const Predicate& is_wanted) {
  return std::ranges::any_of(step.changes, [&](const Change& change) {
    return is_wanted(change.before ? *change.before : *change.after) && rewrites(step, change);
  });
}

/// Keeps up with the nodes that stand for the one that is named, as the steps go by.
class NodeTracker {
 public:
  explicit NodeTracker(std::string_view name) : name_(name) {}

  bool is_hit_by(const Step& step) {
    const auto is_tracked = [this](const NodeData& node) {
      return heirs_.contains(node.id) ||
             (node.name.starts_with(name_) && (node.name == name_ || lasting_name(node) == name_));
    };
    if (!rewrites_any(step, is_tracked)) return false;
    for (const Edit& edit : step.edits) {
      const Change* old = edit.kind == Edit::Kind::replace ? step.change(edit.subject.node) : nullptr;
      if (old != nullptr && old->before && is_tracked(*old->before)) heirs_.insert(edit.other.node);
    }
    return true;
  }

 private:
  std::string_view name_;
  std::unordered_set<NodeId> heirs_;
};

bool has_verdict(const triage::Report& report, int number, std::string_view verdict) {
  if (verdict == Breakpoint::any_finding)
    return std::ranges::binary_search(report.findings, number, {}, &triage::Finding::step);
  return number <= std::ssize(report.steps) && to_string(report.steps[number - 1].verdict) == verdict;
}

}  // namespace

std::string_view to_string(Kind kind) {
  return std::to_array<std::string_view>({"pass", "rule", "op", "node", "verdict"}).at(static_cast<std::size_t>(kind));
}

std::vector<int> hits_of(const Breakpoint& breakpoint, const History& history, int step_count,
                         const triage::Report& report) {
  const std::string_view subject = breakpoint.subject;
  NodeTracker tracker(subject);
  const auto is_hit = [&](int number) {
    const Step& step = history.step(number);
    switch (breakpoint.kind) {
      case Kind::pass:
        return step.pass == subject && (number == 1 || history.step(number - 1).pass != subject ||
                                        history.step(number - 1).phase != step.phase);
      case Kind::rule: return step.rule == subject;
      case Kind::op: return rewrites_any(step, [&](const NodeData& node) { return node.op->name == subject; });
      case Kind::node: return tracker.is_hit_by(step);
      case Kind::verdict: return has_verdict(report, number, subject);
    }
    return false;
  };
  std::vector<int> hits;
  for (int number = 1; number <= step_count; ++number) {
    if (is_hit(number)) hits.push_back(number);
  }
  return hits;
}

std::vector<std::string> subjects_for(Kind kind, const History& history) {
  using enum triage::Verdict;
  std::set<std::string, std::less<>> subjects;
  const auto add = [&](std::string_view subject) {
    if (!subjects.contains(subject)) subjects.emplace(subject);
  };
  if (kind == Kind::verdict) {
    add(Breakpoint::any_finding);
    for (const auto verdict : {identical, within_rounding, differs, invalid, unchecked}) add(to_string(verdict));
  }
  for (int number = 1, last = history.size(); number <= last; ++number) {
    const Step& step = history.step(number);
    if (kind == Kind::pass) add(step.pass);
    if (kind == Kind::rule) add(step.rule);
    for (const Change& change : step.changes) {
      const NodeData& node = change.before ? *change.before : *change.after;
      if (kind == Kind::op) add(node.op->name);
      if (kind == Kind::node) add(lasting_name(node));
    }
  }
  return {subjects.begin(), subjects.end()};
}

}  // namespace passlens
