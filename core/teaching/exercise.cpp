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
  require(!added.setup.model.file.empty(), "'{}' needs a line 'model: FILE'", added.about);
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
  const auto take = [&](const Setting& setting) {
    if (setting.key == "fire" || setting.key == "decline") {
      added.push_back({setting.value, setup, setting.key == "fire"});
      added.back().setup.model = {};
    } else if (setting.key == "leave") {
      require(!added.empty() && added.back().must_fire, "'leave' must follow a line 'fire: …'");
      added.back().ops_left = op_counts(setting);
    } else if (setting.key == "counterexample") {
      Setup faulty = setup;
      faulty.take(Setting("rules: " + setting.value), folder);
      faulty_pipeline = faulty.pipeline;
    } else if (!(added.empty() ? setup : added.back().setup).take(setting, folder)) {
      fail("there is no setting '{}'; there are fire, decline, leave, counterexample, {}", setting.key, Setup::keys);
    }
  };
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (trimmed(line).empty() || trimmed(line).starts_with('#')) continue;
    concerning(fmt::format("{}:{}", to_string(file), number), [&] { take(Setting(line)); });
  }
  concerning(to_string(file), [&] {
    require(!added.empty(), "it has no line 'fire: …' or 'decline: …'");
    std::ranges::for_each(added, prepare);
  });
  cases.insert(cases.end(), added.begin(), added.end());
}

}  // namespace passlens::teaching
