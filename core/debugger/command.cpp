#include "core/debugger/command.h"

#include <fmt/ranges.h>

namespace passlens {
namespace {

std::string quoted(std::string_view word) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("._-/=:,@+").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
#ifdef _WIN32
  constexpr char quote = '"';
  constexpr std::string_view inner_quote = "\"\"";
#else
  constexpr char quote = '\'';
  constexpr std::string_view inner_quote = "'\\''";
#endif
  std::string text(1, quote);
  for (const char c : word) text += c == quote ? inner_quote : std::string_view(&c, 1);
  return text + quote;
}

}  // namespace

std::string to_command(const std::vector<std::string>& words) {
  std::string command;
  for (const std::string& word : words) command += (command.empty() ? "" : " ") + quoted(std::string_view(word));
  return command;
}

std::vector<std::string> model_words(const ModelOptions& model) {
  std::vector<std::string> words{to_string(model.file)};
  const auto add = [&](const char* flag, std::string value) { words.insert(words.end(), {flag, std::move(value)}); };
  if (!model.inputs_file.empty()) add("--inputs", to_string(model.inputs_file));
  for (const auto& [name, file] : model.input_files) add("--input", fmt::format("{}={}", name, to_string(file)));
  for (const auto& [name, dims] : model.input_shapes)
    add("--input-shape", fmt::format("{}={}", name, fmt::join(dims, ",")));
  if (model.seed) add("--seed", std::to_string(*model.seed));
  if (model.iteration_cap != default_iteration_cap) add("--max-iterations", std::to_string(model.iteration_cap));
  for (const std::string& name : model.outputs) add("--output", name);
  return words;
}

std::vector<std::string> check_command(const ModelOptions& model, const PipelineOptions& pipeline) {
  std::vector<std::string> words = model_words(model);
  words.insert(words.begin(), {"passlens-cli", "check"});
  const auto add = [&](const char* flag, std::string value) { words.insert(words.end(), {flag, std::move(value)}); };
  if (!pipeline.name.empty()) add("--pipeline", pipeline.name);
  for (const auto& [name, is_on] : pipeline.knobs) add("--knob", fmt::format("{}={}", name, is_on ? "on" : "off"));
  for (const Path& file : pipeline.rule_files) add("--passes", to_string(file));
  for (const Move& move : pipeline.edits.moves) add("--move", to_string(move));
  for (const auto& [phase, strategy] : pipeline.edits.strategies)
    add("--strategy", fmt::format("{}={}", phase, to_string(strategy)));
  for (const int step : pipeline.skipped_steps) add("--skip", std::to_string(step));
  for (const auto& [step, hand] : pipeline.hand_steps)
    add("--apply", fmt::format("{}={}@{}", step, hand.rule, hand.node));
  return words;
}

}  // namespace passlens
