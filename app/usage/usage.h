#pragma once

#include <CLI/CLI.hpp>

/// The man page and the shells' completion, all written from the definition of the command line.
namespace passlens::usage {

/// An option, or a word that stands by its position.
struct Argument {
  explicit Argument(const CLI::Option& option);

  bool is_positional() const { return flags.empty(); }

  std::vector<std::string> flags;  ///< With their dashes.
  std::string value;               ///< What the help calls it. Empty if the option takes none.
  std::vector<std::string> choices;
  std::string help;
  bool takes_path = false;
  bool is_required = false;
  bool repeats = false;
};

struct Command {
  explicit Command(const CLI::App& app);

  std::string name;
  std::string help;
  std::vector<Argument> arguments;
  std::vector<Command> subcommands;
};

std::string man_page(const Command& program);
std::string bash_completion(const Command& program);
std::string zsh_completion(const Command& program);
std::string fish_completion(const Command& program);

/// Adds `--generate`, which prints one of the four and ends the parsing as `--help` does.
void add_generate_option(CLI::App& app);

/// With a backslash before each of the `special` characters.
std::string escaped(std::string_view text, std::string_view special);

}  // namespace passlens::usage
