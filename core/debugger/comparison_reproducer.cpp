#include "core/debugger/command.h"
#include "core/debugger/comparison.h"
#include "core/eval/loop_limits.h"
#include "core/formats/numpy/numpy.h"
#include "core/ir/regions.h"

namespace passlens {
namespace {

using pairing::Both;
using pairing::Pair;
using pairing::Subject;

/// The pairs that either region reads. Both models get them all, so that their inputs are alike.
std::vector<const Pair*> feeds_of(const pairing::Report& report, const Pair& pair) {
  std::vector<const Pair*> feeds;
  for (const std::size_t side : {report.leader, 1 - report.leader}) {
    for (const ValueId value : pair.regions[side].boundary) {
      const auto has_it = [&](const Pair& other) { return other.values[side] == value && other.place.empty(); };
      const auto found = std::ranges::find_if(report.pairs, has_it);
      require(found != report.pairs.end(), "'{}' has no counterpart to be fed with", pair.subjects[side]->name(value));
      if (std::ranges::none_of(feeds, [&](const Pair* feed) { return has_it(*feed); })) feeds.push_back(&*found);
    }
  }
  return feeds;
}

/// One side of a pair as a model of its own.
class Extract {
 public:
  Extract(const Pair& pair, std::size_t side, std::span<const Pair* const> feeds,
          std::span<const std::string> input_names)
      : subject_(*pair.subjects[side]), whole_(subject_.graph()) {
    for (Int index = 0; index < std::ssize(feeds); ++index) {
      const ValueId value = feeds[index]->values[side];
      const NodeId id = part.append({.op = whole_[subject_.inputs().front().node].op,
                                     .name = input_names[index],
                                     .attributes = {{"index", index}},
                                     .results = {subject_.type(value)}});
      copies_.try_emplace(value, ValueId{id});
    }
    for (const NodeId id : pair.regions[side].nodes) copy_node(id);
    part.append({.op = whole_[subject_.outputs().front()].op,
                 .name = pair.name(side),
                 .operands = {copy_of(pair.values[side])},
                 .attributes = {{"index", 0}}});
  }

  Snapshot part;
  NamedTensors stand_ins;

 private:
  /// Weights come with the ops that prepare them, since those may be at fault. A shape is just its numbers.
  ValueId copy_of(ValueId value) {
    if (!value || copies_.contains(value)) return value ? copies_.at(value) : value;
    const Type type = subject_.type(value);
    if (!is_integer(type.dtype) || type.quantization || whole_[value.node].is(Category::constant)) {
      copy_node(value.node);
      return copies_.at(value);
    }
    return copies_[value] = {part.append({.op = &constant_op(),
                                          .name = fmt::format("constant_{}", part.id_limit()),
                                          .attributes = {{"value", subject_.numbers(value).raw.value()}},
                                          .results = {type}})};
  }

  void copy_node(NodeId id) {
    NodeData node = whole_[id];
    for (ValueId& operand : node.operands) operand = copy_of(operand);
    const NodeId copy = part.append(node);
    copy_regions(whole_, id, copy, [&](NodeData nested) { return part.append(std::move(nested)); });
    for (std::uint32_t i = 0; i < node.results.size(); ++i) {
      copies_.try_emplace({id, i}, ValueId{copy, i});
      if (subject_.at({id, i}).is_given) stand_ins[subject_.name({id, i})] = subject_.at({id, i}).term.value();
    }
  }

  const Subject& subject_;
  const Snapshot& whole_;
  std::map<ValueId, ValueId> copies_;
};

}  // namespace

std::string Comparison::write_reproducer(const pairing::Report& report, const Pair& chosen, const Path& folder) const {
  // What lies inside a loop or a branch is reproduced by the whole op, whose pair comes next.
  const Pair& pair = chosen.place.empty() ? chosen : *(&chosen + 1);
  require(pair.role != Pair::Role::input, "the files part at an input already, so there is no region to write");
  const Both<std::string> names{"a" + models_[0]->suffix(), "b" + (models_[1] ? models_[1]->suffix() : ".npz")};

  const Int cap = options_.model.iteration_cap;
  const LoopLimits limits(cap);
  const std::vector<const Pair*> feeds = feeds_of(report, pair);
  std::vector<std::string> input_names;
  NamedTensors tensors;
  for (const Pair* feed : feeds) {
    std::string name = std::string(without_result_zero(feed->name(0)));
    std::ranges::replace(name, ':', '_');
    while (tensors.contains(name) || name == pair.name(1)) name += "_";
    const pairing::Stored numbers = feed->subjects[report.leader]->numbers(feed->values[report.leader]);
    // Saved tensors are no model, and so cannot take an input.
    const Term fed = models_[1]
                         ? numbers.raw
                         : feed->arrangement.inverse()(numbers).stored_as(feed->subjects[0]->type(feed->values[0]));
    tensors[input_names.emplace_back(name)] = fed.value();
  }
  const auto write_tensors = [](const Path& path, const NamedTensors& named) {
    numpy::write_npz(path, std::vector<std::pair<std::string, Tensor>>(named.begin(), named.end()));
  };
  Comparison from_inside = *this;
  from_inside.options_ = {{.file = path_from(names[0]), .inputs_file = "inputs.npz", .iteration_cap = cap},
                          path_from(names[1]),
                          {},
                          options_.pairing};
  std::string command = to_command(from_inside.command({}));
  const auto write = [&](const Path& draft) {
    for (std::size_t side = 0; side < 2; ++side) {
      if (!models_[side]) {
        write_tensors(draft / names[side],
                      {{pair.name(0), pair.subjects[side]->numbers(pair.values[side]).raw.value()}});
        continue;
      }
      Extract extract(pair, side, feeds, input_names);
      models_[side]->write_part(draft / names[side], extract.part);
      tensors.merge(extract.stand_ins);
    }
    write_tensors(draft / "inputs.npz", tensors);
    concerning(to_string(draft / "command.txt"), [&] { write_file(draft / "command.txt", command + "\n"); });
  };
  replace_files_in(folder, write, [&](const Path& file) { options_.refuse_to_overwrite(file); });

  // What counts is the files, so they are read back and tried.
  const Comparison written({{.file = folder / names[0], .inputs_file = folder / "inputs.npz", .iteration_cap = cap},
                            folder / names[1],
                            {},
                            options_.pairing});
  require(pair.local.status != pairing::Status::differs || written.run({}).report.first_divergence() != nullptr,
          "{}: the regions differ in their models, but not once they are cut out", to_string(folder));
  return command;
}

}  // namespace passlens
