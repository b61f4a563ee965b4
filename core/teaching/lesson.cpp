#include "core/teaching/lesson.h"

namespace passlens::teaching {
namespace {

void take(Page& page, const Setting& setting, const Path& folder) {
  if (setting.key == "step") {
    page.step = setting.value;
  } else if (setting.key == "select") {
    page.selected = setting.value;
  } else if (setting.key == "panels") {
    page.panels = setting.items();
  } else if (!page.setup.take(setting, folder)) {
    fail("there is no setting '{}'; there are step, select, panels, {}", setting.key, Setup::keys);
  }
}

/// What `text` has before `mark`. It is left with what comes after.
std::string_view take_until(std::string_view& text, std::string_view mark) {
  const std::string_view head = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(head.size() + mark.size(), text.size()));
  return head;
}

std::string text_if_present(const Path& file) { return exists(file) ? read_text(file) : std::string(); }

}  // namespace

std::string Page::markdown(const std::set<int>& revealed) const {
  std::string_view rest = text;
  std::string shown(take_until(rest, "<details>"));
  for (int number = 0; !rest.empty(); ++number) {
    std::string_view hidden = trimmed(take_until(rest, "</details>"));
    std::string_view label = "The answer";
    if (hidden.starts_with("<summary>")) {
      take_until(hidden, "<summary>");
      label = take_until(hidden, "</summary>");
    }
    shown += fmt::format("\n\n[{} {}](reveal:{})\n\n", revealed.contains(number) ? "▾" : "▸", label, number);
    for (const std::string_view line : split(revealed.contains(number) ? trimmed(hidden) : "", '\n'))
      shown += fmt::format("> {}\n", line);
    shown += fmt::format("\n{}", take_until(rest, "<details>"));
  }
  return shown;
}

Lesson::Lesson(const Path& given_folder) : folder(weakly_canonical(absolute(given_folder) / ".")) {
  if (!folder.has_filename()) folder = folder.parent_path();
  const Path file = folder / "lesson.md";
  const std::string text = read_text(file);
  Page preface;
  preface.setup.model.file = model_in(folder);
  bool is_code = false;
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    Page& page = pages.empty() ? preface : pages.back();
    ++number;
    if (line.starts_with("```")) is_code = !is_code;
    if (!is_code && line.starts_with("# ") && title.empty()) {
      title = trimmed(line.substr(2));
    } else if (!is_code && line.starts_with("## ")) {
      pages.push_back(preface);
      pages.back().title = trimmed(line.substr(3));
      preface.text.clear();  // It goes with the first page only.
    } else if (!is_code && line.starts_with("<!--")) {
      concerning(fmt::format("{}:{}", to_string(file), number), [&] {
        require(trimmed(line).ends_with("-->"), "settings must end with --> on the same line");
        for (const std::string_view part : split(line.substr(4, line.rfind("-->") - 4), ';')) {
          if (!trimmed(part).empty()) take(page, Setting(part), folder);
        }
      });
    } else {
      page.text += fmt::format("{}\n", line);
    }
  }
  setup = preface.setup;
  concerning(to_string(file), [&] {
    require(!title.empty(), "it has no title: a line that starts with '# '");
    require(!pages.empty(), "it has no page: a line that starts with '## '");
    for (const Page& page : pages) {
      require(!page.setup.model.file.empty(), "the page '{}' has no model: add one called model.*", page.title);
      require(!page.setup.runs_own_rules() || exists(folder / "exercise.txt"),
              "the page '{}' runs the student's rules, but there is no exercise.txt", page.title);
    }
  });
}

std::string Lesson::start() const { return text_if_present(folder / "start.lua"); }
std::string Lesson::answer() const { return text_if_present(folder / "answer.lua"); }

std::vector<Path> lessons_in(const Path& folder) {
  const auto is_lesson = [](const Path& path) {
    std::error_code ignored;
    return is_regular_file(path / "lesson.md", ignored);
  };
  std::vector<Path> found = is_lesson(folder) ? std::vector{folder} : entries_of(folder);
  std::erase_if(found, std::not_fn(is_lesson));
  return found;
}

}  // namespace passlens::teaching
