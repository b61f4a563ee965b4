// Writing the result of a pipeline as a model, or saying what stands in the way.

#include "core/debugger/debugger.h"
#include "core/ir/text.h"
#include "core/passes/pipelines.h"

namespace passlens {
namespace {

/// Says why the pipeline left a node in another dialect, in the words of the rule that declined.
std::string explain_unconverted(const FileFormat& format, const Snapshot& graph, NodeId id) {
  std::string reason = fmt::format("{} has no such op", format.name);
  for (const Answer& answer : why_not(builtin_pipeline(format.pipeline), graph, id)) {
    if (!answer.rule.starts_with("Convert") && !answer.rule.starts_with("Canonicalize")) continue;
    if (answer.outcome.is_applied) return fmt::format("{} was turned off, skipped or not run", answer.rule);
    // An op may have one rule for quantised numbers and one for plain ones.
    if (!answer.outcome.reason.starts_with("its numbers are")) return std::string(answer.outcome.reason);
    reason = fmt::format("{}, and no rule lowers it then", answer.outcome.reason);
  }
  return reason;
}

/// Throws unless the `needed` nodes are sound, and all in the format's dialect.
void require_lowered(const Snapshot& graph, const std::vector<NodeId>& needed, const FileFormat& format) {
  // A node that cannot be evaluated is the cause, and whatever it kept from being converted only the effect.
  for (const NodeId id : needed) {
    if (!graph[id].problem.empty()) fail("{}: {}", describe(graph[id]), graph[id].problem);
  }
  for (const NodeId id : graph.inputs()) {
    require(graph[id].results[0].shape.has_value(), "the input '{0}' has no shape: give --input-shape {0}=…",
            graph[id].name);
  }
  for (const NodeId id : needed) {
    const NodeData& node = graph[id];
    if (node.op->dialect() == format.dialect || node.is_boundary() || node.is(Category::constant)) continue;
    fail("{} cannot be written as {}: {}", describe(node), format.name, explain_unconverted(format, graph, id));
  }
}

const FileFormat* target_of(std::string_view pipeline) {
  for (const FileFormat& format : file_formats()) {
    if (format.is_target() && format.pipeline == pipeline) return &format;
  }
  return nullptr;
}

}  // namespace

const FileFormat& Debugger::result_format() const {
  const FileFormat* format = target_of(options_.name);
  if (format == nullptr) format = target_of(model_->format->pipeline);
  return format != nullptr ? *format : *std::ranges::find_if(file_formats(), &FileFormat::is_target);
}

void Debugger::export_model(const Path& path) const {
  refuse_to_overwrite(path);
  const FileFormat* named = format_by_suffix(path);
  const FileFormat& format = named != nullptr && named->is_target() ? *named : result_format();
  const ModelFile result{Cursor(history(), history()->size()).graph(), model_->envelope};
  concerning(to_string(model_->options.file),
             [&] { require_lowered(result.graph, format.nodes_to_lower(result), format); });
  format.write(path, result);
}

}  // namespace passlens
