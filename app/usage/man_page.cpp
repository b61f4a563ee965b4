#include <fmt/ranges.h>

#include "app/status.h"
#include "app/usage/usage.h"

namespace passlens::usage {
namespace {

/// `\&` keeps a leading dot from being read as a request.
std::string roff(std::string_view text) { return "\\&" + escaped(text, "\\-"); }

std::string spelling(const Argument& argument) {
  const std::string flags = fmt::to_string(fmt::join(argument.flags, ", "));
  return fmt::format(R"(\fB{}\fR{}\fI{}\fR)", roff(flags), flags.empty() || argument.value.empty() ? "" : " ",
                     roff(argument.value));
}

std::string synopsis(const std::string& words, const Command& command) {
  std::string line = fmt::format("\\fB{}\\fR", roff(words));
  for (const Argument& argument : command.arguments) {
    if (argument.is_required) {
      line += " " + spelling(argument);
    } else if (argument.is_positional()) {
      line += " [" + spelling(argument) + "]";
    }
  }
  return line + " [\\fIOPTION\\fR]...\n.br\n";
}

std::string entry(const Argument& argument) {
  const bool may_repeat = argument.repeats && !argument.is_positional();
  return fmt::format(".TP\n{}\n{}.{}\n", spelling(argument), roff(argument.help), may_repeat ? " It may repeat." : "");
}

/// Each command's own arguments, and then once those that several share, under the names of those commands.
std::string commands_section(const Command& program) {
  std::map<std::string, std::vector<std::string>> users;
  for (const Command& command : program.subcommands) {
    for (const Argument& argument : command.arguments) users[entry(argument)].push_back(command.name);
  }
  std::string section = ".SH COMMANDS\n";
  std::map<std::vector<std::string>, std::string> shared;
  for (const Command& command : program.subcommands) {
    section += fmt::format(".SS {}\n{}.\n", roff(command.name), roff(command.help));
    for (const Argument& argument : command.arguments) {
      const std::vector<std::string>& names = users[entry(argument)];
      if (names.size() == 1) {
        section += entry(argument);
      } else if (names.front() == command.name && names.size() < program.subcommands.size()) {
        shared[names] += entry(argument);
      }
    }
  }
  section += ".SH SHARED OPTIONS\n";
  for (const auto& [names, entries] : shared)
    section += fmt::format(".SS For {}\n{}", roff(fmt::to_string(fmt::join(names, ", "))), entries);
  return section;
}

}  // namespace

std::string man_page(const Command& program) {
  std::string page = fmt::format(".TH {} 1 \"\" \"passlens {}\"\n.ad l\n.nh\n.SH NAME\n{} \\- {}\n.SH SYNOPSIS\n",
                                 program.name, PASSLENS_VERSION, escaped(program.name, "-"), program.help);
  if (program.subcommands.empty()) page += synopsis(program.name, program);
  for (const Command& command : program.subcommands) page += synopsis(program.name + " " + command.name, command);
  page += ".SH OPTIONS\n";
  for (const Argument& argument : program.arguments) page += entry(argument);
  if (!program.subcommands.empty()) page += commands_section(program);
  return page + fmt::format(
                    ".SH EXIT STATUS\n.TP\n{}\nAll is well.\n.TP\n{}\nA fault was found.\n"
                    ".TP\n{}\nThe usage or an input is bad.\n.TP\n{}\nSomething could not be checked.\n"
                    ".SH SEE ALSO\n.BR {} (1),\nand the manual in \\fIshare/doc/passlens\\fR.\n",
                    status::fine, status::fault_found, status::bad_input, status::unchecked,
                    program.name == "passlens" ? "passlens\\-cli" : "passlens");
}

}  // namespace passlens::usage
