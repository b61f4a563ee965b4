#include "core/teaching/exercise.h"

#include <charconv>

#include "core/debugger/debugger.h"

namespace passlens::teaching {
namespace {

/// From `0 tfl.ADD, 1 tfl.CONV_2D`.
std::map<std::string, int> op_counts(const Setting& setting) {
  std::map<std::string, int> counts;
  for (const std::string& item : setting.items()) {
    int count = -1;
    const char* end = std::from_chars(item.data(), item.data() + item.size(), count).ptr;
    require(count >= 0, "'{}' is not a number and an op, such as 0 tfl.ADD", item);
    counts[std::string(op_named(trimmed(end)).name)] = count;
  }
  require(!counts.empty(), "it needs a number and an op, such as 0 tfl.ADD");
  return counts;
}

/// Finds the teacher's mistakes now, so that no student is blamed for them.
void prepare(Case& added) {
  added.model = std::make_shared<const Model>(added.setup.model);
  std::vector<Path>& files = added.setup.pipeline.rule_files;
  std::erase(files, Path(own_rules));
  const Debugger trial(added.model, added.setup.pipeline);
  files.emplace_back(own_rules);
}

}  // namespace

Exercise::Exercise(const Lesson& lesson) : name(lesson.name()), start(lesson.start()), setup(lesson.setup) {
  add(lesson.folder);
}

void Exercise::add(const Path& folder) {
  const Path file = folder / "exercise.txt";
  const std::string text = read_text(file);
  std::vector<Case> added;
  std::vector<bool> has_demand;
  const auto take = [&](const Setting& setting) {
    if (setting.key == "graph") {
      added.push_back({setting.value, setup});
      added.back().setup.model.file = file_in(folder, setting.value);
      has_demand.push_back(false);
    } else if (setting.key == "counterexample") {
      Setup faulty = setup;
      faulty.take(Setting("rules: " + setting.value), folder);
      faulty_pipeline = faulty.pipeline;
    } else if (setting.key == "about" || setting.key == "leave" || setting.key == "decline") {
      require(!added.empty(), "'{}' must follow a line 'graph: FILE'", setting.key);
      if (setting.key != "about") require(!has_demand.back(), "the graph has a 'leave' or a 'decline' already");
      if (setting.key != "about") has_demand.back() = true;
      if (setting.key == "leave") added.back().ops_left = op_counts(setting);
      if (setting.key != "leave" && !setting.value.empty()) added.back().about = setting.value;
    } else if (!(added.empty() ? setup : added.back().setup).take(setting, folder)) {
      fail(
          "there is no setting '{}'; there are graph, about, leave, decline, counterexample, inputs, pipeline, off and "
          "rules",
          setting.key);
    }
  };
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (trimmed(line).empty() || trimmed(line).starts_with('#')) continue;
    concerning(fmt::format("{}:{}", to_string(file), number), [&] { take(Setting(line)); });
  }
  concerning(to_string(file), [&] {
    require(!added.empty(), "it names no graph");
    for (std::size_t i = 0; i < added.size(); ++i) {
      require(has_demand[i], "the graph '{}' needs a line 'leave: …' or 'decline: …'", added[i].about);
      prepare(added[i]);
    }
  });
  cases.insert(cases.end(), added.begin(), added.end());
}

}  // namespace passlens::teaching
