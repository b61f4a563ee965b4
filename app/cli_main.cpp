#include <fmt/ranges.h>

#include "app/commands.h"
#include "app/compare_command.h"
#include "app/compare_flags.h"
#include "app/grade_command.h"
#include "app/platform.h"
#include "app/status.h"
#include "core/formats/formats.h"

namespace passlens {
namespace {

int run_command_line(int argc, char** argv) {
  CLI::App app("Runs a neural-network compiler step by step, and shows what each rewrite did.", "passlens-cli");
  app.require_subcommand(1);
  Flags flags;
  commands::Request request;
  std::string output;
  std::vector<std::string> expectations;
  std::function<int()> chosen;

  const auto add_command = [&](const char* name, const char* help, int (*command)(const commands::Request&),
                               const char* pipeline = "") {
    CLI::App* subcommand = app.add_subcommand(name, help);
    flags.add_to(*subcommand);
    subcommand->get_option("MODEL")->required();
    subcommand->callback([&, command, pipeline] {
      // Reducing runs the pipeline again, and so needs the rules that a recording was made with.
      if (command != commands::reduce) flags.require_no_pipeline_for_recording();
      request.model = flags.model_options();
      request.pipeline = flags.pipeline_options(pipeline);
      request.memory_budget = flags.memory_budget();
      request.expected_counts = parse_counts("--expect", expectations);
      request.output = path_from(output);
      chosen = [&, command] { return command(request); };
    });
    return subcommand;
  };
  const auto add_step = [&](CLI::App* command) {
    command->add_option("--step", request.step, "After this many steps; by default, after all")
        ->check(CLI::NonNegativeNumber);
  };

  CLI::App* run = add_command("run", "Compute the outputs, or any values", commands::run, "none");
  add_step(run);
  run->add_option("--value", request.values, "A value to compute instead of the outputs")
      ->type_name("NAME")
      ->allow_extra_args(false);
  run->add_option("--iteration", request.iterations,
                  "Of each loop around such a value, from 0 and the outermost first; by default, the last")
      ->type_name("N,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::NonNegativeNumber);
  run->add_option("-o", output, "Where the tensors go; without it they are printed in brief")->type_name("OUT.npz");
  add_command("compile", "Run the pipeline, and write the result", commands::compile)
      ->add_option("-o", output, "Where the result goes")
      ->type_name(fmt::format("OUT{}|OUT.passlens", fmt::join(target_suffixes(), "|OUT")))
      ->required();
  add_command("steps", "List every rewrite", commands::steps)
      ->add_flag("--json", request.json, "Print one JSON object");
  CLI::App* check = add_command("check", "Find the first rewrite that changes the results", commands::check);
  check->add_flag("--json", request.json, "Print one JSON object");
  check->add_flag("--all", request.all, "Go on after the first finding");
  check->add_option("--expect", expectations, "Fail unless the rule or pass takes exactly this many steps")
      ->type_name("RULE=COUNT")
      ->allow_extra_args(false);
  check->add_option("-o", output, "Also save a recording")->type_name("OUT.passlens");
  add_command("reduce", "Write the smallest model that fails in the same way", commands::reduce)
      ->add_option("-o", output, "Where the reproducer goes")
      ->type_name("FOLDER")
      ->required();
  CLI::App* compare = app.add_subcommand("compare", "Find where two models, or a model and a device, first differ");
  CompareFlags compare_flags;
  bool wants_table = false;
  flags.add_model_to(*compare);
  compare_flags.add_to(*compare);
  for (const char* name : {"MODEL", "OTHER"}) compare->get_option(name)->required();
  compare->add_flag("--json", request.json, "Print one JSON object");
  compare->add_flag("--table", wants_table, "List every pair of tensors, with its error");
  compare->add_option("-o", output, "Write the regions that differ as two small models")->type_name("FOLDER");
  compare->callback([&] {
    const std::optional<ComparisonOptions> options = compare_flags.options(flags);
    if (!options) fail("the name of the second file is empty");
    chosen = [&, files = *options] { return commands::compare({files, path_from(output), request.json, wants_table}); };
  });
  CLI::App* why_not =
      add_command("why-not", "Ask the rules why they leave a node alone, or count their answers", commands::why_not);
  add_step(why_not);
  why_not->add_option("--node", request.values, "The node's name, or its label such as add_7")
      ->type_name("NAME")
      ->allow_extra_args(false);
  add_step(add_command("show", "Print the graph as text", commands::show));
  commands::add_grade(app, chosen);
  app.add_subcommand("knobs", "List the knobs")->callback([&] { chosen = commands::knobs; });
  app.add_subcommand("ops", "List the supported ops")->callback([&] { chosen = commands::ops; });

  const std::optional<int> early_exit = parse(app, argc, argv);
  const int result = early_exit ? *early_exit : chosen();
  if (std::fflush(stdout) != 0) fail("the output cannot be written: {}", std::generic_category().message(errno));
  return result;
}

}  // namespace
}  // namespace passlens

int main(int argc, char** argv) {
  try {
    return passlens::leave_main(passlens::run_command_line(argc, argv));
  } catch (const std::bad_alloc&) {
    std::cerr << "passlens: there is not enough memory\n";
  } catch (const std::exception& error) {
    std::cerr << "passlens: " << error.what() << '\n';
  }
  return passlens::leave_main(passlens::status::bad_input);
}
