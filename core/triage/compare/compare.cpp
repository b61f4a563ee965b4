#include "core/triage/compare/compare.h"

#include "core/dialects/canon.h"
#include "core/ir/verifier.h"
#include "core/triage/compare/descent.h"
#include "core/triage/compare/summary.h"

namespace passlens::pairing {
namespace {

/// The leader should be the model that can run on its own; then the one that rounds more, whose values the other takes
/// without loss; then the one with fewer values, since most of those have a counterpart.
std::size_t choose_leader(const Both<Given>& models) {
  const auto merits = [](const Given& model) {
    bool can_run = true;
    bool has_stand_ins = false;
    int coarse_values = 0;
    int coarse_weights = 0;
    int values = 0;
    for (const NodeId id : model.graph.post_order(model.graph.outputs())) {
      const NodeData& node = model.graph[id];
      if (!node.problem.empty())
        (model.saved.contains(node.name) ? has_stand_ins : can_run) = model.saved.contains(node.name);
      (node.is(Category::constant) ? coarse_weights : coarse_values) +=
          std::ranges::any_of(node.results, is_coarse) ? 1 : 0;
      values += node.is(Category::constant) ? 0 : 1;
    }
    return std::tuple(can_run, coarse_values > 0, coarse_weights > 0, has_stand_ins, -values);
  };
  return merits(models[1]) > merits(models[0]) ? 1 : 0;
}

/// An output goes first, since in a GraphDef it has the name of the node that it reads.
ValueId value_spelled(const Subject& subject, std::string_view name) {
  for (const NodeId id : subject.outputs()) {
    if (subject.graph()[id].name == name) return subject.graph()[id].operands[0];
  }
  for (const auto* values : {&subject.inputs(), &subject.values()}) {
    const auto found = std::ranges::find(*values, name, [&](ValueId value) { return subject.name(value); });
    if (found != values->end()) return *found;
  }
  return {};
}

ValueId value_named(const Subject& subject, std::string_view name) {
  const auto is_known = [&](const std::string& each) { return static_cast<bool>(value_spelled(subject, each)); };
  return value_spelled(subject, known_spelling(name, is_known));
}

std::vector<Both<ValueId>> find_pins(const Both<std::shared_ptr<const Subject>>& subjects, const Options& options) {
  std::vector<Both<ValueId>> pins;
  for (const Both<std::string>& names : options.pins) {
    Both<ValueId> pin;
    for (std::size_t side = 0; side < 2; ++side) {
      pin[side] = value_named(*subjects[side], names[side]);
      require(static_cast<bool>(pin[side]), "{} computes no tensor called '{}' to pin", letters[side], names[side]);
    }
    const auto is_input = [&](std::size_t side) { return subjects[side]->graph()[pin[side].node].is(Category::input); };
    if (!is_input(0) || !is_input(1)) pins.push_back(pin);
  }
  return pins;
}

/// The walk looks back only a little way, and touching fresh memory costs more than computing a value again.
std::size_t memory_needed(const Both<Given>& models) {
  constexpr Int tensors_kept = 32;
  Int largest = Int{1} << 19U;
  for (const Given& model : models) {
    for (const NodeId id : model.graph.ids()) {
      for (const Type& type : model.graph[id].results) {
        if (!type.is_static()) return std::numeric_limits<std::size_t>::max();
        if (!model.graph[id].is(Category::constant)) largest = std::max(largest, element_count(type.dims()));
      }
    }
  }
  return std::min<std::size_t>(largest, std::numeric_limits<std::uint32_t>::max()) * sizeof(float) * tensors_kept;
}

/// Saturating is part of quantising, until it ruins the outputs on inputs that the model is meant for.
void blame_ruinous_range(Report& report, Memo& memo) {
  constexpr double ruinous_share = 0.25;
  const auto cuts_much = [](const Pair& pair) { return pair.local.clipped > ruinous_share; };
  const auto is_ruined = [&](const Pair& pair) {
    return pair.role == Pair::Role::output && pair.total &&
           pair.total->worst > ruinous_share * largest_magnitude(memo.compute(pair.own[1 - report.leader].real()));
  };
  const auto found = std::ranges::find_if(report.pairs, cuts_much);
  if (report.first_divergence() != nullptr || found == report.pairs.end() ||
      std::ranges::none_of(report.pairs, is_ruined))
    return;
  found->local.blame_range(deviation_between(memo.compute(found->fed[0].real()), memo.compute(found->fed[1].real())));
}

int count_of(const Report& report, Status status) {
  return static_cast<int>(std::ranges::count(report.pairs, status, [](const Pair& pair) { return pair.local.status; }));
}

}  // namespace

Report compare_models(Both<Given> models, const Options& options) {
  for (Given& model : models) model.graph = with_types(std::move(model.graph));
  const Both<std::shared_ptr<const Snapshot>> graphs{std::make_shared<Snapshot>(models[0].graph),
                                                     std::make_shared<Snapshot>(models[1].graph)};
  const bool is_generated = models[0].inputs.empty() && models[1].inputs.empty();
  Memo memo(std::min(options.memory_budget, memory_needed(models)));
  const auto compare_with = [&](const std::vector<InputPair>& inputs) {
    Alignment alignment{{}, choose_leader(models), inputs, {}, options.allowance, memo, options.stop};

    const Both<Terms> terms = input_terms(models, inputs, alignment.leader, options.seed);
    for (std::size_t side = 0; side < 2; ++side)
      alignment.subjects[side] = std::make_shared<Subject>(graphs[side], RegionId(), terms[side], models[side].saved);
    alignment.pins = find_pins(alignment.subjects, options);
    Report report = alignment.run();
    look_inside_control_flow(report, alignment);
    return report;
  };

  const std::vector<InputPair> inputs = pair_inputs({graphs[0].get(), graphs[1].get()}, options.pins);
  Report report = compare_with(inputs);
  for (const std::vector<InputPair>& crossed : crossings_of(inputs, {graphs[0].get(), graphs[1].get()})) {
    if (report.first_divergence() == nullptr) break;
    Report other = compare_with(crossed);
    const int gain = count_of(report, Status::differs) - count_of(other, Status::differs);
    // If crossing two inputs mends one op, that op may as well have had its operands swapped.
    if (gain > 1 || (gain >= 0 && other.unpaired[other.leader].size() < report.unpaired[report.leader].size())) {
      report = std::move(other);
    } else if (other.first_divergence() == nullptr) {
      report.notes.emplace_back("The files agree if B takes its inputs in another order. If it does, pin them.");
    }
  }
  if (!is_generated) blame_ruinous_range(report, memo);
  if (is_generated) report.notes.push_back(fmt::format("The inputs are generated, from seed {}.", options.seed));
  report.summary = summarize(report, memo);
  return report;
}

Report compare_with_saved(const Given& model, const Options& options) {
  const auto graph = std::make_shared<const Snapshot>(with_types(model.graph));
  Snapshot saved;
  Both<Terms> terms;
  const auto add = [&](const std::string& name, const Tensor& tensor, Type type) {
    terms[1].push_back(given_term(tensor, std::ssize(terms[1])));
    const Attributes index{{"index", Int{std::ssize(terms[1]) - 1}}};
    return ValueId{saved.append(
        {.op = &static_cast<const Op&>(canon::pull), .name = name, .attributes = index, .results = {std::move(type)}})};
  };
  Memo memo(options.memory_budget);
  Alignment alignment{{}, 1, {}, {}, options.allowance, memo, options.stop};
  for (const NodeId id : graph->inputs()) {
    const NodeData& input = (*graph)[id];
    require(model.inputs.contains(input.name), "saved tensors mean nothing without the input '{}' that gave them",
            input.name);
    add(input.name, model.inputs.at(input.name), input.results[0]);
    alignment.inputs.push_back({{terms[0].size(), terms[0].size()}, Evidence::name});
    terms[0].push_back(terms[1].back());
  }
  const auto subject = alignment.subjects[0] = std::make_shared<Subject>(graph, RegionId(), terms[0], model.saved);

  std::vector<std::string> notes;
  for (const auto& [name, tensor] : model.saved) {
    const auto pin = std::ranges::find(options.pins, without_result_zero(name),
                                       [](const auto& names) { return without_result_zero(names[1]); });
    const ValueId value = value_named(*subject, pin != options.pins.end() ? (*pin)[0] : name);
    if (!value) {
      notes.push_back(fmt::format("The model computes no tensor called '{}'.", name));
    } else if (subject->at(value).is_given) {
      notes.push_back(fmt::format("'{}' stands in for an op that cannot be evaluated, and is taken on trust.", name));
    } else {
      // Quantised values are often saved as the real numbers that they stand for.
      const Type type = subject->type(value).with_shape(tensor.dims());
      const Stored steps{
          type.quantization && is_float(tensor.dtype()) ? Stored{tensor}.stored_as(type).value() : tensor,
          type.quantization};
      const bool is_on_grid =
          type.quantization && is_float(tensor.dtype()) &&
          deviation_between(steps.real().value(), Stored{tensor}.real().value()).worst < step_of(type) / 100;
      alignment.pins.push_back(
          {value, is_on_grid ? add(name, steps.raw.value(), type) : add(name, tensor, tensor.type())});
    }
  }
  alignment.subjects[1] =
      std::make_shared<Subject>(std::make_shared<Snapshot>(saved), RegionId(), terms[1], NamedTensors());
  Report report = alignment.run_by_pins(Evidence::name);
  report.notes = std::move(notes);
  if (alignment.pins.empty()) report.why_unchecked = "no saved tensor has the name of one that the model computes";
  report.summary = summarize(report, memo);
  return report;
}

}  // namespace passlens::pairing
