#include "tests/fuzz/targets.h"

#include "core/formats/numpy/numpy.h"
#include "core/teaching/exercise.h"
#include "tests/fuzz/extremes.h"
#include "tests/fuzz/trial.h"

namespace passlens::fuzz {
namespace {

const test::Scratch& scratch() {
  static const test::Scratch folder;
  return folder;
}

Model open(std::string_view bytes) { return Model({.file = scratch().write("model", bytes), .iteration_cap = 4}); }

bool run_model(std::string_view bytes) {
  std::optional<Model> model;
  attempt([&] { model.emplace(open(bytes)); });
  if (!model) return false;
  evaluate(*model);
  attempt([&] { model->write_part(scratch() / "part", model->graph); });
  compile(*model, std::hash<std::string_view>()(bytes), scratch());
  return true;
}

bool run_numpy(std::string_view bytes) {
  const Path file = scratch().write("arrays", bytes);
  return attempt([&] {
    const NamedTensors arrays =
        bytes.starts_with("PK") ? numpy::read_npz(file) : NamedTensors{{"x", numpy::read_npy(file)}};
    for (const auto& [name, tensor] : arrays) {
      std::ignore = to_string(tensor, tensor.size());
      numpy::write_npy(scratch() / "again.npy", tensor);
    }
  });
}

bool run_lesson(std::string_view bytes) {
  // The files of all lessons together, so that the names in any seed lead somewhere.
  static const Path folder = [] {
    using enum std::filesystem::copy_options;
    for (const Path& lesson : teaching::lessons_in(path_from(PASSLENS_SOURCE_DIR) / "resources/lessons"))
      copy(lesson, scratch() / "lesson", recursive | skip_existing);
    return scratch() / "lesson";
  }();
  const std::size_t end = std::min(bytes.find('\0'), bytes.size());
  write_file(folder / "lesson.md", bytes.substr(0, end));
  write_file(folder / "exercise.txt", bytes.substr(std::min(end + 1, bytes.size())));
  return attempt([&] {
    const teaching::Lesson lesson(folder);
    for (const teaching::Page& page : lesson.pages) std::ignore = page.markdown({0, 2});
    attempt([&] { const teaching::Exercise exercise(lesson); });
  });
}

/// The bytes are numbers of 16 bits: a model, a pipeline, and then the edits to make.
bool run_extremes(std::string_view bytes) {
  constexpr std::size_t most_edits = 4;
  std::vector<std::uint16_t> numbers(std::min(bytes.size() / 2, 2 + most_edits));
  if (numbers.size() < 2) return false;
  std::memcpy(numbers.data(), bytes.data(), numbers.size() * 2);
  Model model = small_models()[numbers[0] % small_models().size()];
  const std::vector<Extreme> extremes = extremes_of(model.graph);
  for (std::size_t i = 2; i < numbers.size() && !extremes.empty(); ++i)
    attempt([&] { model.graph = with_extreme(model.graph, extremes[numbers[i] % extremes.size()]); });
  evaluate(model);
  compile(model, numbers[1], scratch());
  return true;
}

Seeds model_numbers() {
  Seeds seeds;
  for (std::size_t number = 0; number < small_models().size(); ++number) {
    const auto low = static_cast<char>(number % 256);
    seeds.push_back({low, static_cast<char>(number / 256), low, 0, low, 0});
  }
  return seeds;
}

constexpr auto table = std::to_array<Target>({
    {"graphdef", binary_graphdefs, run_model},
    {"graphdef-text", text_graphdefs, run_model},
    {"tflite", tflite_files, run_model},
    {"tosa", tosa_files, run_model},
    {"recording", recordings, run_model},
    {"numpy", numpy_files, run_numpy},
    {"lesson", lessons, run_lesson},
    {"extremes", model_numbers, run_extremes},
});

}  // namespace

std::span<const Target> targets() { return table; }

const std::vector<Model>& small_models() {
  static const std::vector<Model> models = [] {
    std::vector<Model> opened;
    for (const Seeds& seeds : {binary_graphdefs(), tflite_files(), tosa_files()}) {
      for (const std::string& seed : seeds) opened.push_back(open(seed));
    }
    return opened;
  }();
  return models;
}

}  // namespace passlens::fuzz
