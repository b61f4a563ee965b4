#include "core/passes/pipeline_edits.h"

#include <fmt/ranges.h>

namespace passlens {
namespace {

std::string_view joint(bool goes_after) { return goes_after ? "=after:" : "=before:"; }

std::string full_address(const Phase& phase, const Pass& pass) {
  return fmt::format("{}/{}", phase.name, short_name(pass));
}

struct Place {
  Phase* phase;
  std::vector<Pass>::iterator pass;
};

Place find_pass(Pipeline& pipeline, std::string_view address) {
  std::vector<Place> places;
  std::vector<std::string> choices;
  for (Phase& phase : pipeline) {
    for (auto pass = phase.passes.begin(); pass != phase.passes.end(); ++pass) {
      if (full_address(phase, *pass) == address) return {&phase, pass};
      if (short_name(*pass) != address) continue;
      places.push_back({&phase, pass});
      choices.push_back(full_address(phase, *pass));
    }
  }
  require(!places.empty(), "the pipeline has no pass called '{}'", address);
  require(places.size() == 1, "'{}' runs more than once: say {}", address, fmt::join(choices, " or "));
  return places.front();
}

void make_move(Pipeline& pipeline, const Move& move) {
  const Place from = find_pass(pipeline, move.pass);
  Pass pass = std::move(*from.pass);
  from.phase->passes.erase(from.pass);
  require(move.pass != move.other, "a pass cannot go next to itself");
  const Place to = find_pass(pipeline, move.other);
  require(std::ranges::count(to.phase->passes, short_name(pass), short_name) == 0, "the phase '{}' has a {} already",
          to.phase->name, short_name(pass));
  to.phase->passes.insert(to.pass + (move.goes_after ? 1 : 0), std::move(pass));
}

}  // namespace

Move Move::parse(std::string_view text) {
  for (const bool goes_after : {false, true}) {
    if (const std::size_t at = text.find(joint(goes_after)); at != std::string_view::npos)
      return {std::string(text.substr(0, at)), goes_after, std::string(text.substr(at + joint(goes_after).size()))};
  }
  fail("a move is PASS=before:OTHER or PASS=after:OTHER, not '{}'", text);
}

void PipelineEdits::set_strategy(std::string_view text) {
  const std::size_t equals = text.find('=');
  for (const auto strategy : {Phase::Strategy::saturate, Phase::Strategy::restart}) {
    if (equals == std::string_view::npos || text.substr(equals + 1) != to_string(strategy)) continue;
    strategies[std::string(text.substr(0, equals))] = strategy;
    return;
  }
  fail("a strategy is PHASE=saturate or PHASE=restart, not '{}'", text);
}

std::string to_string(const Move& move) { return fmt::format("{}{}{}", move.pass, joint(move.goes_after), move.other); }

std::string_view to_string(Phase::Strategy strategy) {
  return strategy == Phase::Strategy::saturate ? "saturate" : "restart";
}

std::string_view short_name(const Pass& pass) {
  const bool is_users = pass.knob == Pass::Switch::each_rule && pass.rules.size() == 1;
  return is_users ? pass.rules.front().name : pass.name;
}

std::string address_of(const Pipeline& pipeline, const Phase& phase, const Pass& pass) {
  const auto runs_it = [&](const Phase& any) {
    return std::ranges::count(any.passes, short_name(pass), short_name) > 0;
  };
  return std::ranges::count_if(pipeline, runs_it) > 1 ? full_address(phase, pass) : std::string(short_name(pass));
}

Pipeline with_edits(Pipeline pipeline, const PipelineEdits& edits) {
  for (const Move& move : edits.moves) concerning("moving " + move.pass, [&] { make_move(pipeline, move); });
  for (const auto& [name, strategy] : edits.strategies) {
    require(std::ranges::count(pipeline, name, &Phase::name) > 0, "the pipeline has no phase called '{}'", name);
    for (Phase& phase : pipeline) {
      if (phase.name == name) phase.strategy = strategy;
    }
  }
  return pipeline;
}

}  // namespace passlens
