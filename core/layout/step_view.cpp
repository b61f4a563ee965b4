#include "core/layout/step_view.h"

#include "core/dialects/coco_objects.h"
#include "core/ir/regions.h"
#include "core/layout/number_lines.h"
#include "core/layout/partition.h"

namespace passlens::layout {
namespace {

constexpr std::size_t most_constant_rows = 5;

/// The numbers themselves if they are few and short, and otherwise the shape.
std::string summary(const Tensor& tensor) {
  constexpr Int most_integers = 6;
  if (tensor.size() == 1 && is_float(tensor.dtype())) return fmt::format("{:.6g}", tensor.at(0));
  if (tensor.size() <= most_integers && tensor.rank() <= 1 && !is_float(tensor.dtype())) return to_string(tensor);
  return fmt::format("⟨{}⟩", shape_text(tensor.dims()));
}

std::string caption_of(const NodeData& node) {
  if (node.results.empty()) return {};
  const Type& type = node.results[0];
  std::string text = type.shape ? shape_text(*type.shape) : "";
  if (type.dtype != DType::unknown && (type.dtype != DType::f32 || !type.shape))
    text = fmt::format("{} {}", type.dtype, text);
  return node.results.size() > 1 && !text.empty() ? text + ", …" : text;
}

}  // namespace

StepView::StepView(const Moment& now, Detail detail)
    : moments_{now.earlier(), now}, detail_(detail), step_(now.step()) {
  if (step_ == nullptr) return;
  for (const Edit& edit : step_->edits) {
    if (is_rewrite() && (edit.kind == Edit::Kind::set || edit.kind == Edit::Kind::rewire))
      edited_.insert(edit.subject.node);
    if (edit.kind != Edit::Kind::replace) continue;
    replaced_.insert(edit.subject.node);
    const Change* old = step_->change(edit.subject.node);
    const Change* heir = step_->change(edit.other.node);
    if (old == nullptr || heir == nullptr || old->after || heir->before || old->before->is(Category::constant))
      continue;
    if (!slot_of_.contains(heir->id) && heir_of_.emplace(old->id, heir->id).second) slot_of_.emplace(heir->id, old->id);
  }
}

NodeVersion StepView::either(NodeId id) const {
  NodeVersion survivor = node(after, id);
  return survivor ? survivor : node(before, id);
}

std::vector<NodeId> StepView::users(Side side, NodeId id) const {
  std::vector<NodeId> found;
  for (const Use use : moments_[side].uses(id)) found.push_back(use.user);
  return found;
}

bool StepView::is_hub(NodeId id) const {
  return std::max(moments_[before].uses(id).size(), moments_[after].uses(id).size()) > most_edges_from_one_node;
}

NodeId StepView::slot(NodeId id) const {
  const auto found = slot_of_.find(id);
  return found == slot_of_.end() ? id : found->second;
}

NodeId StepView::occupant(Side side, NodeId slot) const {
  const auto found = heir_of_.find(slot);
  return side == after && found != heir_of_.end() ? found->second : slot;
}

bool StepView::has_box(NodeId id) const {
  const NodeVersion found = either(id);
  if (!found) return false;
  return !found->is(Category::constant) || (is_rewrite() && step_->change(id) != nullptr);
}

NodeId StepView::host(NodeId id) const {
  if (slot(id) != id || !either(id)->is(Category::constant)) return id;
  for (const Side side : {after, before}) {
    if (const std::span<const Use> uses = moments_[side].uses(id); !uses.empty()) return uses.front().user;
  }
  return id;
}

Mark StepView::mark(Side side, NodeId id) const {
  const Change* change = step_ != nullptr ? step_->change(id) : nullptr;
  if (change == nullptr) return Mark::none;
  if (!change->before) return Mark::created;
  if (!change->after) return side == after ? Mark::ghost : replaced_.contains(id) ? Mark::replaced : Mark::dead;
  if (edited_.contains(id)) return Mark::edited;
  return side == after && change->before->operands != change->after->operands ? Mark::rewired : Mark::none;
}

std::vector<Row> StepView::rows(Side side, const NodeData& node, const NodeData* counterpart) const {
  std::vector<Row> lines;
  const auto add_constant = [&](std::string name, const Tensor& tensor) {
    lines.push_back({std::move(name), summary(tensor)});
    if (!detail_.small_values || !lines.back().value.starts_with("⟨")) return;
    for (std::string& numbers : number_lines(tensor)) lines.push_back({{}, std::move(numbers)});
  };
  if (node.is(Category::constant)) {
    add_constant(std::string(to_string(node.tensor().dtype())), node.tensor());
    return lines;
  }
  for (const RegionId region : regions_of(node)) lines.push_back({region_name(*node.op, region.index), "›"});
  std::size_t constants = 0;
  for (std::size_t i = 0; i < node.operands.size(); ++i) {
    const NodeId id = node.operands[i].node;
    const NodeVersion operand = this->node(side, id);
    if (!operand || has_box(id) || ++constants > most_constant_rows) continue;
    add_constant(node.op->operands.name(i, node.operands.size()), operand->tensor());
  }
  if (constants > most_constant_rows) lines.push_back({"…", fmt::format("{} more", constants - most_constant_rows)});
  // A choice such as the padding is worth a line, and so are an object's place and whatever the step changed.
  for (const AttributeSpec& spec : node.op->attributes) {
    const Attribute& value = node.attributes.get(spec.name);
    const bool is_changed =
        counterpart != nullptr && counterpart->op == node.op && counterpart->attributes.get(spec.name) != value;
    const bool is_choice = !spec.choices.empty() && value != spec.fallback;
    if (!detail_.all_attributes && !is_changed && !is_choice && !coco::tells_place(node, spec)) continue;
    lines.push_back({std::string(spec.name == "fused_activation_function" ? "activation" : spec.name), to_string(value),
                     is_changed});
  }
  return lines;
}

Face StepView::face(Side side, NodeId slot) const {
  const NodeId id = occupant(side, slot);
  const NodeVersion shown = side == after ? either(id) : node(before, id);
  if (!shown) return {};
  Face face{.node = shown, .mark = mark(side, id)};
  const Side other = side == before ? after : before;
  face.rows = rows(face.mark == Mark::ghost ? before : side, *shown, node(other, occupant(other, slot)).get());
  if (face.mark != Mark::ghost && !shown->is(Category::constant)) face.caption = caption_of(*shown);
  return face;
}

}  // namespace passlens::layout
