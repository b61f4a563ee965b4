#pragma once

#include <optional>

#include "core/formats/graphdef/graphdef.h"
#include "core/formats/tflite/envelope.h"

namespace passlens {

/// What a model's file holds.
struct ModelFile {
  Snapshot graph;
  std::optional<tflite::Envelope> envelope = {};
};

/// One row of the table of formats. Detection, exports, reproducers, file dialogs and messages all read it.
struct FileFormat {
  std::string_view name;
  std::vector<std::string_view> suffixes;  ///< New files get the first.
  std::string_view dialect;
  std::string_view pipeline;  ///< What runs on such a file by default, and before an export to one.

  /// By the contents. Null if its files have no identifier.
  bool (*identifies)(const Path&);
  ModelFile (*read)(const Path&, const graphdef::ReadOptions&);
  void (*write)(const Path&, const ModelFile&);
  /// The nodes that must be in the dialect before it is written. Null if no pipeline leads to the format.
  std::vector<NodeId> (*nodes_to_lower)(const ModelFile&) = nullptr;

  bool is_target() const { return nodes_to_lower != nullptr; }
};

std::span<const FileFormat> file_formats();
/// By the path's suffix. Null if no format has it.
const FileFormat* format_by_suffix(const Path& path);
/// The format that a model came in, if its file is no longer at hand.
const FileFormat& format_of(const ModelFile& model);

/// Goes by the contents, whatever the file is called.
std::pair<const FileFormat*, ModelFile> read_model(const Path& path, const graphdef::ReadOptions& options = {});

/// As "GraphDef, TFLite, Circle or TOSA".
std::string format_names();
/// As "*.pb *.pbtxt *.tflite", for a file dialog.
std::string format_patterns();
/// The suffix of each format that a model can be compiled to.
std::vector<std::string_view> target_suffixes();

}  // namespace passlens
