#include "core/ir/op.h"

#include <map>
#include <mutex>

#include "core/ir/snapshot.h"
#include "core/ir/source.h"

namespace passlens {

OperandNames::OperandNames(const char* spelling) : spelling_(spelling) {
  for (std::string_view rest = spelling_; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(rest.size(), word.size() + 1));
    if (word.find("...") != std::string_view::npos) repeating_ = names_.size();
    if (!word.ends_with('?')) ++required_;
    names_.push_back(word.substr(0, word.find_first_of(".?")));
  }
}

std::string OperandNames::name(std::size_t slot, std::size_t count) const {
  if (repeating_ && slot >= *repeating_ && count >= names_.size()) {
    const std::size_t repeats = count - names_.size() + 1;
    if (slot < *repeating_ + repeats) return fmt::format("{}[{}]", names_[*repeating_], slot - *repeating_);
    slot -= repeats - 1;
  }
  return slot < names_.size() ? std::string(names_[slot]) : fmt::format("operand {}", slot);
}

const Quantization* Call::quantization(std::size_t slot) const {
  const bool is_present = slot < node.operands.size() && graph.contains(node.operands[slot]);
  return is_present ? graph.type(node.operands[slot]).quantization.get() : nullptr;
}

Type Call::declared(std::size_t result) const { return result < node.results.size() ? node.results[result] : Type(); }

std::string_view Op::dialect() const { return name.substr(0, name.find('.') + 1).substr(0, name.find('.')); }

std::string_view Op::short_name() const { return name.substr(name.find('.') + 1); }

const AttributeSpec* Op::attribute(std::string_view attribute_name) const {
  const auto spec = std::ranges::find(attributes, attribute_name, &AttributeSpec::name);
  return spec == attributes.end() ? nullptr : &*spec;
}

Attributes Op::with_defaults(Attributes given) const {
  for (const AttributeSpec& spec : attributes) {
    if (given.find(spec.name) == nullptr) given.set(spec.name, spec.fallback);
  }
  return given;
}

const Op& constant_op() {
  static const Op op{"const",
                     Category::constant,
                     "",
                     {{"value", Tensor::scalar(0)}},
                     "A tensor that is fixed before the model runs.",
                     [](const Call& c) { return Term(c("value").tensor()); }};
  return op;
}

const Op& opaque_op(std::string_view name) {
  static std::mutex mutex;
  static std::map<std::string_view, Op> ops;
  const std::scoped_lock lock(mutex);
  name = intern(name);
  return ops.try_emplace(name, Op{name, Category::opaque, "input...", {}, "passlens does not know this op.", {}})
      .first->second;
}

}  // namespace passlens
