#include "core/triage/compare/saturation.h"

#include "core/eval/interpreter.h"
#include "core/kernels/elementwise.h"

namespace passlens::pairing {
namespace {

/// The real numbers of its operand, kept to a range.
const Op& real_op() {
  static const Op op{
      "real", Category::quantization, "x", {{"low", -HUGE_VAL}, {"high", HUGE_VAL}}, {}, [](const Call& c) {
        const Term real = Stored{c[0], c.graph.type(c.node.operands[0]).quantization}.real();
        return kernels::clamp(real, c("low").real(), c("high").real());
      }};
  return op;
}

/// Every value keeps its id.
Snapshot in_floats(const Subject& subject, bool saturates) {
  const Snapshot& original = subject.graph();
  Snapshot graph = original;
  for (const NodeId id : original.ids()) {
    NodeData node = original[id];
    const bool reads_steps = !node.operands.empty() && node.operands[0] && original.type(node.operands[0]).quantization;
    const bool gives_steps =
        std::ranges::any_of(node.results, [](const Type& type) { return type.quantization != nullptr; });
    if (!gives_steps && !(reads_steps && node.is(Category::quantization))) continue;
    for (Type& type : node.results) {
      if (type.quantization) type = {DType::f32, type.shape};
    }
    if (node.results.size() == 1 && !node.is_boundary() && node.op->region_count == 0) {
      if (!node.is(Category::quantization))
        node.operands = {{graph.append(node.is(Category::constant) ? original[id] : node)}};
      const Range range = saturates ? subject.range({id}) : Range();
      node.op = &real_op();
      node.attributes = {{"low", range.low}, {"high", range.high}};
    }
    graph.put(id, std::make_shared<const NodeData>(std::move(node)));
  }
  return graph;
}

}  // namespace

Saturation::Saturation(const Subject& subject)
    : subject_(subject), limited_(in_floats(subject, true)), free_(in_floats(subject, false)) {}

Term Saturation::effect_on(const Rounding& region) const {
  const auto fed = [&](ValueId value) {
    const Term term = region.fed(value);
    const auto quantization = term ? subject_.graph().type(value).quantization : nullptr;
    return quantization ? Stored{term, quantization}.real() : term;
  };
  const auto root_in = [&](const Snapshot& graph) {
    return Stored{Interpreter(graph, fed).term(region.root())}.real();
  };
  return root_in(limited_) - root_in(free_);
}

}  // namespace passlens::pairing
