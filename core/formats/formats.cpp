#include "core/formats/formats.h"

#include <fmt/ranges.h>

#include "core/formats/tflite/tflite.h"
#include "core/formats/tosa/tosa.h"
#include "core/ir/regions.h"

namespace passlens {
namespace {

using graphdef::ReadOptions;

FileFormat graphdef_row() {
  return {.name = "GraphDef",
          .suffixes = {".pb", ".pbtxt"},
          .dialect = "tf",
          .pipeline = "tflite",
          .identifies = nullptr,
          .read = [](const Path& path, const ReadOptions& options) { return ModelFile{graphdef::read(path, options)}; },
          .write = [](const Path& path, const ModelFile& model) { graphdef::write(path, model.graph); }};
}

ModelFile read_tflite(const Path& path, const ReadOptions& options) {
  tflite::Contents contents = tflite::read(path, options.outputs);
  return {std::move(contents.graph), std::move(contents.envelope)};
}

std::vector<NodeId> tflite_nodes(const ModelFile& model) {
  if (model.envelope && !model.envelope->unkept.empty()) fail("an export cannot keep {}", model.envelope->unkept);
  const Snapshot& graph = model.graph;
  std::vector<NodeId> nodes = graph.post_order(graph.outputs());
  for (const NodeId id : std::vector(nodes)) std::ranges::copy(nested_nodes(graph, id), std::back_inserter(nodes));
  std::erase_if(nodes, [&](NodeId id) { return tflite::came_from_file(graph[id]); });
  return nodes;
}

template <tflite::Format format>
FileFormat tflite_row(std::string_view name, std::string_view suffix) {
  return {.name = name,
          .suffixes = {suffix},
          .dialect = "tfl",
          .pipeline = suffix.substr(1),
          .identifies = [](const Path& path) { return tflite::format_of(path) == format; },
          .read = read_tflite,
          .write = [](const Path& path,
                      const ModelFile& model) { tflite::write(path, model.graph, format, model.envelope); },
          .nodes_to_lower = tflite_nodes};
}

std::vector<NodeId> tosa_nodes(const ModelFile& model) {
  std::vector<NodeId> nodes = tosa::nodes_to_write(model.graph);
  std::erase_if(nodes, [&](NodeId id) { return tosa::is_custom(model.graph[id]); });
  return nodes;
}

FileFormat tosa_row() {
  return {
      .name = "TOSA",
      .suffixes = {".tosa"},
      .dialect = "tosa",
      .pipeline = "tosa",
      .identifies = tosa::is_file,
      .read = [](const Path& path, const ReadOptions& options) { return ModelFile{tosa::read(path, options.outputs)}; },
      .write = [](const Path& path, const ModelFile& model) { tosa::write(path, model.graph); },
      .nodes_to_lower = tosa_nodes};
}

/// A file that nothing identifies is tried as this first.
const FileFormat& usual_format() { return file_formats().front(); }

}  // namespace

std::span<const FileFormat> file_formats() {
  static const std::vector<FileFormat> rows{
      graphdef_row(),
      tflite_row<tflite::Format::tflite>("TFLite", ".tflite"),
      tflite_row<tflite::Format::circle>("Circle", ".circle"),
      tosa_row(),
  };
  return rows;
}

const FileFormat* format_by_suffix(const Path& path) {
  for (const FileFormat& format : file_formats()) {
    if (std::ranges::count(format.suffixes, suffix_of(path)) > 0) return &format;
  }
  return nullptr;
}

const FileFormat& format_of(const ModelFile& model) {
  if (model.envelope) return *format_by_suffix("model." + name_of(model.envelope->format));
  const std::vector<NodeId> ids = model.graph.ids();
  for (const FileFormat& format : file_formats()) {
    if (std::ranges::any_of(ids, [&](NodeId id) { return model.graph[id].op->dialect() == format.dialect; }))
      return format;
  }
  return usual_format();
}

std::pair<const FileFormat*, ModelFile> read_model(const Path& path, const ReadOptions& options) {
  for (const FileFormat& format : file_formats()) {
    if (format.identifies != nullptr && format.identifies(path)) return {&format, format.read(path, options)};
  }
  try {
    return {&usual_format(), usual_format().read(path, options)};
  } catch (const Error&) {
    // The suffix has the last word, which for a damaged file chooses the complaint.
    const FileFormat* named = format_by_suffix(path);
    if (named == nullptr || named == &usual_format()) throw;
    return {named, named->read(path, options)};
  }
}

std::string format_names() {
  std::vector<std::string_view> names;
  for (const FileFormat& format : file_formats()) names.push_back(format.name);
  return fmt::format("{} or {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

std::string format_patterns() {
  std::vector<std::string_view> suffixes;
  for (const FileFormat& format : file_formats()) std::ranges::copy(format.suffixes, std::back_inserter(suffixes));
  return fmt::format("*{}", fmt::join(suffixes, " *"));
}

std::vector<std::string_view> target_suffixes() {
  std::vector<std::string_view> suffixes;
  for (const FileFormat& format : file_formats()) {
    if (format.is_target()) suffixes.push_back(format.suffixes.front());
  }
  return suffixes;
}

}  // namespace passlens
