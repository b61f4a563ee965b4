#include "core/formats/graphdef/parse.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/text_format.h>

#include "core/formats/unfolding.h"

namespace passlens::graphdef {
namespace {

namespace pb = google::protobuf;

/// Keeps the first error. A field that the schema lacks is one too, unless it is known to be harmless: skipping a
/// misspelt `input` would change the model.
class TextErrors : public pb::io::ErrorCollector {
 public:
#if GOOGLE_PROTOBUF_VERSION >= 4022000
  void RecordError(int line, int /*column*/, absl::string_view message) override { keep(line, std::string(message)); }
  void RecordWarning(int line, int /*column*/, absl::string_view message) override { warn(line, std::string(message)); }
#else
  void AddError(int line, int /*column*/, const std::string& message) override { keep(line, message); }
  void AddWarning(int line, int /*column*/, const std::string& message) override { warn(line, message); }
#endif

  const std::string& first() const { return first_; }

 private:
  void keep(int line, const std::string& message) {
    if (first_.empty()) first_ = fmt::format("line {}: {}", line + 1, message);
  }

  void warn(int line, const std::string& message) {
    static constexpr auto harmless =
        std::to_array<std::string_view>({"graphdef.Function", ".Library\"", ".Versions\"", "\"experimental_",
                                         "\"debug_info\"", "\"version", "complex_val\""});
    const auto mentioned = [&](std::string_view word) { return message.find(word) != std::string::npos; };
    if (std::ranges::none_of(harmless, mentioned)) keep(line, message);
  }

  std::string first_;
};

/// Two bytes of a file can become a message of a hundred. This ends the stream once the messages are too many.
class Rationed : public pb::io::ZeroCopyInputStream {
 public:
  /// The message must be in an arena.
  Rationed(pb::io::ZeroCopyInputStream& source, const pb::Message& message)
      : source_(source), arena_(*message.GetArena()), start_(arena_.SpaceAllocated()) {}

  bool Next(const void** data, int* size) override { return !is_over() && source_.Next(data, size); }
  void BackUp(int count) override { source_.BackUp(count); }
  bool Skip(int count) override { return source_.Skip(count); }
  std::int64_t ByteCount() const override { return source_.ByteCount(); }

  void verify() const {
    require(!is_over(), "it has so many empty nodes, attributes or dimensions that they are over the limit of {}",
            size_text(limits().repeated_bytes));
  }

 private:
  bool is_over() const { return std::cmp_greater(arena_.SpaceAllocated() - start_, Allowance::for_file(ByteCount())); }

  pb::io::ZeroCopyInputStream& source_;
  pb::Arena& arena_;
  std::uint64_t start_;
};

bool is_text(std::string_view head) {
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) return true;  // UTF-16, to be refused as such.
  return std::ranges::all_of(head, [](unsigned char c) { return c >= ' ' || c == '\n' || c == '\r' || c == '\t'; });
}

void parse_text(const Path& path, GraphDef& graph) {
  const std::string text = read_utf8(path);
  TextErrors errors;
  pb::TextFormat::Parser parser;
  parser.AllowUnknownField(true);
  parser.SetRecursionLimit(100);
  parser.RecordErrorsTo(&errors);
  if (parser.ParseFromString(text, &graph) && errors.first().empty()) return;
  for (const std::string_view field : {"saved_model_schema_version", "meta_graphs", "meta_info_def"}) {
    require(errors.first().find(field) == std::string::npos, "it is a SavedModel or a MetaGraph. {}", how_to_freeze);
  }
  fail("it is text, but not a whole GraphDef: {}", errors.first());
}

bool parse_binary(const Path& path, pb::Message& message) {
  constexpr int block_size = 1 << 16;
  std::ifstream file = open_to_read(path);
  pb::io::IstreamInputStream blocks(&file, block_size);
  Rationed stream(blocks, message);
  const bool is_whole = message.ParseFromZeroCopyStream(&stream);
  stream.verify();
  return is_whole;
}

bool has_nodes(const GraphDef& graph) {
  const auto is_named = [](const NodeDef& node) {
    return !node.name().empty() && !node.op().empty() && is_text(node.op());
  };
  return graph.node_size() > 0 && std::ranges::all_of(graph.node(), is_named);
}

[[noreturn]] void explain_foreign_file(const Path& path, std::string_view head, const GraphDef& partial) {
  SavedModel& saved = *SavedModel::default_instance().New(partial.GetArena());
  MetaGraphDef& meta = *MetaGraphDef::default_instance().New(partial.GetArena());
  const bool is_saved =
      parse_binary(path, saved) && saved.meta_graphs_size() > 0 && has_nodes(saved.meta_graphs(0).graph_def());
  require(!is_saved, "it is a SavedModel. {}", how_to_freeze);
  require(!parse_binary(path, meta) || !has_nodes(meta.graph_def()), "it is a checkpoint's MetaGraph. {}",
          how_to_freeze);
  require(!head.starts_with("\x89HDF") && suffix_of(path) != ".keras", "it is a Keras or HDF5 file. {}", how_to_freeze);
  require(!head.starts_with("PK"), "it is a zip archive, not a GraphDef");
  const bool starts_well = head.starts_with('\n') && (partial.node_size() == 0 || is_text(partial.node(0).name()));
  fail("{}", starts_well ? "it starts like a GraphDef, but is cut off or damaged" : "it is not a TensorFlow GraphDef");
}

}  // namespace

std::size_t parse_file(const Path& path, GraphDef& graph) {
  std::error_code ignored;
  require(!exists(path / "saved_model.pb", ignored) && !exists(path / "saved_model.pbtxt", ignored),
          "it is a SavedModel. {}", how_to_freeze);
  std::string head(1024, '\0');
  head.resize(open_to_read(path).read(head.data(), std::ssize(head)).gcount());
  require(!head.empty(), "it is empty");
  const std::uintmax_t size = file_size(path, ignored);
  require(size < 2 * gibibyte, "it is over the limit of 2 GiB that a GraphDef can hold");
  if (is_text(head)) {
    parse_text(path, graph);
    require(has_nodes(graph), "{}", graph.node_size() == 0 ? "it has no nodes" : "a node lacks its name or its op");
  } else if (!parse_binary(path, graph) || !has_nodes(graph)) {
    explain_foreign_file(path, head, graph);
  }
  return size;
}

const Attr* find_attr(const NodeDef& node, std::string_view name) {
  const auto found = std::ranges::find(node.attr(), name, &NamedAttr::key);
  return found == node.attr().end() ? nullptr : &found->value();
}

Attr& add_attr(NodeDef& node, std::string_view name) {
  NamedAttr& attr = *node.add_attr();
  attr.set_key(std::string(name));
  return *attr.mutable_value();
}

}  // namespace passlens::graphdef
