#include "core/teaching/setup.h"

#include <sstream>

#include "core/debugger/model.h"
#include "core/scripting/rule_file.h"

namespace passlens::teaching {
namespace {

double number_in(const std::string& text) {
  std::istringstream stream(text);
  stream.imbue(std::locale::classic());
  double number = 0;
  require(stream >> number && stream.eof(), "'{}' is not a number", text);
  return number;
}

void draw_inputs(ModelOptions& model, const std::vector<std::string>& ends) {
  require(ends.size() == 2 && !model.file.empty(), "a range is two numbers, such as 0, 1, and comes after the model");
  const Snapshot graph = Model({model.file}).graph;
  Generator uniform{Generator::Kind::uniform, number_in(ends[0]), number_in(ends[1])};
  for (const NodeId id : graph.inputs()) {
    require(graph[id].results[0].is_static(), "a range needs the whole shape of '{}'", graph[id].name);
    model.made_inputs[graph[id].name] = make_input(graph[id].results[0], uniform);
    ++uniform.seed;
  }
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blank = " \t\n";
  const std::size_t first = text.find_first_not_of(blank);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(blank) + 1 - first);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, separator)) parts.emplace_back(part.begin(), part.end());
  return parts;
}

Setting::Setting(std::string_view line) {
  const std::size_t colon = line.find(':');
  require(colon != std::string_view::npos, "'{}' is not of the form key: value", trimmed(line));
  key = trimmed(line.substr(0, colon));
  value = trimmed(line.substr(colon + 1));
}

std::vector<std::string> Setting::items() const {
  std::vector<std::string> all;
  for (const std::string_view item : split(value, ',')) all.emplace_back(trimmed(item));
  return all;
}

bool Setup::take(const Setting& setting, const Path& folder) {
  if (setting.key == "model") {
    model = {.file = file_in(folder, setting.value)};
  } else if (setting.key == "inputs") {
    model.inputs_file = file_in(folder, setting.value);
    model.made_inputs.clear();
  } else if (setting.key == "range") {
    draw_inputs(model, setting.items());
  } else if (setting.key == "pipeline") {
    pipeline.name = setting.value;
  } else if (setting.key == "off") {
    pipeline.knobs.clear();
    for (const std::string& knob : setting.items()) pipeline.knobs[knob] = false;
  } else if (setting.key == "rules") {
    pipeline.rule_files.clear();
    for (const std::string& name : setting.items()) {
      // They go by their bare names, which are the same on every machine.
      const Path& file = pipeline.rule_files.emplace_back(path_from(name == "yours" ? own_rules : name));
      require(!is_plugin(file), "a lesson cannot load the plug-in '{}': its rules are Lua", name);
      if (file != own_rules) pipeline.rule_texts[file] = read_text(file_in(folder, name));
    }
  } else {
    return false;
  }
  return true;
}

bool Setup::runs_own_rules() const { return std::ranges::count(pipeline.rule_files, Path(own_rules)) > 0; }

PipelineOptions Setup::pipeline_with(std::string_view own_text) const {
  PipelineOptions options = pipeline;
  options.rule_texts[own_rules] = own_text;
  return options;
}

Path file_in(const Path& folder, std::string_view name) {
  std::error_code ignored;
  require(is_regular_file(folder / path_from(name), ignored), "there is no file '{}' in its folder", name);
  return folder / path_from(name);
}

std::string read_text(const Path& file) {
  std::string text = concerning(to_string(file), [&] { return read_utf8(file); });
  std::erase(text, '\r');
  return text;
}

Path model_in(const Path& folder) {
  const std::vector<Path> entries = entries_of(folder);
  const auto found = std::ranges::find_if(entries, [](const Path& entry) { return entry.stem() == "model"; });
  return found != entries.end() ? *found : Path();
}

std::vector<Path> entries_of(const Path& folder) {
  std::vector<Path> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator next(folder, error), end; next != end; next.increment(error)) {
    if (!to_string(next->path().filename()).starts_with('.')) entries.push_back(next->path());
  }
  std::ranges::sort(entries);
  return entries;
}

}  // namespace passlens::teaching
