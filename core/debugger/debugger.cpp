#include "core/debugger/debugger.h"

#include "core/debugger/sources.h"
#include "core/formats/tflite/tflite.h"
#include "core/ir/text.h"
#include "core/ir/verifier.h"
#include "core/passes/pipelines.h"

namespace passlens {
namespace {

/// A knob of another pipeline is no mistake: the same options should serve with any `--pipeline`.
void require_known_knobs(const Knobs& knobs, const Pipeline& pipeline) {
  if (knobs.empty()) return;
  std::set<std::string> known;
  for (const Knob& knob : knobs_of(pipeline)) known.insert(knob.name);
  for (const std::string& name : pipeline_names()) {
    for (const Knob& knob : knobs_of(builtin_pipeline(name))) known.insert(knob.name);
  }
  for (const auto& [name, is_on] : knobs) {
    require(known.contains(name), "there is no knob called '{}'; `passlens-cli knobs` lists them", name);
  }
}

/// Says why the pipeline left a node in another dialect, in the words of the rule that declined.
std::string explain_unconverted(const Pipeline& whole_pipeline, const Snapshot& graph, NodeId id) {
  for (const Answer& answer : why_not(whole_pipeline, graph, id)) {
    if (!answer.rule.starts_with("Convert") && !answer.rule.starts_with("Canonicalize")) continue;
    return answer.outcome.is_applied ? fmt::format("{} was turned off, skipped or not run", answer.rule)
                                     : std::string(answer.outcome.reason);
  }
  return "TFLite has no such op";
}

}  // namespace

Debugger::Debugger(std::shared_ptr<const Model> model, PipelineOptions options)
    : model_(std::move(model)), options_(std::move(options)), whole_pipeline_(builtin_pipeline(options_.name)) {
  require_known_knobs(options_.knobs, whole_pipeline_);
  pipeline_ = with_knobs(whole_pipeline_, options_.knobs);
  // With no built-in pass to infer the types, they come with the model.
  history_ = std::make_shared<History>(options_.name == "none" ? with_types(model_->graph) : model_->graph);
}

Compilation Debugger::compile(std::stop_token stop) {
  return passlens::compile(pipeline_, *history_, options_.skipped_steps, std::move(stop));
}

void Debugger::export_model(const Path& path) const {
  model_->options.refuse_to_overwrite(path);
  const Cursor last(history_, history_->size());
  const Snapshot& graph = last.graph();
  concerning(to_string(model_->options.file), [&] {
    const std::vector<NodeId> needed = graph.post_order(graph.outputs());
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
      if (node.op->dialect() == "tfl" || node.is_boundary() || node.is(Category::constant)) continue;
      fail("{} cannot be written as TFLite: {}", describe(node),
           explain_unconverted(builtin_pipeline("tflite"), graph, id));
    }
  });
  tflite::write(path, graph);
}

std::vector<NodeVersion> Debugger::problems() const {
  std::map<NodeId, NodeVersion> found;
  const auto note = [&](NodeId id, const NodeVersion& node) {
    if (node && !node->problem.empty()) {
      found[id] = node;
    } else {
      found.erase(id);
    }
  };
  for (const NodeId id : history_->initial().ids()) note(id, history_->initial().version(id));
  for (int number = 1, last = history_->size(); number <= last; ++number) {
    for (const Change& change : history_->step(number).changes) note(change.id, change.after);
  }
  std::vector<NodeVersion> nodes;
  for (const auto& [id, node] : found) nodes.push_back(node);
  return nodes;
}

std::string_view Debugger::legal_when(std::string_view rule) const {
  for (const Phase& phase : whole_pipeline_) {
    for (const Pass& pass : phase.passes) {
      const auto found = std::ranges::find(pass.rules, rule, &Rule::name);
      if (found != pass.rules.end()) return found->legal_when;
    }
  }
  return {};
}

std::optional<std::string_view> Debugger::source_text(std::string_view file) const { return builtin_source(file); }

}  // namespace passlens
