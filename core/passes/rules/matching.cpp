#include "core/passes/rules/matching.h"

#include <cmath>

#include "core/dialects/canon.h"
#include "core/dialects/tfl.h"
#include "core/eval/statistics.h"
#include "core/kernels/slicing.h"

namespace passlens::passes {

WithConstant constant_second(Node binary) {
  return binary.input(1).is_constant() ? WithConstant{binary.input(0), binary.input(1)} : WithConstant{};
}

WithConstant constant_either_side(Node binary) {
  if (const WithConstant found = constant_second(binary)) return found;
  return binary.input(0).is_constant() ? WithConstant{binary.input(1), binary.input(0)} : WithConstant{};
}

bool fits_within(const Tensor& constant, const Type& x) {
  if (constant.rank() == 0) return true;
  if (!x.shape || constant.rank() > x.rank()) return false;
  return std::equal(constant.dims().rbegin(), constant.dims().rend(), x.dims().rbegin(),
                    [](Int own, Int other) { return own == 1 || own == other; });
}

Tensor per_channel(const Tensor& constant, const Type& x) {
  if (!x.shape || x.rank() == 0 || x.dim(-1) == unknown_dim || !fits_within(constant, x)) return {};
  if (constant.size() != 1 && constant.size() != constant.dims().back()) return {};
  return kernels::broadcast_to(constant.reshaped({constant.size()}), {x.dim(-1)}).value();
}

Ints axes_in(const Tensor& constant, Int rank) {
  Ints axes = constant.ints();
  for (Int& axis : axes) axis = normalize_axis(axis, rank);
  return axes;
}

bool has_one_use(Node node) { return node.output_count() == 1 && node.output().use_count() == 1; }

Value cast_to(Value x, DType dtype, Source where) {
  return x.type().dtype == dtype ? x : create(canon::cast, {x}, {{"dtype", dtype}}, where).output();
}

double largest_magnitude(const Tensor& tensor) {
  const double largest = tensor.size() == 0 ? 0 : tensor.at(largest_element(tensor));
  return std::isnan(largest) ? HUGE_VAL : std::abs(largest);
}

Rule lowering(std::string_view prefix, std::string_view from, std::string_view to, Renamings renamed,
              const Source& where) {
  const Op& source = op_named(from);
  const Op& target = op_named(to);
  for (const AttributeSpec& spec : source.attributes) {
    if (target.attribute(spec.name) != nullptr) renamed.emplace_back(spec.name, spec.name);
    const bool is_carried = std::ranges::any_of(renamed, [&](const auto& names) { return names.first == spec.name; });
    require(is_carried || spec.choices.size() == 1, "lowering {} would lose its attribute {}", from, spec.name);
  }
  const auto lower = [&target, renamed = std::move(renamed), where](Node node) {
    Attributes attributes;
    for (const auto& [old_name, new_name] : renamed) {
      const Attribute& value = node.get(old_name);
      const bool spells_types = std::holds_alternative<DType>(value.variant()) && target.dialect() == "tfl";
      attributes.set(new_name, spells_types ? tfl::type_name(value.dtype()) : value);
    }
    replace(node, where).with(node.as(target, std::move(attributes), where));
    return applied();
  };
  return {intern(fmt::format("{}{}", prefix, source.short_name())), OpName{from}, lower,
          intern(fmt::format("Always: {} means the same.", to))};
}

}  // namespace passlens::passes
