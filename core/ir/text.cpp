#include "core/ir/text.h"

#include <fmt/ranges.h>

#include <cctype>
#include <map>

#include "core/ir/moment.h"
#include "core/ir/regions.h"

namespace passlens {
namespace {

std::string value_label(const NodeData* node, ValueId value) {
  if (!value) return "none";
  const std::string name = node != nullptr ? label(*node) : fmt::format("node_{}", value.node);
  return value.result == 0 ? name : fmt::format("{}:{}", name, value.result);
}

using NodesByRegion = std::map<RegionId, std::vector<NodeId>>;

void print_region(const Snapshot& graph, NodesByRegion& nodes, RegionId region, std::size_t indent, std::string& text) {
  for (const NodeId id : nodes[region]) {
    text += fmt::format("{:{}}{}\n", "", indent, to_text(graph, graph[id]));
    for (std::uint32_t index = 0; index < graph[id].op->region_count; ++index) {
      text += fmt::format("{:{}}{} {{\n", "", indent, region_name(*graph[id].op, index));
      print_region(graph, nodes, {.owner = id, .index = index}, indent + 2, text);
      text += fmt::format("{:{}}}}\n", "", indent);
    }
  }
}

std::string spell_in(const auto& graph, const Step& step, const Edit& edit) {
  const auto node_of = [&](NodeId id) {
    const Change* change = step.change(id);
    return change != nullptr && !change->after ? change->before : graph.version(id);
  };
  const NodeVersion node = node_of(edit.subject.node);
  const std::string subject = value_label(node.get(), edit.subject);
  const std::string other = value_label(node_of(edit.other.node).get(), edit.other);
  switch (edit.kind) {
    case Edit::Kind::replace: return fmt::format("replace({}).with({})", subject, other);
    case Edit::Kind::create: return fmt::format("{} = create({})", subject, node ? node->op->name : "…");
    case Edit::Kind::set: {
      const Attribute* value = node ? node->attributes.find(edit.detail) : nullptr;
      return fmt::format("{}.set({}, {})", subject, edit.detail, value != nullptr ? to_string(*value) : "…");
    }
    case Edit::Kind::rewire: return fmt::format("{}.set_input({}, {})", subject, edit.detail, other);
    case Edit::Kind::retype: return fmt::format("infer({} nodes)", step.changes.size());
    case Edit::Kind::erase: return fmt::format("erase({})", subject);
  }
  return {};
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  std::ranges::transform(lowered, lowered.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return lowered;
}

std::string label(const NodeData& node) {
  const std::string name = lower_case(node.op->short_name());
  return fmt::format("{}_{}", name, node.id);
}

std::string value_name(const NodeData& node, std::uint32_t result) {
  if (result == 0) return node.name;
  // A format that names every tensor lists the names of the later results, with tabs between.
  const Attribute* listed = node.attributes.find("result_names");
  const std::string* names = listed != nullptr ? std::get_if<std::string>(&listed->variant()) : nullptr;
  std::string_view rest = names != nullptr ? *names : std::string_view();
  for (std::uint32_t i = 1; i < result && !rest.empty(); ++i)
    rest.remove_prefix(std::min(rest.find('\t'), rest.size() - 1) + 1);
  return rest.empty() ? fmt::format("{}:{}", node.name, result) : std::string(rest.substr(0, rest.find('\t')));
}

std::string describe(const NodeData& node) { return fmt::format("{} '{}'", node.op->name, node.name); }

std::string to_text(const Snapshot& graph, const NodeData& node) {
  std::vector<std::string> arguments;
  for (const ValueId operand : node.operands)
    arguments.push_back(value_label(graph.version(operand.node).get(), operand));
  for (const auto& [name, value] : node.attributes) {
    const AttributeSpec* spec = node.op->attribute(name);
    const bool is_default =
        spec != nullptr && spec->fallback == value && !node.is_boundary() && !node.is(Category::constant);
    if (!is_default) arguments.push_back(fmt::format("{}={}", name, to_string(value)));
  }
  std::string text = fmt::format("{} = {}({})", label(node), node.op->name, fmt::join(arguments, ", "));
  if (!node.results.empty()) text += fmt::format(" : {}", fmt::join(node.results, ", "));
  text += "  # " + node.name;
  if (!node.problem.empty()) text += "  !! " + node.problem;
  return text;
}

std::string to_text(const Snapshot& graph) {
  NodesByRegion nodes;
  for (const NodeId id : graph.post_order()) nodes[graph[id].region].push_back(id);
  std::string text;
  print_region(graph, nodes, {}, 0, text);
  return text;
}

std::string spell(const Snapshot& graph, const Step& step, const Edit& edit) { return spell_in(graph, step, edit); }

std::string spell(const Moment& now) { return spell_in(now, *now.step(), now.step()->main_edit()); }

}  // namespace passlens
