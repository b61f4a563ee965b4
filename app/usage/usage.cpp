#include "app/usage/usage.h"

#include <fmt/format.h>

namespace passlens::usage {

Argument::Argument(const CLI::Option& option)
    : help(option.get_description()), is_required(option.get_required()), repeats(option.get_expected_max() > 1) {
  for (const std::string& name : option.get_snames()) flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) flags.push_back("--" + name);
  if (!option.get_default_str().empty()) help += "; by default " + option.get_default_str();
  if (option.get_items_expected_max() == 0) return;

  // CLI11 appends each check to the name of the type, as in TEXT:{light,dark} or INT:POSITIVE.
  const std::string type = option.get_type_name();
  const std::size_t checks = std::min({type.find(":{"), type.find(":POSITIVE"), type.find(":NONNEGATIVE"),
                                       type.find(":INT "), type.find(":UINT "), type.find(":FLOAT ")});
  value = type.substr(0, checks);
  if (const std::size_t set = type.find(":{"); set != std::string::npos) {
    choices = CLI::detail::split(type.substr(set + 2, type.find('}', set) - set - 2), ',');
    value = CLI::detail::join(choices, "|");
  }
  takes_path = is_positional() || value.starts_with("FILE") || value.starts_with("FOLDER") || value.starts_with("OUT");
  if (is_positional() && !repeats) value = option.get_name(true);
}

Command::Command(const CLI::App& app) : name(app.get_name()), help(app.get_description()) {
  for (const CLI::Option* option : app.get_options()) {
    if (!option->get_group().empty()) arguments.emplace_back(*option);
  }
  for (const CLI::App* subcommand : app.get_subcommands({})) subcommands.emplace_back(*subcommand);
}

void add_generate_option(CLI::App& app) {
  static const std::map<std::string, std::string (*)(const Command&)> writers{
      {"man", man_page}, {"bash", bash_completion}, {"zsh", zsh_completion}, {"fish", fish_completion}};
  const auto print = [&app](const std::string& kind) {
    fmt::print("{}", writers.at(kind)(Command(app)));
    throw CLI::Success();
  };
  app.add_option_function<std::string>("--generate", print, "Print the man page, or the completion for a shell")
      ->check(CLI::IsMember(writers))
      ->trigger_on_parse();  // Before CLI11 asks for a subcommand.
}

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) result += '\\';
    result += c;
  }
  return result;
}

}  // namespace passlens::usage
