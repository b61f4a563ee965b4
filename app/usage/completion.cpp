#include <fmt/ranges.h>

#include "app/usage/usage.h"

namespace passlens::usage {
namespace {

bool takes_files(const Command& command) { return std::ranges::any_of(command.arguments, &Argument::is_positional); }

/// Where it offers nothing and leaves `default` on, bash offers files.
std::string bash_cases(const Command& command) {
  std::string cases = "case $previous in\n";
  std::vector<std::string> flags;
  for (const Argument& argument : command.arguments) {
    flags.insert(flags.end(), argument.flags.begin(), argument.flags.end());
    if (argument.is_positional() || argument.value.empty()) continue;
    cases += fmt::format("    {}) {};;\n", fmt::join(argument.flags, "|"),
                         argument.takes_path ? "" : fmt::format("words='{} ' ", fmt::join(argument.choices, " ")));
  }
  std::string otherwise = takes_files(command) ? "" : " ";
  for (const Command& subcommand : command.subcommands) otherwise += subcommand.name + " ";
  return cases + fmt::format("    *) if [[ $2 == -* ]]; then words='{}'; else words='{}'; fi ;;\n  esac",
                             fmt::join(flags, " "), otherwise);
}

std::string zsh_quoted(std::string_view text) { return '"' + escaped(text, "\\\"$`") + '"'; }

std::string zsh_arguments(const Command& command) {
  std::string call = "_arguments";
  for (const Argument& argument : command.arguments) {
    const std::string action = argument.takes_path        ? "_files"
                               : argument.choices.empty() ? " "
                                                          : fmt::format("({})", fmt::join(argument.choices, " "));
    const std::string value = argument.value.empty() ? "" : fmt::format(":{}:{}", escaped(argument.value, ":"), action);
    const std::string repeats = argument.repeats ? "*" : "";
    if (argument.is_positional()) call += " \\\n    " + zsh_quoted(repeats + value);
    for (const std::string& flag : argument.flags)
      call += " \\\n    " + zsh_quoted(fmt::format("{}{}[{}]{}", repeats, flag, escaped(argument.help, "[]"), value));
  }
  return call;
}

std::string fish_quoted(std::string_view text) { return '\'' + escaped(text, "\\'") + '\''; }

std::string fish_lines(const std::string& start, const Command& command) {
  std::string lines = takes_files(command) ? "" : start + " -f\n";
  for (const Command& subcommand : command.subcommands)
    lines += fmt::format("{} -a {} -d {}\n", start, subcommand.name, fish_quoted(subcommand.help));
  for (const Argument& argument : command.arguments) {
    if (argument.is_positional()) continue;
    lines += start;
    for (const std::string& flag : argument.flags)
      lines += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
    if (!argument.value.empty()) lines += argument.takes_path ? " -r -F" : " -x";
    if (!argument.choices.empty()) lines += fmt::format(" -a '{}'", fmt::join(argument.choices, " "));
    lines += fmt::format(" -d {}\n", fish_quoted(argument.help));
  }
  return lines;
}

}  // namespace

std::string bash_completion(const Command& program) {
  std::string script =
      fmt::format("_{}() {{\n  local previous=$3 words=\n  case ${{COMP_WORDS[1]}} in\n", program.name);
  for (const Command& command : program.subcommands)
    script += fmt::format("  {0}) if ((COMP_CWORD == 1)); then words={0}; else {1}; fi ;;\n", command.name,
                          bash_cases(command));
  return script + fmt::format(
                      "  *) {1} ;;\n  esac\n  COMPREPLY=($(compgen -W \"$words\" -- \"$2\"))\n"
                      "  [[ -z $words ]] || compopt +o default 2>/dev/null\n}}\ncomplete -o default -F _{0} {0}\n",
                      program.name, bash_cases(program));
}

std::string zsh_completion(const Command& program) {
  const std::string heading = fmt::format("#compdef {}\n", program.name);
  if (program.subcommands.empty()) return heading + zsh_arguments(program) + "\n";
  std::string names;
  std::string cases;
  for (const Command& command : program.subcommands) {
    names += fmt::format("  {}\n", zsh_quoted(command.name + ":" + command.help));
    cases += fmt::format("  {}) {} ;;\n", command.name, zsh_arguments(command));
  }
  return heading + fmt::format(
                       "local -a subcommands=(\n{}"
                       ")\nif ((CURRENT == 2)); then\n  _describe command subcommands || {}\n  return\nfi\n"
                       "shift words\n((CURRENT--))\ncase $words[1] in\n{}esac\n",
                       names, zsh_arguments(program), cases);
}

std::string fish_completion(const Command& program) {
  const std::string start = "complete -c " + program.name;
  std::string script = fish_lines(program.subcommands.empty() ? start : start + " -n __fish_use_subcommand", program);
  for (const Command& command : program.subcommands)
    script += fish_lines(fmt::format("{} -n '__fish_seen_subcommand_from {}'", start, command.name), command);
  return script;
}

}  // namespace passlens::usage
