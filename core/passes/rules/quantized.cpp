#include "core/passes/rules/quantized.h"

#include "core/dialects/tfl_quantized.h"

namespace passlens::passes {
namespace {

bool stands_for_reals(const Type& type) { return tfl::stands_for_reals(type.dtype, type.quantization.get()); }

bool is_quantized(Node node) {
  for (std::size_t slot = 0; slot < node.input_count(); ++slot) {
    const Value operand = node.input(slot);
    // A scale on wide integers may also sit on a shape or on an index.
    const bool is_data = operand && (slot == node.op().dtype_operand || size_of(operand.type().dtype) <= 2);
    if (is_data && stands_for_reals(operand.type())) return true;
  }
  return node.output_count() > 0 && size_of(node.type().dtype) <= 2 && stands_for_reals(node.type());
}

}  // namespace

Rule if_quantized(Rule rule, bool wanted) {
  rule.apply = [plain = std::move(rule.apply), wanted](Node node) {
    if (is_quantized(node) == wanted) return plain(node);
    return wanted ? decline("its numbers are not quantised") : decline("its numbers are quantised");
  };
  return rule;
}

}  // namespace passlens::passes
