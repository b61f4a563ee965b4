#include "core/dialects/registry.h"
#include "core/formats/tflite/reading.h"
#include "core/ir/text.h"
#include "core/ir/verifier.h"

namespace passlens::tflite {
namespace {

const Model& verified(const FlatFile& file) {
  require(file.verifier().VerifyBuffer<Model>(nullptr),
          "it is cut off or damaged: its tables do not lie within the file");
  const Model& model = *GetModel(file.contents().data());
  require(model.version() <= 3, "it has schema version {}, and passlens reads up to 3", model.version());
  return model;
}

const Op& op_for(Reading& reading, const OperatorCode& code) {
  constexpr Int see_long_code = 127;
  const Int short_code = Int{code.deprecated_builtin_code()};
  const auto long_code = static_cast<Int>(code.builtin_code());
  const Int number = reading.is_circle() && short_code < 0                ? short_code
                     : reading.is_circle() && short_code == see_long_code ? long_code
                                                                          : std::max(short_code, long_code);
  const std::string_view name = number >= 0 || reading.is_circle() ? builtin_name(number) : std::string_view();
  if (name == "CUSTOM") return opaque_op(fmt::format("{}.{}", custom_dialect, reading.file.text(code.custom_code())));
  if (name.empty()) {
    reading.cannot_keep(fmt::format("the unknown builtin op {}", number));
    return opaque_op(fmt::format("tfl.BUILTIN_{}", number));
  }
  const std::string full_name = fmt::format("tfl.{}", name);
  const Op* row = find_op(full_name);
  return row != nullptr ? *row : opaque_op(full_name);
}

void read_signatures(Reading& reading, Scope& main) {
  const auto ports = [&](const flatbuffers::Vector<flatbuffers::Offset<TensorMap>>* maps) {
    TextPairs pairs;
    for (std::size_t i = 0; i < count_of(maps); ++i)
      pairs.emplace_back(reading.file.text(maps->Get(i)->name()), main.name_of(maps->Get(i)->tensor_index()));
    return pairs;
  };
  for (std::size_t i = 0; i < count_of(reading.model.signature_defs()); ++i) {
    const SignatureDef& source = *reading.model.signature_defs()->Get(i);
    reading.subgraph_at(source.subgraph_index());
    if (source.subgraph_index() != 0) continue;
    reading.envelope.signatures.push_back(
        {reading.file.text(source.signature_key()), ports(source.inputs()), ports(source.outputs())});
  }
}

void read_metadata(Reading& reading) {
  // These count tensors or operators, which an export numbers afresh.
  constexpr auto positional =
      std::to_array<std::string_view>({"OfflineMemoryAllocation", "COMPRESSION_METADATA", "model_control_dependencies",
                                       "ONE_op_table", "ONE_execution_plan_table"});
  for (std::size_t i = 0; i < count_of(reading.model.metadata()); ++i) {
    const Metadata& source = *reading.model.metadata()->Get(i);
    const std::string name = reading.file.text(source.name());
    const Bytes bytes = reading.buffer_at(source.buffer());
    if (std::ranges::count(positional, name) > 0) reading.cannot_keep(fmt::format("the metadata '{}'", name));
    reading.envelope.metadata.emplace_back(
        name, reading.file.text({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
  }
  if (count_of(reading.model.metadata_buffer()) > 0) reading.cannot_keep("the unnamed metadata of metadata_buffer");
  constexpr std::size_t zip_trailer = 22;
  const std::string_view file = reading.file.contents();
  if (file.size() > zip_trailer && file.compare(file.size() - zip_trailer, 4, "PK\5\6") == 0)
    reading.cannot_keep("the files that are zipped onto its end");
}

/// How many subgraphs the model uses, its own included.
std::size_t measure_subgraphs(Reading& reading) {
  std::size_t used = 0;
  verify_unfolding(0, [&](std::size_t index) {
    const SubGraph& source = reading.subgraph_at(static_cast<Int>(index));
    Outline outline{fmt::format("it is damaged: subgraph {}", index)};
    // Each tensor is a result of some node, or may become a node.
    outline.nodes = static_cast<Int>(std::max(count_of(source.tensors()), count_of(source.operators())) +
                                     count_of(source.outputs()));
    for (std::size_t i = 0; i < count_of(source.operators()); ++i) {
      for (const Int inner : subgraphs_of(reading, *source.operators()->Get(i))) outline.uses.push_back(inner);
    }
    ++used;
    return outline;
  });
  return used;
}

Contents read_model(Reading reading, const std::vector<std::string>& chosen_outputs) {
  const std::size_t used_subgraphs = measure_subgraphs(reading);
  Scope main(reading, reading.subgraph_at(0), {});
  reading.envelope.graph_name = reading.file.text(main.source().name());
  read_subgraph(reading, main, chosen_outputs);
  if (used_subgraphs < count_of(reading.model.subgraphs()))
    reading.cannot_keep("several subgraphs, other than those of IF and WHILE");
  if (chosen_outputs.empty()) read_signatures(reading, main);
  read_metadata(reading);
  return {with_types(std::move(reading.graph)), std::move(reading.envelope)};
}

}  // namespace

Reading::Reading(FlatFile contents, Format format)
    : file(std::move(contents)),
      model(verified(file)),
      envelope{format, file.text(model.description())},
      ops_(count_of(model.operator_codes())) {}

Bytes Reading::buffer_at(std::uint32_t index) const {
  if (index == 0) return {};
  const Buffer& buffer = item_at(model.buffers(), index, "buffer");
  return file.data(buffer.data(), buffer.offset(), buffer.size());
}

const Op& Reading::op_of(const Operator& source) {
  const OperatorCode& code = item_at(model.operator_codes(), source.opcode_index(), "operator code");
  const Op*& op = ops_[source.opcode_index()];
  if (op == nullptr) op = &op_for(*this, code);
  return *op;
}

void Reading::cannot_keep(std::string what) {
  if (envelope.unkept.empty()) envelope.unkept = std::move(what);
}

void Reading::give_up(NodeData& node, std::string_view what) {
  if (node.problem.empty()) node.problem = fmt::format("it has {}, which passlens cannot read", what);
  if (envelope.unkept.empty()) cannot_keep(fmt::format("{}, in {}", what, describe(node)));
}

std::optional<Format> format_of(const Path& path) {
  const std::string identifier = identifier_of(path);
  if (identifier == "TFL3") return Format::tflite;
  return identifier == "CIR0" ? std::optional(Format::circle) : std::nullopt;
}

Contents read(const Path& path, const std::vector<std::string>& outputs) {
  return concerning(to_string(path), [&] {
    FlatFile contents(path);
    const std::optional<Format> format = format_of(path);
    if (!format) fail("it is cut off or damaged: it has neither TFLite's identifier nor Circle's");
    return read_model(Reading(std::move(contents), *format), outputs);
  });
}

bool came_from_file(const NodeData& node) {
  const bool is_tensor = node.op->name == loose_tensor || node.op->name == tfl::variable.name;
  return node.origins.empty() && (node.attributes.find(tfl::op_version) != nullptr || is_tensor);
}

}  // namespace passlens::tflite
