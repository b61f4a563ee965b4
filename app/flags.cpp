#include "app/flags.h"

#include "app/platform.h"
#include "app/status.h"
#include "app/usage/usage.h"
#include "core/formats/formats.h"
#include "core/passes/pipelines.h"
#include "core/recording/recording.h"

namespace passlens {
namespace {

std::pair<std::string, std::string> split_setting(std::string_view flag, const std::string& setting) {
  const std::size_t equals = setting.find('=');
  require(equals != std::string::npos && equals > 0, "{} takes NAME=VALUE, not '{}'", flag, setting);
  return {setting.substr(0, equals), setting.substr(equals + 1)};
}

Ints parse_dims(const std::string& text) {
  Ints dims;
  std::istringstream stream(text);
  for (std::string word; std::getline(stream, word, ',');) {
    Int dim = unknown_dim;
    require(word == "?" || (CLI::detail::lexical_cast(word, dim) && !word.empty() && dim >= unknown_dim),
            "--input-shape takes sizes such as 1,224,224,3, not '{}'", text);
    dims.push_back(dim);
  }
  return dims;
}

template <class Values>
CLI::Option* add_repeatable(CLI::App& command, const char* name, Values& values, const char* form, const char* help) {
  return command.add_option(name, values, help)->type_name(form)->allow_extra_args(false);
}

}  // namespace

void Flags::add_to(CLI::App& command) {
  add_model_to(command);
  command.add_option("--pipeline", pipeline_, "Which passes run")->check(CLI::IsMember(pipeline_names()));
  add_repeatable(command, "--knob", knobs_, "NAME=on|off", "Turn a pass or a lowering on or off");
  add_repeatable(command, "--move", moves_, "PASS=before|after:OTHER",
                 "Run a pass, or one of your rules, next to another");
  add_repeatable(command, "--strategy", strategies_, "PHASE=saturate|restart",
                 "Choose how a phase goes through its passes");
  add_repeatable(command, "--skip", skipped_, "STEP", "Ban that step's rule on that step's node")
      ->check(CLI::PositiveNumber);
  add_repeatable(command, "--apply", hand_steps_, "STEP=RULE@NODE", "Make that step this rule on this node");
  add_repeatable(command, "--passes", rule_files_, "FILE", "Add the rules of a Lua script or a plug-in");
}

void Flags::add_model_to(CLI::App& command) {
  command.add_option("MODEL", model_, fmt::format("A {} file, or a .passlens recording", format_names()))
      ->type_name("FILE");
  command.add_option("--inputs", inputs_file_, "Input tensors, by name")->type_name("FILE.npz");
  add_repeatable(command, "--input", input_files_, "NAME=FILE.npy", "One input tensor");
  add_repeatable(command, "--input-shape", input_shapes_, "NAME=1,224,224,3", "Fix the unknown dimensions of an input");
  command.add_option("--seed", seed_, "Generate the inputs that are not given from this seed");
  add_repeatable(command, "--output", outputs_, "NAME",
                 "Make this tensor an output, instead of those that nothing reads");
  command.add_option("--max-iterations", iteration_cap_, "A loop that would run more often than this is an error")
      ->check(CLI::NonNegativeNumber)
      ->capture_default_str();
  command.add_option("--memory", memory_megabytes_, "Megabytes for remembered values")->capture_default_str();
}

ModelOptions Flags::model_options() const {
  ModelOptions options{
      .file = path_from(model_), .outputs = outputs_, .inputs_file = path_from(inputs_file_), .seed = seed_};
  options.iteration_cap = iteration_cap_;
  for (const std::string& setting : input_files_) {
    const auto [name, file] = split_setting("--input", setting);
    options.input_files[name] = path_from(file);
  }
  for (const std::string& setting : input_shapes_) {
    const auto [name, dims] = split_setting("--input-shape", setting);
    options.input_shapes[name] = parse_dims(dims);
  }
  return options;
}

PipelineOptions Flags::pipeline_options(std::string_view default_pipeline) const {
  PipelineOptions options{.name = pipeline_.empty() ? std::string(default_pipeline) : pipeline_,
                          .skipped_steps = {skipped_.begin(), skipped_.end()}};
  for (const std::string& file : rule_files_) options.rule_files.push_back(path_from(file));
  for (const std::string& setting : knobs_) {
    const auto [name, state] = split_setting("--knob", setting);
    require(state == "on" || state == "off", "--knob {} must be on or off, not '{}'", name, state);
    options.knobs[name] = state == "on";
  }
  for (const std::string& move : moves_) options.edits.moves.push_back(Move::parse(move));
  for (const std::string& strategy : strategies_) options.edits.set_strategy(strategy);
  for (const std::string& setting : hand_steps_) {
    const auto [step, rest] = split_setting("--apply", setting);
    const std::size_t at = rest.find('@');
    int number = 0;
    require(CLI::detail::lexical_cast(step, number) && number > 0 && at != std::string::npos,
            "--apply takes STEP=RULE@NODE, not '{}'", setting);
    require(options.hand_steps.emplace(number, PipelineOptions::Application{rest.substr(0, at), rest.substr(at + 1)})
                .second,
            "--apply names step {} twice", number);
  }
  return options;
}

bool Flags::has_pipeline_options() const {
  return !pipeline_.empty() || !knobs_.empty() || !skipped_.empty() || !rule_files_.empty() || !moves_.empty() ||
         !strategies_.empty() || !hand_steps_.empty();
}

void Flags::require_no_pipeline_for_recording() const {
  require(!has_pipeline_options() || !is_recording(path_from(model_)),
          "{}: a recording replays its own steps, and takes no pipeline options", model_);
}

std::map<std::string, int> parse_counts(std::string_view flag, const std::vector<std::string>& settings) {
  std::map<std::string, int> counts;
  for (const std::string& setting : settings) {
    const auto [name, count] = split_setting(flag, setting);
    require(!count.empty() && CLI::detail::lexical_cast(count, counts[name]), "{} {} must be a count, not '{}'", flag,
            name, count);
  }
  return counts;
}

std::optional<int> parse(CLI::App& app, int argc, char** argv) {
  prepare_console();
  // On Windows, a path such as /models/a.pb would count as an option.
  app.allow_windows_style_options(false);
  for (CLI::App* command : app.get_subcommands({})) command->allow_windows_style_options(false);
  app.set_version_flag("--version", "passlens " PASSLENS_VERSION);
  usage::add_generate_option(app);
  try {
    app.parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? status::fine : status::bad_input;
  }
}

}  // namespace passlens
