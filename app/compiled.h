#pragma once

#include <nlohmann/json.hpp>

#include "app/commands.h"
#include "core/debugger/debugger.h"

// What the commands share.
namespace passlens::commands {

using Json = nlohmann::ordered_json;

struct Compiled {
  int last_step() const { return debugger.history()->size(); }
  /// Tells why the pipeline stopped early, if it did, and gives the exit status for that.
  int report() const;

  Debugger& debugger;
  Compilation compilation;
};

/// Throws if a rule fails, as for any other bad input.
Compiled open_and_compile(const Request& request);

/// To standard error.
void tell(std::string_view message);
void print(const Json& json);
/// How often each rule applied, and declined by reason.
Json to_json(const std::vector<Tally>& tallies);
Json identify(const Step& step, int number);

}  // namespace passlens::commands
