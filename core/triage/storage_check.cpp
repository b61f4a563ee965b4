#include "core/triage/storage_check.h"

#include "core/dialects/coco.h"
#include "core/eval/sight.h"

namespace passlens::triage {

Region with_readers_of_stored_elements(Region region, const Snapshot& before, const Snapshot& after, const Step& step) {
  std::set<NodeId> readers;
  const auto consider = [&](Use use, const NodeData& was, const NodeData& is) {
    const NodeData& user = after[use.user];
    const bool sees_change =
        coco::is_view(user) || (user.op->name == coco::shuffle.name && coco::layout_of(was) != coco::layout_of(is));
    if (sees_change && before.contains(user.id) && !step.edits_in_place(user.id)) readers.insert(user.id);
  };
  for (const Change& change : step.changes) {
    if (!change.before || !change.after || !coco::is_object(*change.after)) continue;
    const OperandList& was = change.before->operands;
    const OperandList& is = change.after->operands;
    for (std::uint32_t slot = 0; slot < std::min(was.size(), is.size()); ++slot) {
      if (was[slot] != is[slot]) consider({change.id, slot}, before[was[slot].node], after[is[slot].node]);
    }
    if (change.before->attributes == change.after->attributes) continue;
    for (const Use use : after.uses(change.id)) consider(use, *change.before, *change.after);
  }
  for (const NodeId id : readers) {
    region.inside.insert(id);
    region.pairs.push_back({{id}, {id}});
  }
  return region;
}

void StorageCheck::notice(const Step& step) {
  suspects_.clear();
  for (const coco::Read& read : storage_.update(step)) {
    if (coco::Sight(storage_, read).is_intact()) {
      spoiled_.erase(read.use);
    } else if (!spoiled_.contains(read.use)) {
      suspects_.push_back(read);
    }
  }
}

void StorageCheck::put_down_to_this_step() {
  for (const coco::Read& read : suspects_) spoiled_.insert(read.use);
}

/// The reader, and the trees of whoever wrote over its object: those may have written back what they read.
Region StorageCheck::region_around(const coco::Read& read) const {
  const Snapshot& graph = storage_.graph();
  const NodeData& reader = graph[read.use.user];
  Region region{.inside = {reader.id}};
  if (reader.is(Category::output)) region.pairs.push_back({{read.object}, {read.object}});
  for (std::uint32_t result = 0; result < reader.results.size(); ++result)
    region.pairs.push_back({{reader.id, result}, {reader.id, result}});

  const std::vector<NodeId> own = coco::writers_of(graph, read.object);
  std::vector<NodeId> pending = coco::Sight(storage_, read).writers();
  std::erase_if(pending, [&](NodeId id) { return std::ranges::count(own, id) > 0; });
  if (coco::is_view(graph[read.object])) pending.push_back(read.object);
  while (!pending.empty()) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (!region.inside.insert(id).second) continue;
    for (const ValueId operand : graph[id].operands) {
      const bool is_same_tree =
          operand && storage_.moment(id).instruction != no_node && storage_.moment(operand.node) == storage_.moment(id);
      if (is_same_tree || (operand && coco::is_view(graph[operand.node]))) pending.push_back(operand.node);
    }
  }
  return region;
}

Judgement StorageCheck::judge(const Step& step, const World& world, Memo& memo, const std::stop_token& stop) const {
  const StepCheck check{storage_.graph(), storage_.graph(), step, world, memo, stop, &storage_};
  Judgement worst{{Verdict::identical}};
  for (const coco::Read& read : suspects_) {
    Judgement judgement = check.judge(region_around(read));
    if (std::optional<Finding>& finding = judgement.finding) {
      // Nobody knows a Load by its own name.
      if (storage_.graph()[read.use.user].op->name == coco::load.name) {
        const std::string& name = storage_.graph()[read.object].name;
        finding->message.replace(1, std::exchange(finding->value_name, name).size(), name);
      }
      finding->message = fmt::format("{}: {}", coco::Sight(storage_, read).fault(), finding->message);
      return judgement;
    }
    if (judgement.verdict.verdict > worst.verdict.verdict) worst = std::move(judgement);
  }
  return worst;
}

}  // namespace passlens::triage
