#include "app/compiled.h"

#include "app/status.h"

namespace passlens::commands {

int Compiled::report() const {
  const Ending& ending = compilation.ending;
  if (ending.kind == Ending::Kind::finished) return status::fine;
  const Step& step = debugger.history()->step(ending.step);
  tell(fmt::format("step {} ({}, {}): {}", ending.step, step.rule, to_string(step.source()), ending.message));
  return status::fault_found;
}

Compiled open_and_compile(const Request& request) {
  request.model.refuse_to_overwrite(request.output, request.pipeline.rule_files);
  const auto model = std::make_shared<const Model>(request.model);
  for (const std::string& note : model->notes) tell(note);
  // Never freed: the process is about to end, and taking a large history apart node by node takes long.
  static auto* const debugger = new Debugger(model, request.pipeline);
  Compiled compiled{*debugger, debugger->compile()};
  require(compiled.compilation.ending.kind != Ending::Kind::rule_failed, "{}", compiled.compilation.ending.message);
  return compiled;
}

void tell(std::string_view message) { fmt::print(stderr, "passlens: {}\n", message); }

void print(const Json& json) { fmt::print("{}\n", json.dump(-1, ' ', false, Json::error_handler_t::replace)); }

Json to_json(const std::vector<Tally>& tallies) {
  Json list = Json::array();
  for (const Tally& tally : tallies) {
    Json declined = Json::object();
    for (const auto& [reason, count] : tally.declined) declined[std::string(reason)] = count;
    list.push_back({{"pass", tally.pass}, {"rule", tally.rule}, {"applied", tally.applied}, {"declined", declined}});
  }
  return list;
}

Json identify(const Step& step, int number) {
  return {{"step", number},
          {"phase", step.phase},
          {"pass", step.pass},
          {"rule", step.rule},
          {"source", to_string(step.source())}};
}

}  // namespace passlens::commands
