#include "core/debugger/debugger.h"

#include "core/debugger/sources.h"
#include "core/ir/verifier.h"
#include "core/passes/pipelines.h"

namespace passlens {
namespace {

/// A knob of another pipeline is no mistake: the same options should serve with any `--pipeline`.
void require_known_knobs(const Knobs& knobs, const std::vector<Knob>& own) {
  if (knobs.empty()) return;
  std::set<std::string> known;
  for (const Knob& knob : own) known.insert(knob.name);
  for (const std::string& name : pipeline_names()) {
    for (const Knob& knob : knobs_of(builtin_pipeline(name))) known.insert(knob.name);
  }
  for (const auto& [name, is_on] : knobs) {
    require(known.contains(name), "there is no knob called '{}'; `passlens-cli knobs` lists them", name);
  }
}

std::string rule_key(std::string_view pass, std::string_view rule) { return fmt::format("{}/{}", pass, rule); }

/// A rule may be applied by hand although its knob is off.
HandStep hand_step(const Pipeline& whole_pipeline, const PipelineOptions::Application& wanted) {
  for (const Phase& phase : std::views::reverse(whole_pipeline)) {
    for (const Pass& pass : phase.passes) {
      const auto rule = std::ranges::find(pass.rules, wanted.rule, &Rule::name);
      if (rule != pass.rules.end()) return {pass.name, *rule, wanted.node};
    }
  }
  fail("the pipeline has no rule called '{}' to apply", wanted.rule);
}

/// With no built-in pass to infer the types, they come with the model.
std::shared_ptr<History> start_history(const Snapshot& graph, const PipelineOptions& options) {
  return std::make_shared<History>(options.name == "none" ? with_types(graph) : graph);
}

}  // namespace

Debugger::Debugger(std::shared_ptr<const Model> model, PipelineOptions options)
    : model_(std::move(model)), options_(std::move(options)) {
  if (const std::optional<Recording>& recording = model_->recording) {
    options_.name = recording->pipeline;
    options_.knobs = recording->knobs;
    options_.edits = recording->edits;
    legal_when_ = recording->legal_when;
  }
  if (options_.name.empty()) options_.name = model_->format->pipeline;
  for (const Path& path : options_.rule_files) {
    const auto text = options_.rule_texts.find(path);
    rule_files_.push_back(text != options_.rule_texts.end() ? RuleFile(path, text->second) : RuleFile(path));
  }
  plan_ = whole_pipeline();
  if (model_->recording) return;
  require_known_knobs(options_.knobs, knobs_of(plan_));
  for (const Phase& phase : plan_) {
    for (const Pass& pass : phase.passes) {
      for (const Rule& rule : pass.rules) legal_when_.emplace(rule_key(pass.name, rule.name), rule.legal_when);
    }
  }
  pipeline_ = with_knobs(plan_, options_.knobs);
  for (const auto& [number, wanted] : options_.hand_steps) hand_steps_.emplace(number, hand_step(plan_, wanted));
  history_ = start_history(model_->graph, options_);
}

Pipeline Debugger::whole_pipeline() const {
  Pipeline pipeline = with_user_rules(builtin_pipeline(options_.name), rule_files_);
  try {
    return with_edits(pipeline, options_.edits);
  } catch (const Error&) {
    // A recording's edits may name the user's rules, which it does not bring.
    if (model_->recording && rule_files_.empty()) return pipeline;
    throw;
  }
}

Compilation Debugger::compile(std::stop_token stop) {
  if (const std::optional<Recording>& recording = model_->recording) return recording->compilation;
  Compilation compilation =
      passlens::compile(pipeline_, *history_, options_.skipped_steps, std::move(stop), hand_steps_);
  const bool is_finished = compilation.ending.kind == Ending::Kind::finished;
  for (const int number : options_.skipped_steps) {
    require(!is_finished || number <= history_->size() + 1, "there is no step {} to skip: the last is {}", number,
            history_->size());
  }
  for (const auto& [number, hand] : hand_steps_) {
    require(!is_finished || number <= history_->size(), "{} cannot be step {}: the last before it is {}",
            hand.rule.name, number, history_->size());
  }
  return compilation;
}

std::pair<std::shared_ptr<const History>, Ending> Debugger::compile_other(const Snapshot& graph,
                                                                          const std::multiset<int>& skipped_steps,
                                                                          std::stop_token stop) const {
  const std::shared_ptr<History> history = start_history(graph, options_);
  return {
      history,
      passlens::compile(with_knobs(whole_pipeline(), options_.knobs), *history, skipped_steps, std::move(stop)).ending};
}

triage::Report Debugger::check(const Ending& ending, const triage::CheckOptions& options) const {
  const NamedTensors inputs = concerning(to_string(model_->options.file), [&] { return model_->inputs(); });
  const LoopLimits limits(model_->options.iteration_cap, options.stop);
  return triage::check(history(), ending, inputs, options);
}

std::vector<Answer> Debugger::why_not(const Snapshot& graph, NodeId node) const {
  return passlens::why_not(whole_pipeline(), graph, node);
}

void Debugger::refuse_to_overwrite(const Path& output) const {
  model_->options.refuse_to_overwrite(output, options_.rule_files);
}

void Debugger::record(const Path& path, const Compilation& compilation, std::optional<triage::Report> report,
                      triage::CheckOptions options) const {
  refuse_to_overwrite(path);
  options.stops_at_first = false;
  if (!report && model_->can_make_inputs()) report = check(compilation.ending, options);
  Recording recording{.pipeline = options_.name,
                      .knobs = options_.knobs,
                      .history = history(),
                      .compilation = compilation,
                      .legal_when = legal_when_,
                      .report = std::move(report)};
  recording.edits = options_.edits;
  recording.envelope = model_->envelope;
  recording.inputs = model_->can_make_inputs() ? model_->inputs() : model_->given_inputs;
  std::set<std::string_view> files;
  for (int number = 1; number <= recording.history->size(); ++number)
    files.insert(recording.history->step(number).source().file);
  for (const std::string_view file : files) {
    if (std::optional<std::string> text = source_text(file)) recording.sources.emplace(file, std::move(*text));
  }
  write_recording(path, recording);
}

std::vector<NodeVersion> Debugger::problems() const {
  const History& steps = *history();
  std::map<NodeId, NodeVersion> found;
  const auto note = [&](NodeId id, const NodeVersion& node) {
    if (node && !node->problem.empty()) {
      found[id] = node;
    } else {
      found.erase(id);
    }
  };
  for (const NodeId id : steps.initial().ids()) note(id, steps.initial().version(id));
  for (int number = 1, last = steps.size(); number <= last; ++number) {
    for (const Change& change : steps.step(number).changes) note(change.id, change.after);
  }
  std::vector<NodeVersion> nodes;
  for (const auto& [id, node] : found) nodes.push_back(node);
  return nodes;
}

bool Debugger::knows(std::string_view name) const {
  return std::ranges::any_of(legal_when_, [&](const auto& entry) {
    return entry.first.starts_with(rule_key(name, "")) || entry.first.ends_with(rule_key("", name));
  });
}

std::string_view Debugger::legal_when(const Step& step) const {
  const auto found = legal_when_.find(rule_key(step.pass, step.rule));
  return found != legal_when_.end() ? found->second : std::string_view();
}

std::optional<std::string> Debugger::source_text(std::string_view file) const {
  if (const std::optional<Recording>& recording = model_->recording) {
    if (const auto found = recording->sources.find(file); found != recording->sources.end()) return found->second;
  }
  for (const RuleFile& rules : rule_files_) {
    if (to_string(rules.path()) == file) return rules.text();
  }
  if (const std::optional<std::string_view> text = builtin_source(file)) return std::string(*text);
  // A plug-in names its source as its compiler did, and the file may still be there.
  std::error_code ignored;
  const bool is_plugin_source = !model_->recording && is_regular_file(path_from(file), ignored);
  return is_plugin_source ? std::optional(read_file(path_from(file))) : std::nullopt;
}

}  // namespace passlens
