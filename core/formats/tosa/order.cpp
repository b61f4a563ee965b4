#include "core/formats/tosa/order.h"

namespace passlens::tosa {

void Order::verify_size(const Block& main) const {
  const auto number_of = [&](const Block* block) { return static_cast<std::size_t>(block - program_.blocks.data()); };
  verify_unfolding(number_of(&main), [&](std::size_t number) {
    const Block& block = program_.blocks[number];
    Outline outline{fmt::format("it is damaged: its graph number {}", number),
                    std::ssize(block.inputs) + std::ssize(block.operators) + std::ssize(block.outputs)};
    for (const Operator& source : block.operators)
      std::ranges::transform(graphs_of(source, block), std::back_inserter(outline.uses), number_of);
    return outline;
  });
}

std::vector<const Block*> Order::graphs_of(const Operator& source, const Block& block) const {
  const auto graph = [&](std::string_view attribute) {
    require(source.attributes.find(attribute) != nullptr, "it is damaged: a {} has no {}", source.op, attribute);
    return &program_.block_named(source.attributes.get(attribute).text(), block);
  };
  if (source.op == "COND_IF") return {graph("then_graph"), graph("else_graph")};
  if (source.op == "WHILE_LOOP") return {graph("cond_graph"), graph("body_graph")};
  return {};
}

bool Order::is_variable(const std::string& name, const Block& block) const {
  const auto found = block.tensors.find(name);
  return found == block.tensors.end() || found->second.is_variable;
}

Captures Order::captures_of(const Operator& source, const Block& block) {
  Captures all;
  for (const Block* graph : graphs_of(source, block)) {
    const Captures& captures = captures_of(*graph);
    for (const std::string& name : captures.read) allowance_.spend(sizeof(std::string) + name.size());
    all.read.insert(captures.read.begin(), captures.read.end());
    all.written.insert(captures.written.begin(), captures.written.end());
  }
  return all;
}

const Captures& Order::captures_of(const Block& block) {
  if (const auto found = known_.find(&block); found != known_.end()) return found->second;
  Captures captures{.read = {block.outputs.begin(), block.outputs.end()}, .written = {}};
  Names defined = block.inputs;
  for (const Operator& source : block.operators) {
    Captures nested = captures_of(source, block);
    captures.read.merge(nested.read);
    captures.written.merge(nested.written);
    captures.read.insert(source.inputs.begin(), source.inputs.end());
    for (const std::string& name : source.outputs) {
      if (!is_variable(name, block)) {
        defined.push_back(name);
      } else if (source.op != "VARIABLE") {
        // Whoever does not write it must hand on what it held.
        captures.read.insert(name);
        captures.written.insert(name);
      }
    }
  }
  for (const std::string& name : defined) captures.read.erase(name);
  return known_[&block] = std::move(captures);
}

std::vector<const Operator*> Order::operators_of(const Block& block) {
  std::unordered_map<std::string_view, const Operator*> producers;
  for (const Operator& source : block.operators) {
    for (const std::string& name : source.outputs) {
      if (is_variable(name, block)) continue;
      require(producers.emplace(name, &source).second, "it is damaged: the tensor '{}' is written twice", name);
    }
  }
  std::vector<const Operator*> order;
  std::set<const Operator*> entered;
  std::vector<std::pair<const Operator*, Names>> path;
  const auto enter = [&](const Operator* source) {
    if (!entered.insert(source).second) return;
    Names needed(source->inputs.rbegin(), source->inputs.rend());
    std::ranges::copy(captures_of(*source, block).read, std::back_inserter(needed));
    path.emplace_back(source, std::move(needed));
  };
  for (const Operator& source : block.operators) {
    for (enter(&source); !path.empty();) {
      Names& needed = path.back().second;
      if (needed.empty()) {
        order.push_back(path.back().first);
        path.pop_back();
        continue;
      }
      const auto producer = producers.find(needed.back());
      needed.pop_back();
      if (producer != producers.end()) enter(producer->second);
    }
  }
  return order;
}

}  // namespace passlens::tosa
