#include <unordered_set>

#include "core/dialects/tosa.h"
#include "core/formats/tosa/attributes.h"
#include "core/formats/tosa/elements.h"
#include "core/formats/tosa/program.h"
#include "core/formats/tosa/tosa.h"
#include "core/ir/regions.h"
#include "core/ir/text.h"

namespace passlens::tosa {
namespace {

using flatbuffers::Offset;

/// What the outputs of a region and its variables need, each after its operands.
std::vector<NodeId> needed_in(const Snapshot& graph, RegionId region) {
  std::vector<NodeId> roots = graph.outputs(region);
  if (region == RegionId()) {
    std::ranges::copy_if(graph.ids(), std::back_inserter(roots),
                         [&](NodeId id) { return graph[id].op->name == variable_write.name; });
  }
  return graph.post_order(roots);
}

bool says_int4(const NodeData& node) {
  const Attribute* flag = node.attributes.find(int4);
  return flag != nullptr && flag->flag();
}

/// The element type that an op wants an operand to be stored in, if that is not the usual one for its numbers.
std::string_view special_element(const NodeData& user, std::size_t slot) {
  if (is_shape_operand(*user.op, slot)) return "SHAPE";
  const bool is_weight = slot == 1 || slot == 4 || user.op->name == identity.name;
  return is_weight && says_int4(user) ? "INT4" : "";
}

/// What the blocks of one file share. Every name is used once in the whole file.
struct File {
  std::string fresh(const std::string& wish) {
    std::string name = wish.empty() ? "value" : wish;
    while (!taken.insert(name).second) name = fmt::format("{}_{}", wish, ++suffixes[wish]);
    return name;
  }

  const Snapshot& graph;
  flatbuffers::FlatBufferBuilder builder = flatbuffers::FlatBufferBuilder();
  std::vector<Offset<wire::Region>> regions = {};
  std::unordered_set<std::string> taken = {};
  std::unordered_map<std::string, int> suffixes = {};
};

class BlockWriter {
 public:
  BlockWriter(File& file, RegionId region) : file_(file), graph_(file.graph), out_(file.builder), region_(region) {}

  /// The model's own region comes first in the file, though it is finished last.
  void run(const std::string& name) {
    const std::size_t place = file_.regions.size();
    file_.regions.emplace_back();
    const std::vector<NodeId> nodes = needed_in(graph_, region_);
    name_ports();
    for (const NodeId id : nodes) {
      if (graph_[id].op->name == variable.name) concerning(describe(graph_[id]), [&] { read_variable(graph_[id]); });
    }
    for (const NodeId id : nodes) concerning(describe(graph_[id]), [&] { add_node(graph_[id]); });
    const auto block =
        wire::CreateBlock(out_, out_.CreateString(name), out_.CreateVector(operators_), out_.CreateVector(tensors_),
                          strings(inputs_), strings(outputs_), out_.CreateVector(shapes_));
    file_.regions[place] = wire::CreateRegion(out_, out_.CreateString(name), out_.CreateVector(&block, 1));
  }

 private:
  Offset<flatbuffers::Vector<Offset<flatbuffers::String>>> strings(const Names& names) {
    return out_.CreateVectorOfStrings(names);
  }

  /// Inputs and outputs choose their names first. A computed value takes that of its first output.
  void name_ports() {
    std::map<std::string, ValueId> ports;
    for (const NodeId id : graph_.inputs(region_)) {
      inputs_.push_back(names_[{id}] = file_.fresh(graph_[id].name));
      ports.emplace(inputs_.back(), ValueId{id});
      concerning(describe(graph_[id]), [&] { declare(inputs_.back(), {id}); });
    }
    for (const NodeId id : graph_.outputs(region_)) {
      const NodeData& output = graph_[id];
      const ValueId value = output.operands[0];
      const auto port = ports.find(output.name);
      const bool is_there = region_ == RegionId() && port != ports.end() && port->second == value;
      outputs_.push_back(is_there ? output.name : file_.fresh(output.name));
      require(region_ != RegionId() || outputs_.back() == output.name, "two of its inputs and outputs are called '{}'",
              output.name);
      ports.emplace(outputs_.back(), value);
      if (!is_there && (graph_[value.node].is(Category::constant) || !names_.emplace(value, outputs_.back()).second))
        copied_outputs_.emplace(id, outputs_.back());
    }
  }

  std::string_view element_for(ValueId value) const {
    const NodeData& producer = graph_[value.node];
    const auto wants_int4 = [&](Use use) { return special_element(graph_[use.user], use.slot) == "INT4"; };
    const bool is_int4 = producer.is(Category::input) ? std::ranges::any_of(graph_.uses(value.node), wants_int4)
                                                      : producer.op->name == identity.name && says_int4(producer);
    return is_int4 ? "INT4" : element_of(graph_.type(value).dtype);
  }

  void declare(const std::string& name, ValueId value) { declare(name, graph_.type(value), element_for(value)); }

  void declare(const std::string& name, const Type& type, std::string_view element, const Tensor& contents = {},
               const std::string& variable_name = {}) {
    const auto data = contents ? write_bytes(out_, pack(element, contents).bytes()) : 0;
    if (element == "SHAPE") {
      shapes_.push_back(
          wire::CreateShape(out_, out_.CreateString(name), static_cast<std::uint32_t>(contents.size()), data));
      return;
    }
    require(type.shape.has_value(), "its rank is not known");
    require(std::ranges::count(type.dims(), 0) == 0, "TOSA has no empty tensors, such as {}", type);
    tensors_.push_back(wire::CreateTensor(out_, out_.CreateString(name), write_ints(out_, type.dims()),
                                          number_in("Element", element), data, !variable_name.empty(), false,
                                          variable_name.empty() ? 0 : out_.CreateString(variable_name)));
  }

  void emit(std::string_view op, const Names& inputs, const Names& outputs, const Attributes& attributes = {}) {
    const std::uint32_t number = number_in("Op", op);
    const Attribute* place = attributes.find(location);
    operators_.push_back(wire::CreateOperator(
        out_, number, static_cast<std::uint8_t>(number), write_attributes(out_, number, attributes), strings(inputs),
        strings(outputs), place != nullptr ? wire::CreateLocation(out_, out_.CreateString(place->text())) : 0));
  }

  /// A constant is written when it is first read, once for each way in which it is.
  std::string operand(const NodeData& user, std::size_t slot) {
    const ValueId value = user.operands[slot];
    const NodeData& producer = graph_[value.node];
    std::string_view element = special_element(user, slot);
    if (!producer.is(Category::constant)) {
      require(element.empty() || element == element_for(value), "its {} is not a constant",
              user.op->operands.name(slot, user.operands.size()));
      return names_.at(value);
    }
    if (element.empty()) element = element_for(value);
    const auto [entry, is_new] = constants_.try_emplace({value.node, element});
    if (is_new) {
      entry->second = file_.fresh(producer.name);
      declare(entry->second, producer.tensor().type(), element, producer.tensor());
      emit(element == "SHAPE" ? "CONST_SHAPE" : "CONST", {}, {entry->second});
    }
    return entry->second;
  }

  std::string result(ValueId value) {
    const auto [entry, is_new] = names_.try_emplace(value);
    if (is_new) entry->second = file_.fresh(value_name(graph_[value.node], value.result));
    declare(entry->second, value);
    return entry->second;
  }

  const std::string& variable_tensor(const NodeData& node, const Type& type, const Tensor& contents = {}) {
    require(region_ == RegionId(), "a variable must be in the model's own graph");
    const std::string& name = node.attributes.get("name").text();
    const auto [entry, is_new] = variables_.try_emplace(name);
    if (is_new) declare(entry->second = file_.fresh(name), type, element_of(type.dtype), contents, name);
    return entry->second;
  }

  /// Variables are read before anything else happens, so that no write can come first.
  void read_variable(const NodeData& node) {
    const std::string tensor = variable_tensor(node, node.results[0], node.attributes.get("initial_value").tensor());
    emit("IDENTITY", {tensor}, {result({node.id})});
  }

  Attributes attributes_for(const NodeData& node) {
    Attributes attributes = node.attributes;
    if (node.op->name == clamp.name) {
      for (const char* bound : {"min_val", "max_val"})
        attributes.set(bound, Tensor::scalar(attributes.get(bound).real(), node.results[0].dtype));
    }
    for (const RegionId region : regions_of(node)) {
      const std::array roles = node.op->name == cond_if.name ? std::array{"then_graph", "else_graph"}
                                                             : std::array{"cond_graph", "body_graph"};
      const std::string name = file_.fresh(fmt::format("{}/{}", node.name, roles.at(region.index)));
      attributes.set(roles.at(region.index), name);
      BlockWriter(file_, region).run(name);
    }
    return attributes;
  }

  void add_node(const NodeData& node) {
    require(node.problem.empty() || is_custom(node), "{}", node.problem);
    if (node.is(Category::input) || node.is(Category::constant) || node.op->name == variable.name) return;
    if (node.is(Category::output)) {
      const auto copied = copied_outputs_.find(node.id);
      if (copied == copied_outputs_.end()) return;
      declare(copied->second, node.operands[0]);
      return emit("IDENTITY", {operand(node, 0)}, {copied->second});
    }
    require(node.op->dialect() == "tosa", "it is no op of TOSA");
    Names inputs;
    for (std::size_t slot = 0; slot < node.operands.size(); ++slot) inputs.push_back(operand(node, slot));
    if (node.op->name == variable_write.name)
      return emit("IDENTITY", inputs, {variable_tensor(node, graph_.type(node.operands[0]))});
    Names outputs;
    for (std::uint32_t i = 0; i < node.results.size(); ++i) outputs.push_back(result({node.id, i}));
    emit(node.op->name == variable_read.name ? "IDENTITY" : node.op->short_name(), inputs, outputs,
         attributes_for(node));
  }

  File& file_;
  const Snapshot& graph_;
  flatbuffers::FlatBufferBuilder& out_;
  RegionId region_;
  Names inputs_;
  Names outputs_;
  std::unordered_map<ValueId, std::string> names_;
  std::map<NodeId, std::string> copied_outputs_;  ///< Those whose value has another name.
  std::map<std::pair<NodeId, std::string_view>, std::string> constants_;
  std::map<std::string, std::string> variables_;
  std::vector<Offset<wire::Operator>> operators_;
  std::vector<Offset<wire::Tensor>> tensors_;
  std::vector<Offset<wire::Shape>> shapes_;
};

}  // namespace

std::vector<NodeId> nodes_to_write(const Snapshot& graph) {
  std::vector<NodeId> nodes = needed_in(graph, {});
  for (std::size_t next = 0; next < nodes.size(); ++next) {
    for (const RegionId region : regions_of(graph[nodes[next]]))
      std::ranges::copy(needed_in(graph, region), std::back_inserter(nodes));
  }
  return nodes;
}

bool is_custom(const NodeData& node) { return node.op->name == "tosa.CUSTOM"; }

void write(const Path& path, const Snapshot& graph) {
  concerning(to_string(path), [&] {
    File file{graph};
    BlockWriter(file, {}).run("main");
    flatbuffers::FlatBufferBuilder& out = file.builder;
    const auto version = wire::CreateVersion(out, 1, 0, 0, false);
    wire::FinishGraphBuffer(out, wire::CreateGraph(out, version, out.CreateVector(file.regions)));
    write_file(path, std::as_bytes(std::span(out.GetBufferPointer(), out.GetSize())));
  });
}

}  // namespace passlens::tosa
